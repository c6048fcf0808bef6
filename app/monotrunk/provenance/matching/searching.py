"""Finds a line among others, however a formatter has wrapped them."""

from collections import Counter
from collections.abc import Iterable

from monotrunk.transcripts.line_keys import letters

# Each reads the whole text. Past this, only whole lines are found.
_MAX_SEARCHES = 1000


class SearchedLines:
    """What is sought is given as its letters, and must have some."""

    def __init__(self, keys: Iterable[str]) -> None:
        lines = [*map(letters, keys)]
        self._text = "".join(lines)
        self._lines = Counter(lines)
        self._counts: dict[str, int] = {}

    def __contains__(self, text: str) -> bool:
        return text in self._lines or self.count(text) > 0

    def count(self, text: str) -> int:
        if text not in self._counts and len(self._counts) < _MAX_SEARCHES:
            self._counts[text] = self._text.count(text)
        return self._counts.get(text, self._lines[text])
