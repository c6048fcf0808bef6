"""A transcript's lines as they will be sent, read once and in bounded memory."""

import codecs
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from monotrunk.client.scanning import Scanner, rest_of_line
from monotrunk.transcripts.lines import MAX_PARSED_BYTES, READ_BYTES, Line, Stream


class OutgoingLine(NamedTuple):
    line: Line
    content: Iterable[bytes]
    """All of its bytes. Take them before the next line."""


class OutgoingLines:
    def __init__(self, stream: Stream, scanner: Scanner, offset: int, new_from: int) -> None:
        """`stream` stands at `offset`. Secrets count in the lines that end after `new_from`."""
        self._stream = stream
        self._scanner = scanner
        self._offset = offset
        self._new_from = new_from
        self.secrets: Counter[str] = Counter()
        self.has_unfinished_line = False

    def __iter__(self) -> Iterator[OutgoingLine]:
        found: Counter[str] = Counter()
        while piece := self._stream.readline(READ_BYTES):
            if piece.endswith(b"\n"):
                content = self._scanner.text(piece, found)
                yield OutgoingLine(self._line(len(content), content, found), (content,))
                continue
            # Whether the line is complete shows only at its end, and it may be of any length.
            with tempfile.SpooledTemporaryFile(2 * READ_BYTES) as spool:
                for part in self._scanner.pieces(rest_of_line(piece, self._stream), found):
                    spool.write(part)
                size = spool.tell()
                spool.seek(size - 1)
                if spool.read(1) != b"\n":
                    self.has_unfinished_line = True
                    return
                spool.seek(0)
                text = spool.read(size if size <= MAX_PARSED_BYTES else READ_BYTES)
                spool.seek(0)
                pieces = iter(partial(spool.read, READ_BYTES), b"")
                yield OutgoingLine(self._line(size, text, found), pieces)

    def _line(self, size: int, text: bytes, found: Counter[str]) -> Line:
        line = Line(self._offset, self._offset + size, text.removeprefix(codecs.BOM_UTF8))
        self._offset = line.end
        if found and line.end > self._new_from:
            self.secrets.update(found)
        found.clear()
        return line
