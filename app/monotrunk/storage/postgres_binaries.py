"""Finds the machine's PostgreSQL server programs."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from monotrunk.errors import UserError

OLDEST_MAJOR = 15


@dataclass(frozen=True)
class PostgresBinaries:
    directory: Path
    major: int


def find_binaries(major: int | None = None) -> PostgresBinaries:
    """The first installation that is new enough or, for an existing cluster, of its version."""
    others = set()
    for directory in _candidates():
        if all((directory / name).is_file() for name in ("postgres", "initdb", "pg_ctl")):
            version = re.search(r"\(PostgreSQL\) (\d+)", _output(directory / "postgres", "-V"))
            if version is None:
                continue
            found = int(version[1])
            if found == major or (major is None and found >= OLDEST_MAJOR):
                return PostgresBinaries(directory, found)
            others.add(found)
    if major is not None:
        present = f"only {', '.join(map(str, sorted(others)))}" if others else "none"
        raise UserError(
            f"The data directory holds a PostgreSQL {major} cluster, but this machine has "
            f"{present}: install postgresql-{major}, or convert the cluster with pg_upgrade."
        )
    raise UserError(
        f"PostgreSQL {OLDEST_MAJOR} or newer is not installed: install the package `postgresql` "
        "(Debian, Ubuntu, conda-forge, Homebrew) or `postgresql-server` (Fedora), "
        "or set database.db_url."
    )


def _candidates() -> Iterator[Path]:
    if program := shutil.which("postgres"):
        yield Path(program).resolve().parent
    if (program := shutil.which("pg_config")) and (bindir := _output(Path(program), "--bindir")):
        yield Path(bindir)
    yield from sorted(Path("/usr/lib/postgresql").glob("[0-9][0-9]/bin"), reverse=True)


def _output(program: Path, option: str) -> str:
    return subprocess.run([program, option], capture_output=True, text=True, cwd="/").stdout.strip()
