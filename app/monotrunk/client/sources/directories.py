"""Finds where a session ran, when the agent kept only a hash or a flattened name of the place."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import Reader

WINDOWS_ROOT = re.compile(r"[A-Za-z]:[\\/]|\\\\")
MAX_PATH_LENGTH = 4096


def touched_paths(reader: Reader, records: Iterable[Record]) -> list[str]:
    """The absolute ones, in order."""
    paths = (touch.path for record in records for touch in reader.read(record).touches)
    absolute = (path for path in paths if path.startswith("/") or WINDOWS_ROOT.match(path))
    return list(dict.fromkeys(path for path in absolute if len(path) <= MAX_PATH_LENGTH))


def first_above(paths: Iterable[str], fits: Callable[[str], bool]) -> str:
    return next((place for path in paths for place in _upwards(path) if fits(place)), "")


def clone_holding(paths: Iterable[str]) -> str:
    """For a file that was taken out of its agent's folder, and so has no other clue."""
    # `Path.exists` raises for a directory that may not be entered.
    return first_above(paths, lambda place: os.path.lexists(Path(place, ".git")))


def _upwards(path: str) -> Iterator[str]:
    pure = PureWindowsPath(path) if WINDOWS_ROOT.match(path) else PurePosixPath(path)
    return map(str, (pure, *pure.parents))
