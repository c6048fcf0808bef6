"""Which edit wrote each line that a commit adds.

First, evidence that chance would not give links sessions to the commit. Only then may those
sessions explain lines that prove nothing by themselves. Edits of which too little was found
are then dropped, and it is done again without them.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.doubts import doubted
from monotrunk.provenance.matching.edits import CandidateEdit, EditWriting, edit_of, writings_of
from monotrunk.provenance.matching.moved_lines import OldLine, moved_lines
from monotrunk.provenance.matching.pairing import Additions, Stock, pair_trivial_lines
from monotrunk.provenance.matching.rewrapping import Rewrap, pair_rewrapped
from monotrunk.provenance.matching.runs import LineRun, pair_runs
from monotrunk.provenance.matching.weights import LineWeights

# Raise it when the rules improve. Every commit is then matched again.
MATCHER_VERSION = 4

# The weight that lines need, by how their neighbours fit: from -2 to 2.
_TO_LINK = {-2: 300, -1: 160, 0: 20, 1: 20, 2: 0}
_TO_LINK_FROM_ELSEWHERE = {-2: 200, -1: 120, 0: 40, 1: 40, 2: 12}
_TO_FILL_IN = {-2: 40, -1: 0, 0: 0, 1: 0, 2: 0}

_TO_LINK_BLINDLY = 200  # Where no neighbour speaks for it.
_ROUNDS = 3

_Found = LineRun | Rewrap


class Claim(NamedTuple):
    path: str
    edit_id: int
    lines: list[int]
    used: list[int]


class Matched(NamedTuple):
    claims: list[Claim]
    moved: Mapping[str, Mapping[int, OldLine]]


def match(files: Sequence[FileDiff], edits: Sequence[CandidateEdit]) -> Matched:
    """Edits are given latest first. Of two that explain a line equally well, the first wins."""
    moved, writings, weights = moved_lines(files), writings_of(edits, files), LineWeights(edits)
    for _ in range(_ROUNDS):
        matches = _matches(files, moved, writings, weights)
        bordering = {writing for each in matches for writing in each.lines.beside_unexplained()}
        if not (dropped := doubted(writings, weights, bordering)):
            break
        # Their lines may have another explanation.
        writings = [writing for writing in writings if writing not in dropped]
        for writing in writings:
            writing.release()
    claims = (claim for each in matches for claim in each.claims())
    believed = {writing.edit.id for writing in writings}
    return Matched([claim for claim in claims if claim.edit_id in believed], moved)


def _matches(
    files: Sequence[FileDiff],
    moved: Mapping[str, Collection[int]],
    writings: Sequence[EditWriting],
    weights: LineWeights,
) -> list["_FileMatch"]:
    by_path = defaultdict(list)
    for writing in writings:
        by_path[writing.edit.path].append(writing)
    matches = [_FileMatch(file, moved[file.path], by_path, weights) for file in files]

    linked, committed = set(), {file.path for file in files}
    # A blind write has whatever the others wrote before it, so it gets what they leave.
    # So do the edits of somebody else's clone.
    for turn in sorted({writing.turn for writing in writings}):
        for each in matches:
            linked |= each.link(turn)
        everywhere = Stock(writing for writing in writings if writing.turn == turn)
        for each in matches:
            linked |= each.link_from_elsewhere(everywhere, committed, turn)
    for each in matches:
        each.fill_in(linked)
    return matches


def _sessions_of(found: Iterable[_Found]) -> set[str]:
    return {edit_of(each.writing).session for each in found}


class _FileMatch:
    def __init__(
        self,
        file: FileDiff,
        moved: Collection[int],
        by_path: Mapping[str, Sequence[EditWriting]],
        weights: LineWeights,
    ) -> None:
        self.lines = Additions(file)
        self._moved = moved
        self._by_path = by_path
        self._weights = weights
        self._names = {file.path, file.old_path}

    def link(self, turn: int) -> set[str]:
        stock = self._stock(lambda writing: writing.turn == turn)
        return _sessions_of(self._pair(stock, self._is_evidence))

    def link_from_elsewhere(
        self, everywhere: Stock, committed: Collection[str], turn: int
    ) -> set[str]:
        found = pair_runs(self.lines, everywhere, self._is_evidence_from_elsewhere)
        # A file that was renamed before this commit was edited under another name.
        sources = {edit_of(each.writing).path for each in found}
        if earlier_names := {path for path in sources if path not in committed} - self._names:
            self._names |= earlier_names
            return _sessions_of(found) | self.link(turn)
        return _sessions_of(found)

    def fill_in(self, linked: Collection[str]) -> None:
        lines, stock = self.lines, self._stock(lambda writing: writing.edit.session in linked)
        pair_runs(lines, stock, lambda run: len(run.indexes) > 1 and self._is_likely(run))
        pair_rewrapped(lines, stock, self._is_likely)
        pair_runs(lines, stock, self._is_likely)
        pair_trivial_lines(lines, lambda a, b: edit_of(a).session == edit_of(b).session)

    def claims(self) -> list[Claim]:
        lines = self.lines
        claims: dict[int, Claim] = {}
        for index, (writing, _) in sorted(lines.pairs.items()):
            edit_id = edit_of(writing).id
            claim = claims.setdefault(edit_id, Claim(lines.file.path, edit_id, [], []))
            claim.lines.append(lines.numbers[index])
        for writing, position in lines.spent:
            claims[edit_of(writing).id].used.append(position)
        return list(claims.values())

    def _stock(self, is_wanted: Callable[[EditWriting], bool]) -> Stock:
        own = (each for name in self._names for each in self._by_path.get(name, ()))
        wanted = sorted((each for each in own if is_wanted(each)), key=lambda each: each.rank)
        return Stock(wanted)

    def _pair(self, stock: Stock, accept: Callable[[_Found], bool]) -> list[_Found]:
        lines = self.lines
        return [*pair_runs(lines, stock, accept), *pair_rewrapped(lines, stock, accept)]

    def _fit(self, found: _Found) -> int:
        return self.lines.fit(found.indexes, found.writing, found.positions)

    def _new_share(self, found: _Found) -> float:
        """A line that the commit only moved is no evidence."""
        numbers = self.lines.numbers
        return sum(numbers[i] not in self._moved for i in found.indexes) / len(found.indexes)

    def _weight(self, found: _Found) -> float:
        return self._weights.of(found.writing, found.positions) * self._new_share(found)

    def _is_evidence(self, found: _Found) -> bool:
        fit, weight = self._fit(found), self._weight(found)
        is_most_of_it = 2 * len(found.positions) >= len(found.writing.telling)
        is_much = is_most_of_it or weight >= _TO_LINK_BLINDLY
        if edit_of(found.writing).lines.is_blind and fit < (0 if is_much else 1):
            return False
        return weight > 0 and (
            weight >= _TO_LINK[fit] or (is_most_of_it and len(found.positions) > 1 and fit >= 0)
        )

    def _is_evidence_from_elsewhere(self, found: _Found) -> bool:
        edit, fit, weight = edit_of(found.writing), self._fit(found), self._weight(found)
        return (
            self.lines.file.path.startswith(edit.reach)
            and len(found.indexes) + max(fit, 0) >= 3
            and (fit >= 0 or not edit.lines.is_blind)
            and 0 < weight >= _TO_LINK_FROM_ELSEWHERE[fit]
        )

    def _is_likely(self, found: _Found) -> bool:
        fit = self._fit(found)
        is_beside = found.writing in self.lines.writings_beside(found.indexes[0], found.indexes[-1])
        if edit_of(found.writing).lines.is_blind:
            return (fit >= 0 or is_beside) and self._new_share(found) > 0
        return is_beside or self._weight(found) >= _TO_FILL_IN[fit]
