"""The `--config` and `--data-dir` options, which say which installation a command is about."""

import functools
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from monotrunk.config import Config
    from monotrunk.storage.resources import Resources

Result = TypeVar("Result")


@dataclass(frozen=True)
class Installation:
    named_file: Path | None
    data_dir: Path | None

    @property
    def config_file(self) -> Path:
        from monotrunk.config.locations import default_config_file

        return self.named_file or default_config_file(self.data_dir)

    def load(self) -> "Config":
        from monotrunk.config import load_config

        return load_config(self.config_file, self.data_dir)

    def write_starter(self) -> None:
        from monotrunk.config.locations import default_data_dir
        from monotrunk.config.starter import write_starter

        write_starter(self.config_file, self.data_dir or default_data_dir())

    def run(
        self, work: Callable[["Resources"], Awaitable[Result]], *, migrated: bool = True
    ) -> Result:
        """Runs an admin command's work on the open stores, whether or not the server is up."""
        import asyncio

        from monotrunk.admin.emptiness import require_tables
        from monotrunk.server.logs import configure_logging
        from monotrunk.server.signals import stop_signals
        from monotrunk.storage.migrations import migrate
        from monotrunk.storage.resources import open_resources

        async def on_resources() -> Result:
            # Unwinds as for Ctrl-C, so that a cluster started for this command stops with it.
            if task := asyncio.current_task():
                for number in stop_signals():
                    task.get_loop().add_signal_handler(number, task.cancel)
            async with open_resources(self.load()) as resources:
                if migrated:
                    await require_tables(resources.database)
                    await migrate(resources.database)
                return await work(resources)

        configure_logging("warning")
        try:
            return asyncio.run(on_resources())
        except asyncio.CancelledError:
            raise click.Abort from None


def pass_installation(command: Callable[..., None]) -> Callable[..., None]:
    """Adds both options to a command, which gets an `Installation` as its first argument."""

    @click.option(
        "--config",
        "config_file",
        type=click.Path(dir_okay=False, path_type=Path),
        envvar="MONOTRUNK_CONFIG",
        help="Configuration file.  [default: $MONOTRUNK_CONFIG, else DATA_DIR/config.toml]",
    )
    @click.option(
        "--data-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="Data directory.  [default: the user's; /var/lib/monotrunk for root]",
    )
    @functools.wraps(command)
    def with_installation(config_file: Path | None, data_dir: Path | None, **options: Any) -> None:
        os.umask(0o077)  # Whatever these commands write may hold source code or transcripts.
        command(Installation(config_file, data_dir), **options)

    return with_installation
