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
from monotrunk.provenance.matching.edits import CandidateEdit, EditWriting, edit_of
from monotrunk.provenance.matching.histories import writings_of
from monotrunk.provenance.matching.homes import Home, Homes
from monotrunk.provenance.matching.moved_lines import OldLine, moved_lines
from monotrunk.provenance.matching.pairing import Additions, Stock, pair_trivial_lines
from monotrunk.provenance.matching.realigning import realigned
from monotrunk.provenance.matching.rewrapping import Rewrap, pair_rewrapped
from monotrunk.provenance.matching.runs import LineRun, pair_runs
from monotrunk.provenance.matching.substitutions import pair_substituted
from monotrunk.provenance.matching.weights import LineWeights

# Raise it when the rules improve. Every commit is then matched again.
MATCHER_VERSION = 6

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
    displaced: Mapping[str, Mapping[int, OldLine]] = {}  # What Git wrongly takes some lines for.


def match(files: Sequence[FileDiff], edits: Sequence[CandidateEdit]) -> Matched:
    """Edits are given latest first. Of two that explain a line equally well, the first wins."""
    aligned = [realigned(file) for file in files]
    files = [each.file for each in aligned]
    moved, writings, weights = moved_lines(aligned), writings_of(edits, files), LineWeights(edits)
    for _ in range(_ROUNDS):
        matches = _matches(files, moved, writings, weights)
        paths = {name for each in matches for name in each.names}
        if not (dropped := doubted(writings, weights, [each.lines for each in matches], paths)):
            break
        # Their lines may have another explanation.
        writings = [writing for writing in writings if writing not in dropped]
        for writing in writings:
            writing.release()
    claims = (claim for each in matches for claim in each.claims())
    believed = {writing.edit.id for writing in writings}
    displaced = {
        each.file.path: {n: OldLine(each.file.old_path, old) for n, old in each.displaced.items()}
        for each in aligned
    }
    return Matched([claim for claim in claims if claim.edit_id in believed], moved, displaced)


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

    committed = {file.path for file in files}
    linked: set[str] = set()

    def explain(unsettled: Sequence[_FileMatch]) -> None:
        # A blind write has whatever the others wrote before it, so it gets what they leave.
        # So do the edits of somebody else's clone, and stale ones.
        for turn in sorted({writing.turn for writing in writings}):
            for each in unsettled:
                linked.update(each.link(turn))
            everywhere = Stock(writing for writing in writings if writing.turn == turn)
            for each in unsettled:
                linked.update(each.link_from_elsewhere(everywhere, committed, turn))
        for each in matches:
            each.fill_in(linked)

    explain(matches)
    if unsettled := [each for each in matches if each.admit_the_unsure()]:
        explain(unsettled)
    for each in matches:
        each.finish()
    return matches


def _sessions_of(found: Iterable[_Found]) -> set[str]:
    return {edit_of(each.writing).session for each in found}


def _is_blind(found: _Found) -> bool:
    return isinstance(found.writing, EditWriting) and found.writing.is_blind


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
        self.names = {file.path, file.old_path}
        self._homes = Homes(file)
        self._admits_the_unsure = self._has_unsure = False

    def link(self, turn: int) -> set[str]:
        stock = Stock(self._own(lambda writing: writing.turn == turn))
        return _sessions_of(self._pair(stock, self._is_evidence))

    def link_from_elsewhere(
        self, everywhere: Stock, committed: Collection[str], turn: int
    ) -> set[str]:
        found = pair_runs(self.lines, everywhere, self._is_evidence_from_elsewhere)
        # A file that was renamed before this commit was edited under another name.
        sources = {edit_of(each.writing).path for each in found}
        if earlier_names := {path for path in sources if path not in committed} - self.names:
            self.names |= earlier_names
            return _sessions_of(found) | self.link(turn)
        return _sessions_of(found)

    def fill_in(self, linked: Collection[str]) -> None:
        lines, stock = self.lines, Stock(self._own(lambda each: each.edit.session in linked))
        pair_runs(lines, stock, lambda run: len(run.indexes) > 1 and self._is_likely(run))
        pair_rewrapped(lines, stock, self._is_likely)
        pair_runs(lines, stock, self._is_likely)

    def admit_the_unsure(self) -> bool:
        """False if no lines were turned away for being out of place."""
        self._admits_the_unsure = True
        return self._has_unsure

    def finish(self) -> None:
        pair_substituted(self.lines, self._own(lambda writing: not writing.is_unlikely))
        pair_trivial_lines(self.lines, lambda a, b: edit_of(a).session == edit_of(b).session)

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

    def _own(self, is_wanted: Callable[[EditWriting], bool]) -> list[EditWriting]:
        own = (each for name in self.names for each in self._by_path.get(name, ()))
        return sorted((each for each in own if is_wanted(each)), key=lambda each: each.rank)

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

    def _is_at_home(self, found: _Found) -> bool:
        number = self.lines.numbers[found.indexes[0]]
        home = self._homes.of(number, found.writing, found.positions[0])
        self._has_unsure |= home is Home.UNSURE
        return home is Home.HERE or (home is Home.UNSURE and self._admits_the_unsure)

    def _is_evidence(self, found: _Found) -> bool:
        if not self._is_at_home(found):
            return False
        fit, weight = self._fit(found), self._weight(found)
        is_most_of_it = 2 * len(found.positions) >= len(found.writing.telling)
        is_much = is_most_of_it or weight >= _TO_LINK_BLINDLY
        if _is_blind(found) and fit < (0 if is_much else 1):
            return False
        return weight > 0 and (
            weight >= _TO_LINK[fit] or (is_most_of_it and len(found.positions) > 1 and fit >= 0)
        )

    def _is_evidence_from_elsewhere(self, found: _Found) -> bool:
        edit, fit, weight = edit_of(found.writing), self._fit(found), self._weight(found)
        return (
            self.lines.file.path.startswith(edit.reach)
            and len(found.indexes) + max(fit, 0) >= 3
            and (fit >= 0 or not _is_blind(found))
            and 0 < weight >= _TO_LINK_FROM_ELSEWHERE[fit]
            and self._is_at_home(found)
        )

    def _is_likely(self, found: _Found) -> bool:
        if not self._is_at_home(found):
            return False
        fit = self._fit(found)
        is_beside = found.writing in self.lines.writings_beside(found.indexes[0], found.indexes[-1])
        if _is_blind(found):
            return (fit >= 0 or is_beside) and self._new_share(found) > 0
        if fit <= 0 and not self._new_share(found):
            return is_beside
        return is_beside or self._weight(found) >= _TO_FILL_IN[fit]
