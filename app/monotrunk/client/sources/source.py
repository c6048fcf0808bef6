"""What a source tells of each session in it, and why it may tell nothing."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from monotrunk.client.sources.streams import Pieces
from monotrunk.transcripts.reader import Identity, Reader


class NotATranscript(Exception):
    """The message says what the file is instead."""


class Unusable(NotATranscript):
    """It may well hold a session, so passing over it in silence could lose one."""


class Stamp(NamedTuple):
    """Differs after a change, and is taken without reading any content."""

    modified: int
    size: int
    inode: int


class Derived(NamedTuple):
    reader: type[Reader]
    identity: Identity
    lines: Callable[[], Pieces]
    own_stamp: Stamp | None = None


def bare_name(path: Path) -> str:
    """The session's id, for a file that holds none."""
    return Path(path.name.removesuffix(".zst")).stem
