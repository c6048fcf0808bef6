"""Edits as the matcher sees them."""

from bisect import bisect_right
from collections.abc import Collection, Container, Hashable
from functools import cached_property
from typing import NamedTuple

from monotrunk.provenance.matching.pairing import Writing
from monotrunk.provenance.matching.surroundings import Surroundings
from monotrunk.transcripts.keyed_edits import KeyedEdit
from monotrunk.transcripts.line_keys import is_telling

_MAX_OPENINGS = 8


class CandidateEdit(NamedTuple):
    id: int
    clone: str  # Tells working copies apart, as far as their local paths do.
    session: str  # The same for a session and its sub-agents.
    path: str
    reach: str  # The directory, with a final slash, whose other files it may explain.
    lines: KeyedEdit
    used: Collection[int]  # The positions of those that earlier commits took.
    is_outsider: bool = False  # Its clone commits under an address that this commit lacks.
    is_late: bool = False  # Made after the author time: for an amend, or else for a later commit.
    is_stale: bool = False  # Made so long before it that only a squash is likely to hold it.
    is_passed_over: bool = False  # The commit's author left it out at an earlier sitting.
    prompt: Hashable = None  # The same for the edits that one prompt led to.


class EditWriting(Writing):
    def __init__(self, edit: CandidateEdit, rank: int) -> None:
        lines = edit.lines
        super().__init__(lines.keys, edit.used, Surroundings(lines.known, lines.numbers))
        self.edit = edit
        self.rank = rank
        self.is_unlikely = edit.is_outsider or edit.is_stale
        # Where the agent had read the file, its lines were taken out when the edit was indexed.
        self.is_blind = lines.is_blind and len(lines.numbers) == len(lines.known)
        self.unavailable = frozenset(edit.used)
        # What its clone did to the file afterwards.
        self.replaced: set[int] = set()  # Positions of the lines that it or a later edit removed.
        self.removed_later: Container[str] = ()
        self.opened_again: Container[str] = ()

    @property
    def turn(self) -> int:
        """The lowest choose their lines first."""
        return 2 * self.is_unlikely + self.is_blind

    @property
    def taken(self) -> set[int]:
        """By the commit that is being matched."""
        return self.used - self.unavailable

    def release(self) -> None:
        self.used = set(self.unavailable)

    def withhold(self, positions: Collection[int]) -> None:
        self.unavailable = self.unavailable.union(positions)
        self.release()

    @cached_property
    def openings(self) -> list[int]:
        """The numbers of the lines that open paragraphs, past any comments and decorators."""
        known, found, is_awaited = self.edit.lines.known, [], False
        for number, key in known.items():
            if not key or number - 1 not in known:
                is_awaited = not key
            elif is_awaited and key[0].isalpha() and is_telling(key):
                found.append(number)
                is_awaited = False
        return found

    @cached_property
    def own_openings(self) -> set[int]:
        """Those that it wrote, and that are still to be had."""
        numbers = enumerate(self.edit.lines.numbers)
        return {n for at, n in numbers if at not in self.unavailable}.intersection(self.openings)

    def openings_up_to(self, position: int) -> list[int]:
        """The nearest few in that line's hunk, backwards."""
        number, starts = self.edit.lines.numbers[position], self._hunk_starts
        start, end = starts[bisect_right(starts, number) - 1], bisect_right(self.openings, number)
        return [n for n in self.openings[max(end - _MAX_OPENINGS, 0) : end][::-1] if n >= start]

    @cached_property
    def _hunk_starts(self) -> list[int]:
        known = self.edit.lines.known
        return [number for number in known if number - 1 not in known]


def edit_of(writing: Writing) -> CandidateEdit:
    assert isinstance(writing, EditWriting)
    return writing.edit
