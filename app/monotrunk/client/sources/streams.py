"""Streams of lines that no single file holds."""

import io
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import Any

from monotrunk.transcripts.lines import READ_BYTES, Stream, open_transcript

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
