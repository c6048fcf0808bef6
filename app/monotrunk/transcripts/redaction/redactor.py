"""Applies the rules to text of any length, in bounded memory."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import re2

from monotrunk.transcripts.redaction import escapes
from monotrunk.transcripts.redaction.masks import MASK, SHORTEST_MASK
from monotrunk.transcripts.redaction.rules import RULES, Rule

WINDOW_BYTES = 1 << 20
# A long text is scanned in windows. These overlap by the longest secret and by what introduces one.
REACH_BYTES = 64 << 10
CONTEXT_BYTES = 4 << 10

_UNDELIMITED = re.compile(rb"[^\0]+")
_JSON_SYNTAX = re.compile(
    rb"(?<=\0)\s*[,:\]}](?:[\s,:\[\]{}0-9.eE+-]|true|false|null)*+(?=\0|\Z)|\A[\s\[{]+(?=\0)"
)


class BadPattern(ValueError):
    """The message names the rule."""


class Secret(NamedTuple):
    kind: str
    spans: list[tuple[int, int]]


class Redactor:
    def __init__(self, extra_rules: Sequence[Rule] = ()) -> None:
        # The built-in rules take bytes as they come, so that broken UTF-8 cannot cut a match short.
        as_bytes, as_text = re2.Options(), re2.Options()
        as_bytes.encoding = re2.Options.Encoding.LATIN1
        as_bytes.log_errors = as_text.log_errors = False
        self._rules = [*RULES, *extra_rules]
        self._options = [as_bytes] * len(RULES) + [as_text] * len(extra_rules)
        self._compiled: dict[int, Any] = {}
        self._hinted = [index for index, rule in enumerate(self._rules) if rule.hint]
        self._unhinted = [index for index, rule in enumerate(self._rules) if not rule.hint]
        self._hints = re2.Set.SearchSet(as_bytes)
        for hint in (*(self._rules[index].hint for index in self._hinted), escapes.NEEDLESS_ESCAPE):
            self._hints.Add(hint.encode())
        self._hints.Compile()
        for index in range(len(RULES), len(self._rules)):
            self._pattern(index)

    def mask(self, raw: bytes, found: Counter[str]) -> bytes:
        """`raw` with its secrets masked. They are counted in `found`, by kind."""
        if len(raw) > WINDOW_BYTES:
            starts = range(0, len(raw), WINDOW_BYTES)
            return b"".join(self.mask_pieces((raw[at : at + WINDOW_BYTES] for at in starts), found))
        if not (secrets := self._find(raw)):
            return raw
        masked = bytearray(raw)
        _apply(secrets, masked, found)
        return bytes(masked)

    def mask_pieces(self, pieces: Iterable[bytes], found: Counter[str]) -> Iterator[bytes]:
        """Masks one text that comes in pieces. Where they are cut makes no difference."""
        raw, masked, done = b"", bytearray(), 0
        for piece in pieces:
            raw += piece
            masked += piece
            while len(raw) > (cut := done + WINDOW_BYTES) + REACH_BYTES:
                secrets = self._find(raw[: cut + REACH_BYTES])
                _apply((s for s in secrets if done <= s.spans[0][0] < cut), masked, found)
                yield bytes(masked[done:cut])
                raw, done = raw[cut - CONTEXT_BYTES :], CONTEXT_BYTES
                del masked[: cut - CONTEXT_BYTES]
        _apply((s for s in self._find(raw) if done <= s.spans[0][0]), masked, found)
        yield bytes(masked[done:])

    def _find(self, raw: bytes) -> list[Secret]:
        hits = self._hints.Match(raw) or ()
        if len(self._hinted) in hits:
            indexes = list(range(len(self._rules)))
        elif not (indexes := sorted([*(self._hinted[hit] for hit in hits), *self._unhinted])):
            return []
        delimited = escapes.decoded(raw)
        text = delimited.replace(escapes.DELIMITER, b'"')
        if not (matches := list(self._matches(text, indexes))):
            return []

        # JSON's own syntax is never masked, nor is anything masked twice.
        free = bytearray(_JSON_SYNTAX.sub(lambda syntax: bytes(len(syntax[0])), delimited))
        kinds: list[str] = []
        parts: list[tuple[int, int, int]] = []
        for rule, start, end in matches:
            for part in rule.parts.finditer(text, start, end):
                for at, to in [run.span() for run in _UNDELIMITED.finditer(free, *part.span())]:
                    if to - at >= SHORTEST_MASK:
                        parts.append((at, to, len(kinds)))
                        free[at:to] = bytes(to - at)
            kinds.append(rule.kind)
        parts.sort()
        secrets = [Secret(kind, []) for kind in kinds]
        spans = escapes.raw_spans(raw, (part[:2] for part in parts))
        for (_, _, owner), span in zip(parts, spans, strict=True):
            secrets[owner].spans.append(span)
        return [secret for secret in secrets if secret.spans]

    def _matches(self, text: bytes, indexes: list[int]) -> Iterator[tuple[Rule, int, int]]:
        for index in indexes:
            rule, pattern = self._rules[index], self._pattern(index)
            for match in pattern.finditer(text):
                groups = (match.span(group) for group in range(1, pattern.groups + 1))
                start, end = next((span for span in groups if span[0] >= 0), match.span())
                if start < end and rule.accepts(text, start, end):
                    yield rule, start, end

    def _pattern(self, index: int) -> Any:
        """Compiled on first use, since a short run needs few of them."""
        if index not in self._compiled:
            rule = self._rules[index]
            try:
                self._compiled[index] = re2.compile(rule.pattern.encode(), self._options[index])
            except re2.error:
                raise BadPattern(f"the pattern {rule.kind!r} is not valid RE2") from None
        return self._compiled[index]


def literal_rule(kind: str, secret: str) -> Rule:
    pattern = re2.escape(secret)
    is_never_escaped = secret.isascii() and not {*secret} & {*'"\\<>'}
    return Rule(kind, pattern, pattern if is_never_escaped else "")


def _apply(secrets: Iterable[Secret], text: bytearray, found: Counter[str]) -> None:
    for kind, spans in secrets:
        found[kind] += 1
        for start, end in spans:
            text[start:end] = MASK * (end - start)
