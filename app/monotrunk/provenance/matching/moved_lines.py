"""The lines that a commit only moved, indented or wrapped anew. Edits play no part in this."""

from collections.abc import Sequence
from operator import is_
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff
from monotrunk.provenance.matching.pairing import Additions, Stock, Writing, pair_trivial_lines
from monotrunk.provenance.matching.rewrapping import pair_rewrapped
from monotrunk.provenance.matching.runs import LineRun, pair_runs

# Less than this is as likely to have been written again as moved.
_CHARACTERS_WITHIN_A_FILE = 24
_CHARACTERS_ACROSS_FILES = 48


class OldLine(NamedTuple):
    path: str
    number: int


class _Removal(Writing):
    def __init__(self, path: str, block: DiffBlock) -> None:
        super().__init__(block.removed)
        self.path = path
        self.start = block.old_start


def moved_lines(files: Sequence[FileDiff]) -> dict[str, dict[int, OldLine]]:
    """By path and line number."""
    added = [Additions(file) for file in files]
    removals = [[_Removal(file.old_path, block) for block in file.blocks] for file in files]
    for lines, own in zip(added, removals, strict=True):
        for span, removal in zip(lines.spans, own, strict=True):
            if span and removal.keys:
                pair_runs(lines, Stock([removal]), lambda _: True, span)
                pair_rewrapped(lines, Stock([removal]), lambda _: True, span)
        pair_runs(lines, Stock(own), lambda run: _size(run) >= _CHARACTERS_WITHIN_A_FILE)
    everywhere = Stock(removal for own in removals for removal in own)
    moved = {}
    for lines in added:
        pair_runs(lines, everywhere, lambda run: _size(run) >= _CHARACTERS_ACROSS_FILES)
        pair_trivial_lines(lines, is_)
        moved[lines.file.path] = {
            lines.numbers[index]: OldLine(writing.path, writing.start + position)
            for index, (writing, position) in sorted(lines.pairs.items())
            if isinstance(writing, _Removal)
        }
    return moved


def _size(run: LineRun) -> int:
    return sum(len(run.writing.keys[position]) for position in run.positions)
