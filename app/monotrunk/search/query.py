"""What is searched for: terms for the index to narrow by, and phrases for the text to confirm."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from monotrunk.transcripts import words
from monotrunk.web.refusals import BadRequest

_PHRASE_OR_WORD = re.compile(r'"([^"]*)"?|([^\s"]+)')
_DOTTED_I = "i\u0307"  # What a Turkish capital I becomes in lower case.
_SNIPPET_BEFORE = 60
_SNIPPET_AFTER = 140


class Snippet(NamedTuple):
    text: str
    start: int
    end: int


class SearchQuery:
    def __init__(self, text: str) -> None:
        """Words that no space divides, as in `src/tax.py`, are a phrase as well."""
        found = _PHRASE_OR_WORD.findall(text.replace("\u201c", '"').replace("\u201d", '"'))
        phrases = [each for quoted, bare in found if (each := words.words(quoted or bare))]
        if not phrases:
            raise BadRequest("q must hold a letter or a digit")
        clauses = dict.fromkeys(_clause(word) for phrase in phrases for word in phrase)
        self.tsquery = " & ".join(clauses)
        self._patterns = [_pattern(phrase) for phrase in phrases]

    def snippet(self, text: str) -> Snippet | None:
        """Around the first phrase. None unless the text has them all."""
        text = unicodedata.normalize("NFKC", text)
        folded, places = _folded_with_places(text)
        found = [_find(pattern, text, folded, places) for pattern in self._patterns]
        if not (found[0] and all(found)):
            return None
        start, end = found[0]
        before = _in_one_line(text[max(start - _SNIPPET_BEFORE, 0) : start]).lstrip()
        match, after = _in_one_line(text[start:end]), text[end : end + _SNIPPET_AFTER]
        before = f"\u2026{before}" if start > _SNIPPET_BEFORE else before
        after = _in_one_line(after).rstrip() + ("\u2026" if len(text) > end + len(after) else "")
        return Snippet(before + match + after, len(before), len(before) + len(match))


def _clause(word: str) -> str:
    """Terms hold only letters, digits and marks, so quotes are all that they need."""
    parts = " & ".join(f"'{term}'" for term in words.part_terms(word))
    whole = f"'{words.whole_term(word)}'"
    return f"({parts})" if words.is_unspaced(word) or whole == parts else f"({whole} | {parts})"


def _pattern(phrase: Sequence[str]) -> re.Pattern[str]:
    first, *rest = (re.escape(words.folded(part)) for word in phrase for part in words.parts(word))
    # Lazy, since a part may itself begin with a mark or a sign. Atomic, so that nothing backtracks.
    return re.compile(first + "".join(rf"(?>[\W_]{{0,80}}?{part})" for part in rest))


def _folded_with_places(text: str) -> tuple[str, Sequence[int]]:
    """A few letters, such as the German sharp s, fold to several, and a dot on an i to none."""
    if len(folded := text.casefold()) == len(text) and _DOTTED_I not in folded:
        return folded, range(len(text) + 1)
    pieces = [words.folded(character) for character in text]
    for dotted in re.finditer(_DOTTED_I, text):
        pieces[dotted.end() - 1] = ""
    places = [at for at, piece in enumerate(pieces) for _ in piece]
    return "".join(pieces), [*places, len(text)]


def _find(
    pattern: re.Pattern[str], text: str, folded: str, places: Sequence[int]
) -> tuple[int, int] | None:
    at = 0
    while match := pattern.search(folded, at):
        start, end = places[match.start()], places[match.end()]
        splits_a_letter = any(n and places[n] == places[n - 1] for n in match.span())
        if not splits_a_letter and words.is_edge(text, start) and words.is_edge(text, end):
            return start, end
        at = match.start() + 1
    return None


def _in_one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
