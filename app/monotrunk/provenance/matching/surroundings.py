"""Whether lines stand in a commit between the same neighbours as where they were written."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, takewhile

from monotrunk.transcripts.line_keys import is_telling, letters

_REACH_LINES = 8
_NEIGHBOURS = 3
_REACH_LETTERS = 1024
_GAP = " "
SIDES = ((0, -1), (-1, 1))  # An end of some lines, and the step that leads away from them.


class Surroundings:
    def __init__(self, known: Mapping[int, str], numbers: Sequence[int]) -> None:
        self._known = known  # Keys by line number.
        self._numbers = numbers  # Of the lines that are to be paired.
        self._sides: dict[tuple[int, int], list[str]] = {}

    def beside(self, at: int, step: int) -> list[str]:
        """The nearest telling lines on one side, as far as they are known, spelled outwards."""
        if (at, step) not in self._sides:
            start, known = self._numbers[at] + step, self._known
            near = takewhile(known.__contains__, range(start, start + step * _REACH_LINES, step))
            keys = filter(is_telling, map(known.__getitem__, near))
            self._sides[at, step] = [letters(key)[::step] for key in islice(keys, _NEIGHBOURS)]
        return self._sides[at, step]

    def around(self, first: int, last: int) -> tuple[str, int, str]:
        """The letters before some lines, how many they have, and those after. Spelled outwards."""
        text, spans = self._text
        start, end = spans[self._numbers[first]][0], spans[self._numbers[last]][1]
        before = text[max(start - _REACH_LETTERS, 0) : start].rpartition(_GAP)[2][::-1]
        return before, end - start, text[end : end + _REACH_LETTERS].partition(_GAP)[0]

    @cached_property
    def _text(self) -> tuple[str, dict[int, tuple[int, int]]]:
        pieces, spans, end = [], {}, 0
        for number, key in sorted(self._known.items()):
            gap, own = _GAP * (number - 1 not in self._known), letters(key)
            pieces.append(gap + own)
            end += len(pieces[-1])
            spans[number] = end - len(own), end
        return "".join(pieces), spans


def fit(
    ours: Surroundings, indexes: Sequence[int], theirs: Surroundings, positions: Sequence[int]
) -> int:
    """Each side counts 1 if it is the same, and -1 if it is known and has nothing in common."""
    return sum(fit_of_side(ours, indexes[end], theirs, positions[end], step) for end, step in SIDES)


def fit_of_side(
    ours: Surroundings, index: int, theirs: Surroundings, position: int, step: int
) -> int:
    return _side(ours.beside(index, step), theirs.beside(position, step))


def stretch(
    ours: Surroundings, indexes: Sequence[int], theirs: Surroundings, positions: Sequence[int]
) -> int:
    """For how many letters the two agree, in and around the lines, wherever their lines break."""
    our_before, own, our_after = ours.around(indexes[0], indexes[-1])
    their_before, _, their_after = theirs.around(positions[0], positions[-1])
    return _shared(our_before, their_before) + own + _shared(our_after, their_after)


def _shared(one: str, other: str) -> int:
    return bisect_left(range(len(one)), True, key=lambda n: not other.startswith(one[: n + 1]))


def _side(ours: list[str], theirs: list[str]) -> int:
    if not (ours and theirs):
        return 0
    if _is_alike(ours[0], theirs[0]):
        return 1
    return 0 if any(_is_alike(one, other) for one in ours for other in theirs) else -1


def _is_alike(one: str, other: str) -> bool:
    """A formatter may have broken either."""
    return one.startswith(other) or other.startswith(one)
