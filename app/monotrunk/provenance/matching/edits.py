"""Edits as the matcher sees them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.pairing import Writing
from monotrunk.provenance.matching.restating import restated_lines
from monotrunk.provenance.matching.surroundings import Surroundings
from monotrunk.transcripts.keyed_edits import KeyedEdit


class CandidateEdit(NamedTuple):
    id: int
    clone: str  # Tells working copies apart, as far as their local paths do.
    session: str  # The same for a session and its sub-agents.
    path: str
    reach: str  # The directory, with a final slash, whose other files it may explain.
    lines: KeyedEdit
    used: Collection[int]  # The positions of those that earlier commits took.
    is_outsider: bool = False  # Its clone commits under an address that this commit lacks.


class EditWriting(Writing):
    def __init__(self, edit: CandidateEdit, rank: int) -> None:
        lines = edit.lines
        super().__init__(lines.keys, edit.used, Surroundings(lines.known, lines.numbers))
        self.is_blind = lines.is_blind
        self.turn = 2 * edit.is_outsider + lines.is_blind  # The lowest choose their lines first.
        self.replaced: set[int] = set()  # Positions of the lines that it or a later edit removed.
        self.edit = edit
        self.rank = rank
        self.unavailable = frozenset(edit.used)

    @property
    def taken(self) -> set[int]:
        """By the commit that is being matched."""
        return self.used - self.unavailable

    def release(self) -> None:
        self.used = set(self.unavailable)


def writings_of(edits: Sequence[CandidateEdit], files: Sequence[FileDiff]) -> list[EditWriting]:
    """Given latest first. What a blind write only repeated counts as used."""
    by_path = {name: file for file in files for name in (file.old_path, file.path)}
    writings = [EditWriting(edit, rank) for rank, edit in enumerate(edits)]
    histories = defaultdict(list)
    for writing in reversed(writings):
        histories[writing.edit.clone, writing.edit.path].append(writing)
    for (_, path), history in histories.items():
        committed = by_path[path].before if path in by_path else []
        restated = restated_lines([writing.edit.lines for writing in history], committed)
        for writing, positions in zip(history, restated, strict=True):
            writing.unavailable |= positions
            writing.release()
        removed: set[str] = set()
        for writing in reversed(history):
            removed.update(writing.edit.lines.removed)
            writing.replaced = {at for at in writing.telling if writing.keys[at] in removed}
    return writings


def edit_of(writing: Writing) -> CandidateEdit:
    assert isinstance(writing, EditWriting)
    return writing.edit
