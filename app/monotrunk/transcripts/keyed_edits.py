"""An edit as it is kept for matching: the keys of the lines that it wrote, and of those around."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple, Self

from monotrunk.transcripts.added_lines import line_origins, shared_length, split_lines
from monotrunk.transcripts.line_keys import line_key
from monotrunk.transcripts.reader import Diff, Edit

# As in a patch. The last stands for `+` in a blind write.
_GAP, _KEPT, _REMOVED, _ADDED, _WRITTEN = "@", " ", "-", "+", "="


class KeyedEdit(NamedTuple):
    known: Mapping[int, str]
    """What the file held afterwards. Only lines with adjacent numbers were adjacent."""
    numbers: list[int]
    """Of those that the edit wrote."""
    removed: list[str]
    is_blind: bool = False

    @property
    def keys(self) -> list[str]:
        return [self.known[number] for number in self.numbers]

    @property
    def blocks(self) -> list[range]:
        """The numbers of the lines that it wrote in a row."""
        runs = groupby(enumerate(self.numbers), lambda each: each[1] - each[0])
        return [range(run[0][1], run[-1][1] + 1) for run in (list(each) for _, each in runs)]

    @classmethod
    def of(cls, edit: Edit, diffs: Iterable[Diff]) -> Self:
        """The lines around come from its diff, if that is among `diffs`."""
        mark = _WRITTEN if edit.is_blind else _ADDED
        bare = [each for run in edit.added for each in (_GAP, *(mark + line_key(x) for x in run))]
        for diff in () if edit.is_blind else diffs:
            if (diff.path, diff.directory) == (edit.path, edit.directory):
                lines = [
                    _GAP if line[:1] == _GAP else (line[:1] or _KEPT) + line_key(line[1:])
                    for line in split_lines(diff.patch)
                    if not line.startswith("\\")
                ]
                if set(bare) - {_GAP, _ADDED} <= set(lines):
                    return cls._from_lines(lines)._aligned()
        return cls._from_lines(bare)

    def without(self, before: list[str]) -> Self:
        """Takes the lines out that are known to have been in the file."""
        after = list(self.known.values())
        start = shared_length(before, after)
        end = shared_length(reversed(before[start:]), reversed(after[start:]))
        # The ends first: where a function was copied, few of its lines are unique.
        middle = line_origins(before[start : len(before) - end], after[start : len(after) - end])
        kept = {*range(start), *(start + at for at in middle), *range(len(after) - end, len(after))}
        old = {number for at, number in enumerate(self.known) if at in kept}
        return self._replace(numbers=[number for number in self.numbers if number not in old])

    def _aligned(self) -> Self:
        """A diff may begin a new function with the `return` of the one before. Git's does not."""
        known, taken = self.known, set(self.numbers)
        for block in self.blocks:
            taken.difference_update(block)
            size, first, last = len(block), block.start, block.start
            while first - 1 not in taken and known.get(first - 1) == known[first + size - 1]:
                first -= 1
            while last + size not in taken and known.get(last + size) == known[last]:
                last += 1
            at_blanks = (n for n in range(first, last + 1) if "" in (known[n], known.get(n - 1)))
            start = next(at_blanks, last)
            taken.update(range(start, start + size))
        return self._replace(numbers=sorted(taken))

    @classmethod
    def load(cls, text: str) -> Self:
        return cls._from_lines(text.split("\n"))

    def dump(self) -> str:
        marks = dict.fromkeys(self.numbers, _WRITTEN if self.is_blind else _ADDED)
        lines = (
            marks.get(number, _KEPT) + self.known[number] if number in self.known else _GAP
            for number in range(max(self.known, default=-1) + 1)
        )
        return "\n".join([*lines, *(_REMOVED + key for key in self.removed)])

    @classmethod
    def _from_lines(cls, lines: list[str]) -> Self:
        removed = [line[1:] for line in lines if line.startswith(_REMOVED)]
        lines = [line for line in lines if not line.startswith(_REMOVED)]
        known = {number: line[1:] for number, line in enumerate(lines) if line != _GAP}
        numbers = [number for number in known if lines[number].startswith((_ADDED, _WRITTEN))]
        return cls(known, numbers, removed, any(line.startswith(_WRITTEN) for line in lines))
