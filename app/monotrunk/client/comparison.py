"""Compares a transcript with the stored one, blob by blob, whichever of them has masks."""

import hashlib
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from monotrunk.client.api import CaptureApi
from monotrunk.client.scanning import Scanner, pieces_of
from monotrunk.client.stored import Part, Stored
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.redaction.masks import agree


class Match(Enum):
    COVERED = auto()
    EXTENDS = auto()
    DIFFERS = auto()


class Comparison(NamedTuple):
    match: Match
    stored_hash: "hashlib._Hash"
    """Has taken in all of the stored transcript, if the file extends it."""


class ByteCursor:
    """Gives spans of some bytes. It only moves forward, and reads nothing until asked."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = pieces
        self._rest = b""
        self.position = 0

    def span(self, start: int, end: int) -> Iterator[bytes]:
        while self.position < end:
            if not (rest := self._rest or next(filter(None, self._pieces), b"")):
                return
            at, size = self.position, min(len(rest), end - self.position)
            self._rest, self.position = rest[size:], at + size
            if self.position > start:
                yield rest[max(start - at, 0) : size]


def compare(
    api: CaptureApi, capture_id: int, stored: Stored, transcript: Transcript, scanner: Scanner
) -> Comparison:
    """Downloads only a blob that equals the file neither as it is nor masked by today's rules."""
    whole = hashlib.sha256()
    if not stored.length:
        return Comparison(Match.EXTENDS, whole)

    def has_digest(part: Part, pieces: Iterable[bytes]) -> bool:
        nonlocal whole
        own, extended = hashlib.sha256(), whole.copy()
        for piece in pieces:
            own.update(piece)
            extended.update(piece)
        if f"sha256:{own.hexdigest()}" != part.digest:
            return False
        whole = extended
        return True

    def agrees(part: Part, local: ByteCursor) -> bool:
        position, is_same = part.start, True

        def consume(piece: bytes) -> bool:
            nonlocal position, is_same
            ours = b"".join(local.span(position, position + len(piece)))
            position += len(piece)
            whole.update(piece)
            is_same = agree(ours, piece[: len(ours)])
            return is_same and len(ours) == len(piece)

        api.read_blob(capture_id, part.digest, consume)
        return is_same

    with transcript.open() as first, transcript.open() as second, transcript.open() as third:
        exact, again = ByteCursor(pieces_of(first)), ByteCursor(pieces_of(third))
        masked = ByteCursor(scanner.masked_lines(second))
        for part in stored.parts:
            if has_digest(part, exact.span(part.start, part.end)):
                continue
            is_shorter = exact.position < part.end
            if not is_shorter and has_digest(part, masked.span(part.start, part.end)):
                continue
            if not agrees(part, again):
                return Comparison(Match.DIFFERS, whole)
            if is_shorter:
                return Comparison(Match.COVERED, whole)
        has_more = any(exact.span(stored.length, stored.length + 1))
    return Comparison(Match.EXTENDS if has_more else Match.COVERED, whole)
