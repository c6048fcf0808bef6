"""Streams of lines that no single file holds."""

import io
import json
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from monotrunk.transcripts.lines import READ_BYTES, Record, Stream, open_transcript

Pieces = Generator[bytes, None, None]


class _Joined(io.RawIOBase):
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        if not self._rest:
            self._rest = memoryview(next(filter(None, self._pieces), b""))
        target = memoryview(buffer)
        size = min(len(target), len(self._rest))
        target[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def close(self) -> None:
        self._pieces.close()
        super().close()


def stream_of(pieces: Pieces) -> Stream:
    """It cannot seek."""
    return io.BufferedReader(_Joined(pieces), 1 << 16)


def content_of(files: Iterable[Path]) -> Pieces:
    """One file after another, each starting on a line of its own."""
    ends_line = True
    for file in files:
        if not ends_line:
            yield b"\n"
        ends_line = True
        with open_transcript(file) as stream:
            while piece := stream.read(READ_BYTES):
                ends_line = piece.endswith(b"\n")
                yield piece


def line_of(record: Record) -> bytes:
    """Half a surrogate pair, which agents leave when they cut text, stays the escape it was."""
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace") + b"\n"


def after_line(line: bytes, rest: Callable[[], Pieces]) -> Pieces:
    yield line
    yield from rest()


def pinned(derive: Callable[[], Pieces]) -> Callable[[], Pieces]:
    """Always as many lines as at the first reading.

    An upload reads a source twice, side by side, and each reading is of one moment's state.
    """
    count = cache(lambda: sum(1 for _ in derive()))

    def lines() -> Pieces:
        with closing(derive()) as all_lines:
            yield from islice(all_lines, count())

    return lines
