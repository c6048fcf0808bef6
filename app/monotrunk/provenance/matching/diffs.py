"""A file's patch as the matcher sees it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from monotrunk.transcripts.added_lines import split_lines
from monotrunk.transcripts.line_keys import line_key

_HUNK_HEADER = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class DiffBlock(NamedTuple):
    """Lines that took the place of others, as their keys. Either side may be empty."""

    old_start: int
    removed: list[str]
    start: int
    added: list[str]

    @property
    def numbers(self) -> range:
        return range(self.start, self.start + len(self.added))

    @property
    def old_numbers(self) -> range:
        return range(self.old_start, self.old_start + len(self.removed))


class FileDiff(NamedTuple):
    path: str  # In the monorepo.
    old_path: str  # The same, unless the file was renamed.
    blocks: list[DiffBlock]
    kept: Mapping[int, str] = {}  # Keys of the lines around the blocks, by their new numbers.
    whole: Sequence[str] = ()  # Keys of the new file. Read only where they are needed.
    unindented: frozenset[int] = frozenset()  # Among the added lines or, given `whole`, among all.
    old_unindented: frozenset[int] = frozenset()  # Among the removed lines.
    is_of_merge: bool = False  # Then the blocks lack what came from the other parents.

    def with_text(self, text: str) -> Self:
        lines = split_lines(text)
        unindented = frozenset(n for n, line in enumerate(lines, 1) if line[:1].strip())
        return self._replace(whole=[*map(line_key, lines)], unindented=unindented)

    @property
    def added(self) -> dict[int, str]:
        blocks = (zip(block.numbers, block.added, strict=True) for block in self.blocks)
        return {number: key for block in blocks for number, key in block}

    @property
    def before(self) -> list[str]:
        """The keys of the old file, given `whole`."""
        if not (self.kept or self.added):
            return [key for block in self.blocks for key in block.removed]
        keys: list[str] = []
        taken = 0
        for block in self.blocks if self.whole else ():
            keys += [*self.whole[taken : max(block.start - 1, 0)], *block.removed]
            taken = max(block.start - 1, 0) + len(block.added)
        return [*keys, *self.whole[taken:]]


def read_patch(path: str, old_path: str, patch: bytes) -> FileDiff:
    blocks: list[DiffBlock] = []
    kept = {}
    unindented: dict[str, set[int]] = {"+": set(), "-": set()}
    block: DiffBlock | None = None
    old = new = 0
    is_in_hunk = False
    for line in patch.decode(errors="replace").split("\n"):
        mark = line[:1]
        if mark == "@" and (header := _HUNK_HEADER.match(line)):
            old, new, block, is_in_hunk = int(header[1]), int(header[2]), None, True
        elif mark == "d":  # `diff --git`, for the second half of a change of type.
            is_in_hunk = False
        elif is_in_hunk and mark == " ":
            kept[new] = line_key(line[1:])
            old, new, block = old + 1, new + 1, None
        elif is_in_hunk and mark in ("+", "-"):
            if block is None:
                blocks.append(block := DiffBlock(old, [], new, []))
            (block.added if mark == "+" else block.removed).append(line_key(line[1:]))
            if line[1:2].strip():
                unindented[mark].add(new if mark == "+" else old)
            old, new = old + (mark == "-"), new + (mark == "+")
    added, removed = frozenset(unindented["+"]), frozenset(unindented["-"])
    return FileDiff(path, old_path, blocks, kept, unindented=added, old_unindented=removed)
