"""Added lines, written lines, and the pairs made of them so far. A written line pairs once."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from operator import is_
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.surroundings import (
    SIDES,
    Surroundings,
    fit,
    fit_of_side,
    stretch,
)
from monotrunk.transcripts.line_keys import is_telling

# Of a line that was written more often, only the most preferred places begin a match.
MAX_PLACES = 64


class Writing:
    """Lines in the order in which they were written: by an edit, or where a commit removed them."""

    def __init__(
        self,
        keys: Sequence[str],
        used: Iterable[int] = (),
        surroundings: Surroundings | None = None,
    ) -> None:
        self.keys = keys
        self.surroundings = surroundings
        self.used = set(used)

    @cached_property
    def telling(self) -> list[int]:
        return [position for position, key in enumerate(self.keys) if is_telling(key)]


class Pair(NamedTuple):
    writing: Writing
    position: int


class Stock:
    """Writings to pair lines with, the most preferred first."""

    def __init__(self, writings: Iterable[Writing]) -> None:
        self.writings = list(writings)

    @cached_property
    def places(self) -> dict[str, list[tuple[int, int]]]:
        """For each key: ranks of writings, and places among their telling lines."""
        places: dict[str, list[tuple[int, int]]] = {}
        for rank, writing in enumerate(self.writings):
            for place, position in enumerate(writing.telling):
                if position not in writing.used:
                    known = places.setdefault(writing.keys[position], [])
                    if len(known) < MAX_PLACES:
                        known.append((rank, place))
        return places


class Additions:
    """The lines that a commit adds to one file. An index counts only these."""

    def __init__(self, file: FileDiff) -> None:
        self.file = file
        self.keys = [key for block in file.blocks for key in block.added]
        self.numbers = [number for block in file.blocks for number in block.numbers]
        self.telling = [index for index, key in enumerate(self.keys) if is_telling(key)]
        self.spans: list[range] = []  # One for each block.
        for block in file.blocks:
            start = self.spans[-1].stop if self.spans else 0
            self.spans.append(range(start, start + len(block.added)))
        self.pairs: dict[int, Pair] = {}
        self.spent: list[Pair] = []

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings({**self.file.kept, **self.file.added}, self.numbers)

    def fit(self, indexes: Sequence[int], writing: Writing, positions: Sequence[int]) -> int:
        """From -2, if both neighbours are others than when it was written, to 2."""
        theirs = writing.surroundings
        return fit(self._surroundings, indexes, theirs, positions) if theirs else 0

    def stretch(self, indexes: Sequence[int], writing: Writing, positions: Sequence[int]) -> int:
        """How long a match is: in letters, or in lines for a writing without surroundings."""
        theirs = writing.surroundings
        return stretch(self._surroundings, indexes, theirs, positions) if theirs else len(indexes)

    def telling_in(self, span: range | None) -> list[int]:
        if span is None:
            return self.telling
        telling = self.telling
        return telling[bisect_left(telling, span.start) : bisect_left(telling, span.stop)]

    def is_finished(self, span: range | None = None) -> bool:
        return all(index in self.pairs for index in self.telling_in(span))

    def pair(self, indexes: Iterable[int], writing: Writing, positions: Sequence[int]) -> None:
        """Some lines stand for some written ones, which need not be as many."""
        for offset, index in enumerate(indexes):
            self.pairs[index] = Pair(writing, positions[min(offset, len(positions) - 1)])
        writing.used.update(positions)
        self.spent += (Pair(writing, position) for position in positions)

    def beside_unexplained(self) -> set[Writing]:
        """The writings whose lines border, within a block, on a telling line that has no pair."""
        borders = (
            (self.pairs.get(one), self.pairs.get(other))
            for span in self.spans
            for one, other in pairwise(self.telling_in(span))
        )
        return {pair.writing for both in borders if None in both for pair in both if pair}

    def fits(self) -> dict[Writing, int]:
        """Of each writing, by the neighbours of the first and last telling lines that it has."""
        ends: dict[Writing, tuple[int, int]] = {}
        for index in filter(self.pairs.__contains__, self.telling):
            writing = self.pairs[index].writing
            ends[writing] = ends.get(writing, (index,))[0], index
        return {writing: self._outer_fit(writing, indexes) for writing, indexes in ends.items()}

    def _outer_fit(self, writing: Writing, ends: Sequence[int]) -> int:
        """Where its own next line was changed, that says nothing of where it stands."""
        theirs, own = writing.surroundings, writing.telling
        return sum(
            fit_of_side(self._surroundings, ends[end], theirs, own[end], step)
            for end, step in SIDES
            if theirs and own and self.pairs[ends[end]].position == own[end]
        )

    def writings_beside(self, first: int, last: int) -> set[Writing]:
        """Those that the nearest telling lines on either side are paired with."""
        before, after = bisect_left(self.telling, first), bisect_left(self.telling, last + 1)
        nearest = [*self.telling[max(before - 1, 0) : before], *self.telling[after : after + 1]]
        return {self.pairs[index].writing for index in nearest if index in self.pairs}


def pair_trivial_lines(lines: Additions, agree: Callable[[Writing, Writing], bool]) -> None:
    """Blank lines and brackets go with a writing that has them there, or else with neighbours."""
    telling = set(lines.telling)
    for span in lines.spans:
        for step in (1, -1):
            for index in span[::step]:
                if index - step in span and index not in telling:
                    _continue_writing(lines, index, step)
    gaps = groupby(range(len(lines.keys)), lambda index: index in telling or index in lines.pairs)
    for gap in [list(indexes) for is_settled, indexes in gaps if not is_settled]:
        for _, adjacent in groupby(gap, lambda index: lines.numbers[index] - index):
            _follow_neighbours(lines, list(adjacent), agree)


def _continue_writing(lines: Additions, index: int, step: int) -> None:
    if index in lines.pairs or not (beside := lines.pairs.get(index - step)):
        return
    writing, position = beside.writing, beside.position + step
    is_free = 0 <= position < len(writing.keys) and position not in writing.used
    if is_free and writing.keys[position] == lines.keys[index]:
        lines.pair([index], writing, [position])


def _follow_neighbours(
    lines: Additions, gap: list[int], agree: Callable[[Writing, Writing], bool]
) -> None:
    sides = [(gap[0] - 1, gap[0]), (gap[-1] + 1, gap[-1])]
    touching = [
        outer
        for outer, inner in sides
        if 0 <= outer < len(lines.keys) and abs(lines.numbers[outer] - lines.numbers[inner]) == 1
    ]
    found = [lines.pairs.get(index) for index in touching or (outer for outer, _ in sides)]
    first, last = found[0], found[-1]
    # Git's diff may set a bracket apart from the lines that it was written with.
    if first and last and (agree if touching else is_)(first.writing, last.writing):
        lines.pairs |= dict.fromkeys(gap, first)
