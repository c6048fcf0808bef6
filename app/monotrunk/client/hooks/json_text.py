"""Edits JSON as text, so that its layout, comments, line ends and byte order mark stay."""

import json
import re
from typing import Any, NamedTuple, NoReturn

Place = tuple[str | int, ...]

STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
BETWEEN_TOKENS = re.compile(r"[\s,:]*")
BLANKS = " \t\r\n"


class TextSpan(NamedTuple):
    start: int
    """Of the key, in an object."""
    value: int
    end: int


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


class JsonText:
    """Raises ValueError for text that does not parse, so no edit can yield such text either."""

    def __init__(self, text: str, allows_comments: bool) -> None:
        self._allows_comments = allows_comments
        self._load(text)

    def get(self, place: Place) -> Any:
        """None if nothing is there."""
        value = self.value
        for step in place:
            if isinstance(value, dict):
                value = value.get(step)
            elif isinstance(value, list) and isinstance(step, int) and step < len(value):
                value = value[step]
            else:
                return None
        return value

    def replace(self, place: Place, value: object) -> None:
        span = self._span(place)
        self._load(self.text[: span.value] + _dumps(value) + self.text[span.end :])

    def append(self, place: Place, value: object, key: str | None = None) -> None:
        """Adds a last item to the array at `place`, or with `key` a member to the object."""
        _, opening, end = self._span(place)
        children = self._children(opening)
        head = self.text[: end - 1].rstrip(BLANKS)
        tail = self.text[len(head) :]
        label = "" if key is None else f"{_dumps(key)}: "
        if children:
            comma = children[-1][1].end
            head = f"{head[:comma]},{head[comma:]}"
        # What is on one line stays on one. An empty `[]` has no layout, and takes its parent's.
        model = self._span(place if children else place[:-1])
        if (children or place) and "\n" not in self.text[model.value : model.end]:
            self._load(f"{head}{' ' if children else ''}{label}{_dumps(value)}{tail}")
            return
        indented = re.search(r'^([ \t]+)"', self._bare, re.MULTILINE)
        step = indented[1] if indented else "  "
        line_end = "\r\n" if "\r\n" in self.text else "\n"
        outer = line_end + self._indentation(opening)
        item = f"\n{label}{_dumps(value, step)}".replace("\n", outer + step)
        self._load(head + item + (outer if tail[0] in "]}" else "") + tail)

    def remove(self, place: Place) -> None:
        _, opening, closing = self._span(place[:-1])
        spans = [span for _, span in self._children(opening)]
        start, _, end = span = self._span(place)
        head, tail = self.text[:start], self.text[end:]
        if span != spans[0]:
            comma = self._bare.rindex(",", 0, start)
            head = head[:comma] + head[comma + 1 :]
        elif len(spans) > 1:
            comma = self._bare.index(",", end) - end
            tail = tail[:comma] + tail[comma + 1 :]
        elif not (self.text[opening + 1 : start] + self.text[end : closing - 1]).strip(BLANKS):
            tail = tail.lstrip(BLANKS)
        last_token = len(self.text[:start].rstrip(BLANKS))
        follows_comment = last_token > len(self._bare[:start].rstrip(BLANKS))
        # The line end that closes a comment must stay.
        if not follows_comment or tail[0] in "\r\n":
            head = head.rstrip(BLANKS)
        self._load(head + tail)

    def _load(self, text: str) -> None:
        # The same text with blanks for what JSON does not know, so that offsets hold in both.
        bare = re.sub("^\ufeff", " ", text)
        if self._allows_comments:
            bare = STRING_OR_COMMENT.sub(_blank_comment, bare)
        try:
            self.value = DECODER.decode(bare)
        except RecursionError:
            raise ValueError("It is nested too deeply") from None
        self.text, self._bare = text, bare

    def _span(self, place: Place) -> TextSpan:
        start = self._next_token(0)
        span = TextSpan(start, start, len(self._bare.rstrip(BLANKS)))
        for step in place:
            # Of two members with one name the last counts, as it does for the agents.
            span = dict(self._children(span.value))[step]
        return span

    def _children(self, opening: int) -> list[tuple[str | int, TextSpan]]:
        children: list[tuple[str | int, TextSpan]] = []
        start = self._next_token(opening + 1)
        while self._bare[start] not in "]}":
            key, value = len(children), start
            if self._bare[opening] == "{":
                key, after_key = DECODER.raw_decode(self._bare, start)
                value = self._next_token(after_key)
            end = DECODER.raw_decode(self._bare, value)[1]
            children.append((key, TextSpan(start, value, end)))
            start = self._next_token(end)
        return children

    def _next_token(self, offset: int) -> int:
        gap = BETWEEN_TOKENS.match(self._bare, offset)
        assert gap
        return gap.end()

    def _indentation(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]


def _blank_comment(found: re.Match[str]) -> str:
    token = found[0]
    is_comment = token.startswith("//") or (token.startswith("/*") and token.endswith("*/", 2))
    return re.sub(r"[^\r\n]", " ", token) if is_comment else token


def _dumps(value: object, indent: str | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
