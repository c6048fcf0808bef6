"""Which edit wrote each line that a commit adds.

First, evidence that chance would not give links sessions to the commit. Only then may those
sessions explain lines that prove nothing by themselves.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.moved_lines import OldLine, moved_lines
from monotrunk.provenance.matching.pairing import Additions, Stock, Writing, pair_trivial_lines
from monotrunk.provenance.matching.rewrapping import Rewrap, pair_rewrapped
from monotrunk.provenance.matching.runs import LineRun, pair_runs

# Raise it when the rules improve. Every commit is then matched again.
MATCHER_VERSION = 1

# All without white space.
_LONG_LINE_CHARACTERS = 20
_SHORT_RUN_CHARACTERS = 40


class CandidateEdit(NamedTuple):
    id: int
    session: str  # The same for a session and its sub-agents.
    path: str
    reach: str  # The directory, with a final slash, whose other files it may explain.
    keys: Sequence[str]
    used: Collection[int]  # The positions of those that earlier commits took.


class Claim(NamedTuple):
    path: str
    edit_id: int
    lines: list[int]
    used: list[int]


class Matched(NamedTuple):
    claims: list[Claim]
    moved: Mapping[str, Mapping[int, OldLine]]


def match(files: Sequence[FileDiff], edits: Sequence[CandidateEdit]) -> Matched:
    """Of two edits that explain a line equally well, the one that is given first wins."""
    moved = moved_lines(files)
    writings = [_EditWriting(edit, rank) for rank, edit in enumerate(edits)]
    by_path = defaultdict(list)
    for writing in writings:
        by_path[writing.edit.path].append(writing)
    matches = [_FileMatch(file, moved[file.path], by_path) for file in files]

    linked = {session for each in matches for session in each.link()}
    everywhere, committed = Stock(writings), {file.path for file in files}
    for each in matches:
        linked |= each.link_from_elsewhere(everywhere, committed)
    for each in matches:
        each.fill_in(linked)
    return Matched([claim for each in matches for claim in each.claims()], moved)


class _EditWriting(Writing):
    def __init__(self, edit: CandidateEdit, rank: int) -> None:
        super().__init__(edit.keys, edit.used)
        self.edit = edit
        self.rank = rank


def _edit_of(writing: Writing) -> CandidateEdit:
    assert isinstance(writing, _EditWriting)
    return writing.edit


def _sessions_of(found: Iterable[LineRun | Rewrap]) -> set[str]:
    return {_edit_of(each.writing).session for each in found}


class _FileMatch:
    def __init__(
        self, file: FileDiff, moved: Collection[int], by_path: Mapping[str, Sequence[_EditWriting]]
    ) -> None:
        self._lines = Additions(file)
        self._moved = moved
        self._by_path = by_path
        self._names = {file.path, file.old_path}

    def link(self) -> set[str]:
        lines, stock = self._lines, self._stock(lambda _: True)
        runs = pair_runs(lines, stock, self._is_evidence)
        return _sessions_of([*runs, *pair_rewrapped(lines, stock, self._is_rewrapped_evidence)])

    def link_from_elsewhere(self, everywhere: Stock, committed: Collection[str]) -> set[str]:
        runs = pair_runs(self._lines, everywhere, self._is_evidence_from_elsewhere)
        # A file that was renamed before its first commit was edited under another name.
        sources = {_edit_of(run.writing).path for run in runs}
        if earlier_names := {path for path in sources if path not in committed} - self._names:
            self._names |= earlier_names
            return _sessions_of(runs) | self.link()
        return _sessions_of(runs)

    def fill_in(self, linked: Collection[str]) -> None:
        lines, stock = self._lines, self._stock(lambda edit: edit.session in linked)
        pair_runs(lines, stock, lambda run: len(run.indexes) > 1)
        pair_rewrapped(lines, stock, lambda _: True)
        pair_runs(lines, stock, lambda _: True)
        pair_trivial_lines(lines, lambda a, b: _edit_of(a).session == _edit_of(b).session)

    def claims(self) -> list[Claim]:
        lines = self._lines
        claims: dict[int, Claim] = {}
        for index, (writing, _) in sorted(lines.pairs.items()):
            edit_id = _edit_of(writing).id
            claim = claims.setdefault(edit_id, Claim(lines.file.path, edit_id, [], []))
            claim.lines.append(lines.numbers[index])
        for writing, position in lines.spent:
            claims[_edit_of(writing).id].used.append(position)
        return list(claims.values())

    def _stock(self, is_wanted: Callable[[CandidateEdit], bool]) -> Stock:
        own = (each for name in self._names for each in self._by_path.get(name, ()))
        return Stock(sorted((each for each in own if is_wanted(each.edit)), key=lambda w: w.rank))

    @cached_property
    def _writers(self) -> dict[str, set[str]]:
        """The sessions that wrote each line into this file."""
        writers = defaultdict(set)
        for writing in self._stock(lambda _: True).writings:
            for key in writing.keys:
                writers[key].add(_edit_of(writing).session)
        return writers

    def _new_keys(self, indexes: Iterable[int]) -> list[str]:
        lines = self._lines
        return [lines.keys[index] for index in indexes if lines.numbers[index] not in self._moved]

    def _is_rare(self, key: str) -> bool:
        return len(key) >= _LONG_LINE_CHARACTERS and len(self._writers[key]) <= 1

    def _is_evidence(self, run: LineRun) -> bool:
        keys = self._new_keys(run.indexes)
        if len(keys) < 2:
            return any(map(self._is_rare, keys))
        # A few short lines out of an edit that otherwise went nowhere are boilerplate.
        is_most_of_it = 2 * len(run.indexes) >= len(run.writing.telling)
        return is_most_of_it or sum(map(len, keys)) >= _SHORT_RUN_CHARACTERS

    def _is_rewrapped_evidence(self, rewrap: Rewrap) -> bool:
        written = (rewrap.writing.keys[position] for position in rewrap.positions)
        return (
            len(rewrap.text) >= _SHORT_RUN_CHARACTERS
            and len(self._new_keys(rewrap.indexes)) == len(rewrap.indexes)
            and all(len(self._writers[key]) <= 1 for key in written)
        )

    def _is_evidence_from_elsewhere(self, run: LineRun) -> bool:
        keys = self._new_keys(run.indexes)
        is_in_reach = self._lines.file.path.startswith(_edit_of(run.writing).reach)
        return is_in_reach and len(keys) >= 3 and sum(map(len, keys)) >= _SHORT_RUN_CHARACTERS
