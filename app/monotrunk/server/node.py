"""Everything that one `monotrunk serve` holds: its data directory, port, database and workers."""

import logging
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from monotrunk.config import Config
from monotrunk.config.locations import SERVE_LOCK, make_data_dir
from monotrunk.errors import UserError
from monotrunk.git.version import require_recent_git
from monotrunk.server.logs import configure_logging
from monotrunk.server.signals import on_stop_signal
from monotrunk.server.supervisor import Supervisor
from monotrunk.server.worker import Worker
from monotrunk.storage.file_lock import open_lock
from monotrunk.storage.resources import provide_database

log = logging.getLogger(__name__)

_BACKLOG = 2048


def run_node(
    config: Config, host: str, port: int, workers: int, on_ready: Callable[[str], object]
) -> None:
    """Serves until a stop signal. `on_ready` is given the server's URL."""
    configure_logging(config.log.level)
    for warning in config.warnings:
        log.warning(warning)
    require_recent_git()
    on_stop_signal(_abandon_start)
    with (
        suppress(KeyboardInterrupt),
        _sole_server(config.base_dir),
        _listen(host, port) as listener,
        provide_database(config) as config,
    ):
        runner = Worker(config, listener) if workers == 1 else Supervisor(config, listener, workers)
        runner.run(partial(on_ready, _url(listener)))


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


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
    except TypeError:  # What `bind` raises for a name that IDNA cannot encode.
        cause = "not a host name"
    raise UserError(
        f"Cannot listen on {host} port {port} ({cause}): choose another --host or --port."
    )


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
