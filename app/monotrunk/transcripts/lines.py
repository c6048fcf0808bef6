"""Cuts a JSON Lines transcript into complete lines, in bounded memory."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from monotrunk.compression import zstd

Record = dict[str, Any]
Stream = io.BufferedReader | io.BufferedRandom | zstd.ZstdFile

READ_BYTES = 1 << 20
# A longer line is measured and stored raw, but never held whole or parsed.
MAX_PARSED_BYTES = 16 << 20
# Lines are often longer than the default buffer.
_BUFFER_BYTES = 256 << 10
SURROGATE_ESCAPE = re.compile(rb"\\u[dD][89a-fA-F][0-9a-fA-F]{2}")


@dataclass(frozen=True, slots=True)
class Line:
    offset: int
    end: int
    text: bytes
    """The line without a byte order mark; only its beginning when it is `oversized`."""

    @property
    def oversized(self) -> bool:
        return self.end - self.offset > MAX_PARSED_BYTES

    @property
    def blank(self) -> bool:
        return not self.oversized and self.text.isspace()


@dataclass(frozen=True, slots=True)
class Parsed:
    value: object = None
    fault: str | None = None
    """Why `value` is not exactly what the line says, if it is not."""

    @property
    def record(self) -> Record:
        return self.value if isinstance(self.value, dict) else {}


def open_transcript(path: Path) -> Stream:
    """The transcript's bytes, for reading from start to end. Codex compresses cold files."""
    if path.suffix == ".zst":
        return zstd.ZstdFile(path)
    return io.BufferedReader(path.open("rb", buffering=0), _BUFFER_BYTES)


def complete_lines(stream: Stream) -> Iterator[Line]:
    """Every line that ends in a newline. What follows the last one may be in mid-write."""
    offset = 0
    while piece := stream.readline(MAX_PARSED_BYTES):
        text, end = piece, offset + len(piece)
        while not piece.endswith(b"\n"):
            if not (piece := stream.readline(READ_BYTES)):
                return
            end += len(piece)
            text = text[:READ_BYTES] if end - offset > MAX_PARSED_BYTES else text + piece
        yield Line(offset, end, text.removeprefix(codecs.BOM_UTF8))
        offset = end


def parse(line: Line) -> Parsed:
    if line.oversized:
        return Parsed(fault="too_large")
    try:
        return Parsed(orjson.loads(line.text))
    except orjson.JSONDecodeError:
        pass
    # Agents cut long text in the middle of a character. Such a line cannot be an event's payload,
    # but the edit or the prompt that it records still counts.
    try:
        mended = SURROGATE_ESCAPE.sub(rb"\\ufffd", line.text.decode(errors="replace").encode())
        return Parsed(orjson.loads(mended), fault="invalid_unicode")
    except orjson.JSONDecodeError:
        return Parsed(fault="invalid_json")


def records(stream: Stream) -> Iterator[Record]:
    """The JSON objects of a transcript, passing over every other line."""
    for line in complete_lines(stream):
        if record := parse(line).record:
            yield record
