"""The one gate that a session's bytes pass before they may leave this machine."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from monotrunk.client import logins
from monotrunk.client.api import CaptureApi
from monotrunk.config.locations import default_data_dir
from monotrunk.config.starter import INGEST_TOKEN_FILE, PUSH_TOKEN_FILE
from monotrunk.errors import UserError
from monotrunk.transcripts.lines import READ_BYTES, Stream
from monotrunk.transcripts.redaction.redactor import BadPattern, Redactor, literal_rule
from monotrunk.transcripts.redaction.rules import Rule

# A shorter token may well be an ordinary word.
SHORTEST_OWN_TOKEN = 16


class Scanner:
    """Counts secrets always, and masks them if redaction is on."""

    def __init__(self, api: CaptureApi, redact: bool | None) -> None:
        self.redacts = api.limits.get("redact", False) if redact is None else redact
        self.team_patterns = api.limits.get("redact_patterns", [])
        own = [literal_rule("monotrunk token", token) for token in _own_tokens(api)]
        team = [Rule(each["name"], each["pattern"]) for each in self.team_patterns]
        try:
            self.redactor = Redactor([*own, *team])
        except BadPattern as fault:
            raise UserError(f"Of the server's redact_patterns, {fault} here.") from None

    def text(self, raw: bytes, found: Counter[str]) -> bytes:
        masked = self.redactor.mask(raw, found)
        return masked if self.redacts else raw

    def pieces(self, pieces: Iterable[bytes], found: Counter[str]) -> Iterator[bytes]:
        if self.redacts:
            yield from self.redactor.mask_pieces(pieces, found)
            return
        unsent: list[bytes] = []

        def noting() -> Iterator[bytes]:
            for piece in pieces:
                unsent.append(piece)
                yield piece

        for _ in self.redactor.mask_pieces(noting(), found):
            yield from unsent
            unsent.clear()

    def value(self, value: Any) -> Any:
        """Plain data with its strings masked, for what did not come from masked lines."""
        if isinstance(value, dict):
            return {key: self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        if isinstance(value, str):
            raw = value.encode(errors="replace")
            return self.text(raw, Counter()).decode(errors="replace")
        return value

    def masked_lines(self, stream: Stream) -> Iterator[bytes]:
        """The stream as a run with redaction on would send it, in pieces."""
        while piece := stream.readline(READ_BYTES):
            if piece.endswith(b"\n"):
                yield self.redactor.mask(piece, Counter())
            else:
                yield from self.redactor.mask_pieces(rest_of_line(piece, stream), Counter())


def rest_of_line(piece: bytes, stream: Stream) -> Iterator[bytes]:
    yield piece
    while not piece.endswith(b"\n") and (piece := stream.readline(READ_BYTES)):
        yield piece


def pieces_of(stream: Stream) -> Iterator[bytes]:
    return iter(partial(stream.read, READ_BYTES), b"")


def _own_tokens(api: CaptureApi) -> list[str]:
    """A configured token has no shape to know it by, but these are known outright."""
    tokens = [api.token]
    for name in (PUSH_TOKEN_FILE, INGEST_TOKEN_FILE):
        with suppress(UserError):
            tokens.append(logins.read_token(default_data_dir() / name))
    return [token for token in tokens if len(token) >= SHORTEST_OWN_TOKEN]
