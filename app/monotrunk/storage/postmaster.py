"""A cluster's `postmaster.pid`, which outlives its process and travels with a copy."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import psutil

_NO_PROCESS = 2**31 - 1


@dataclass(frozen=True)
class PidFile:
    path: Path
    lines: list[str]

    @classmethod
    def read(cls, data: Path) -> Self:
        path = data / "postmaster.pid"
        try:
            return cls(path, path.read_text().removesuffix("\n").split("\n"))
        except FileNotFoundError:
            return cls(path, [])

    @property
    def is_ready(self) -> bool:
        return self._line(8).strip() == "ready"

    @property
    def has_moved(self) -> bool:
        """PostgreSQL keeps using the path that it started with, and panics if that is gone."""
        return not self._is_this_cluster(self._line(2))

    def is_stranded(self, socket_name: str) -> bool:
        """Whether this cluster is running, but has lost its directory's path or its socket."""
        has_socket = Path(self._line(5), socket_name).exists()
        return self._runs_here() is True and (self.has_moved or not has_socket)

    def disown_other_process(self) -> None:
        """PostgreSQL will not start while the id is a zombie's, a stranger's or an original's."""
        if self._runs_here() is False:
            # Not deleted: its other lines let PostgreSQL wait out a dead postmaster's children.
            self.path.write_text("".join(f"{line}\n" for line in [_NO_PROCESS, *self.lines[1:]]))

    def _runs_here(self) -> bool | None:
        """None if that cannot be told. A postmaster's working directory is its cluster's."""
        if not self._line(1).isdigit():
            return None
        try:
            return self._is_this_cluster(psutil.Process(int(self._line(1))).cwd())
        except psutil.NoSuchProcess:
            return False
        except psutil.AccessDenied:
            return None

    def _is_this_cluster(self, directory: str) -> bool:
        with suppress(FileNotFoundError, PermissionError):
            return bool(directory) and self.path.parent.samefile(directory)
        return False

    def _line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""
