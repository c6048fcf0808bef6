"""The lines that a commit only moved, indented or wrapped anew. Edits play no part in this."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from operator import is_
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import DiffBlock
from monotrunk.provenance.matching.pairing import Additions, Stock, Writing, pair_trivial_lines
from monotrunk.provenance.matching.realigning import Realigned
from monotrunk.provenance.matching.rewrapping import Rewrap, pair_rewrapped
from monotrunk.provenance.matching.runs import LineRun, pair_runs

# Less than this is as likely to have been written again as moved.
_CHARACTERS_WITHIN_A_FILE = 24
_CHARACTERS_ACROSS_FILES = 48
# Each search for rewrapped lines reads all that the file lost.
_MAX_REWRAPPED_BLOCKS = 32

_Found = LineRun | Rewrap


class OldLine(NamedTuple):
    path: str
    number: int


class _Removal(Writing):
    def __init__(self, path: str, block: DiffBlock) -> None:
        super().__init__(block.removed)
        self.path = path
        self.start = block.old_start


def moved_lines(files: Sequence[Realigned]) -> dict[str, dict[int, OldLine]]:
    """By path and line number."""
    added = [Additions(each.file) for each in files]
    removals = [[_Removal(a.file.old_path, block) for block in a.file.blocks] for a in added]
    for file, lines, own in zip(files, added, removals, strict=True):
        _put_back(file, lines, Stock(own))
        for span, removal in zip(lines.spans, own, strict=True):
            if span and removal.keys:
                _pair(lines, Stock([removal]), lambda _: True, span)
        _pair(lines, Stock(own), lambda found: _size(found) >= _CHARACTERS_WITHIN_A_FILE)
    everywhere = Stock(removal for own in removals for removal in own)
    return {lines.file.path: _with_those_from(everywhere, lines) for lines in added}


def _put_back(file: Realigned, lines: Additions, stock: Stock) -> None:
    """Pairs displaced lines within the blocks that they belong to."""
    olds = set(file.displaced.values())

    def is_in_place(found: _Found) -> bool:
        assert isinstance(found.writing, _Removal)
        new = [lines.numbers[index] for index in found.indexes]
        old = [found.writing.start + position for position in found.positions]
        is_concerned = not (file.displaced.keys().isdisjoint(new) and olds.isdisjoint(old))
        return is_concerned and file.outline[new[0] - 1].name == file.old_outline[old[0] - 1].name

    names = {file.old_outline[number - 1].name for number in olds}
    names |= {file.outline[number - 1].name for number in file.displaced}
    searches = _MAX_REWRAPPED_BLOCKS
    for name, _, numbers in dict.fromkeys(file.outline):
        if name in names:
            span = range(*(bisect_left(lines.numbers, n) for n in (numbers.start, numbers.stop)))
            pair_runs(lines, stock, is_in_place, span)
            if searches and not lines.is_finished(span):
                pair_rewrapped(lines, stock, is_in_place, span)
                searches -= 1
    # A bracket alone begins no run.
    free = {
        (file.old_outline[each.start + at - 1].name, key): (each, at)
        for each in stock.writings
        if olds and isinstance(each, _Removal)
        for at, key in enumerate(each.keys)
        if at not in each.used and each.start + at in olds and key in ("}", ")", "]", "};", ");")
    }
    for index in reversed(range(len(lines.keys)) if free else ()):
        place = file.outline[lines.numbers[index] - 1].name, lines.keys[index]
        if index not in lines.pairs and place in free:
            removal, at = free.pop(place)
            lines.pair([index], removal, [at])


def _with_those_from(everywhere: Stock, lines: Additions) -> dict[int, OldLine]:
    def is_beside(found: _Found) -> bool:
        return found.writing in lines.writings_beside(found.indexes[0], found.indexes[-1])

    _pair(lines, everywhere, lambda found: _size(found) >= _CHARACTERS_ACROSS_FILES)
    if lines.pairs:
        _pair(lines, everywhere, is_beside)
    pair_trivial_lines(lines, is_)
    return {
        lines.numbers[index]: OldLine(writing.path, writing.start + position)
        for index, (writing, position) in sorted(lines.pairs.items())
        if isinstance(writing, _Removal)
    }


def _pair(
    lines: Additions, stock: Stock, accept: Callable[[_Found], bool], span: range | None = None
) -> None:
    pair_runs(lines, stock, accept, span)
    pair_rewrapped(lines, stock, accept, span)


def _size(found: _Found) -> int:
    return sum(len(found.writing.keys[position]) for position in found.positions)
