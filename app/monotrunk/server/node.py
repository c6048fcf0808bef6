"""Everything that one `monotrunk serve` holds: its data directory, port, database and workers."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from monotrunk.config import Config
from monotrunk.config.locations import SERVE_LOCK, make_data_dir
from monotrunk.errors import UserError
from monotrunk.git.version import require_recent_git
from monotrunk.server.listeners import Listeners, open_listeners
from monotrunk.server.logs import configure_logging
from monotrunk.server.signals import on_stop_signal
from monotrunk.server.supervisor import Supervisor
from monotrunk.server.worker import Worker
from monotrunk.storage.file_lock import open_lock
from monotrunk.storage.resources import provide_database

log = logging.getLogger(__name__)


def run_node(
    config: Config,
    host: str,
    port: int,
    ssh_port: int | None,
    workers: int,
    on_ready: Callable[[Listeners], object],
) -> None:
    """Serves until a stop signal."""
    configure_logging(config.log.level)
    for warning in config.warnings:
        log.warning(warning)
    require_recent_git()
    on_stop_signal(_abandon_start)
    with (
        suppress(KeyboardInterrupt),
        _sole_server(config.base_dir),
        open_listeners(host, port, ssh_port) as listeners,
        provide_database(config) as config,
    ):
        runner = (
            Worker(config, listeners) if workers == 1 else Supervisor(config, listeners, workers)
        )
        runner.run(partial(on_ready, listeners))


def _abandon_start() -> None:
    on_stop_signal(lambda: None)  # A second signal must not cut the clean-up short.
    raise KeyboardInterrupt


@contextmanager
def _sole_server(data_dir: Path) -> Iterator[None]:
    make_data_dir(data_dir)
    with open_lock(data_dir / SERVE_LOCK) as lock:
        if not lock.try_exclusive():
            raise UserError(
                f"Another `monotrunk serve` is using {data_dir}: stop it, "
                "or give this one its own --data-dir."
            )
        yield
