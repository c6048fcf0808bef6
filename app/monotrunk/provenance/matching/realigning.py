"""Git's diff keeps as many lines as it can, even if it has to take them from another function.

Where a function is added beside one like it, the new one may get the old one's lines, and the old
one seem written anew. Such kept lines are *displaced*: here they count as removed and added.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff
from monotrunk.provenance.matching.outline import OuterBlock, outline_of
from monotrunk.provenance.matching.searching import SearchedLines
from monotrunk.transcripts.line_keys import letters


class Realigned(NamedTuple):
    file: FileDiff
    displaced: Mapping[int, int] = {}  # New numbers, and the old ones that Git gives them.
    outline: Sequence[OuterBlock] = ()
    old_outline: Sequence[OuterBlock] = ()


def may_be_misaligned(file: FileDiff) -> bool:
    """Only if a block begins or ends in what changed."""
    is_own = not file.is_of_merge and bool(file.kept)
    return is_own and bool(file.old_unindented or not file.unindented.isdisjoint(file.added))


def realigned(file: FileDiff) -> Realigned:
    if not (file.whole and may_be_misaligned(file)):
        return Realigned(file)
    new, old, added = file.whole, file.before, file.added
    removed = {number for block in file.blocks for number in block.old_numbers}
    kept = dict(zip(_others(new, added), _others(old, removed), strict=False))
    unindented = file.old_unindented | {kept[n] for n in file.unindented if n in kept}
    outline, old_outline = outline_of(new, file.unindented), outline_of(old, unindented)
    crossing = {n: o for n, o in kept.items() if outline[n - 1].name != old_outline[o - 1].name}

    # A block that was only renamed or split has no other place for the line.
    gained = _Contents(new, outline, [*added, *crossing])
    lost = _Contents(old, old_outline, [*removed, *crossing.values()])
    displaced = {
        n: o
        for n, o in crossing.items()
        if gained.has(old_outline[o - 1].name, new[n - 1])
        or lost.has(outline[n - 1].name, new[n - 1])
    }
    if not any(new[number - 1] for number in displaced):
        return Realigned(file)
    staying = [(n, o) for n, o in kept.items() if n not in displaced]
    blocks = [
        DiffBlock(o + 1, old[o : next_o - 1], n + 1, [*new[n : next_n - 1]])
        for (n, o), (next_n, next_o) in pairwise([(0, 0), *staying, (len(new) + 1, len(old) + 1)])
        if (next_n - n, next_o - o) != (1, 1)
    ]
    around = {n: new[n - 1] for n, _ in staying}
    return Realigned(file._replace(blocks=blocks, kept=around), displaced, outline, old_outline)


def _others(keys: Sequence[str], numbers: Iterable[int]) -> list[int]:
    return sorted(set(range(1, len(keys) + 1)).difference(numbers))


class _Contents:
    """Some lines, by the names of their blocks."""

    def __init__(
        self, keys: Sequence[str], outline: Sequence[OuterBlock], numbers: Iterable[int]
    ) -> None:
        own: dict[str, list[str]] = defaultdict(list)
        for number in sorted(numbers):
            own[outline[number - 1].name].append(keys[number - 1])
        self._keys = {name: set(each) for name, each in own.items()}
        self._texts = {name: SearchedLines(each) for name, each in own.items()}

    def has(self, name: str, key: str) -> bool:
        """However it is wrapped there."""
        if name not in self._keys:
            return False
        return key in self._keys[name] or (bool(text := letters(key)) and text in self._texts[name])
