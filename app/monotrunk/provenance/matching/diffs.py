"""A file's patch as the matcher sees it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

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


class FileDiff(NamedTuple):
    path: str  # In the monorepo.
    old_path: str  # The same, unless the file was renamed.
    blocks: list[DiffBlock]
    kept: Mapping[int, str] = {}  # Keys of the lines around the blocks, by their new numbers.
    whole: Sequence[str] = ()  # Keys of the new file. Read only where a blind write needs them.

    @property
    def added(self) -> dict[int, str]:
        blocks = (zip(block.numbers, block.added, strict=True) for block in self.blocks)
        return {number: key for block in blocks for number, key in block}

    @property
    def before(self) -> list[str]:
        """The keys of the old file, given `whole`."""
        keys: list[str] = []
        taken = 0
        for block in self.blocks if self.whole else ():
            keys += [*self.whole[taken : max(block.start - 1, 0)], *block.removed]
            taken = max(block.start - 1, 0) + len(block.added)
        return [*keys, *self.whole[taken:]]


def read_patch(path: str, old_path: str, patch: bytes) -> FileDiff:
    blocks: list[DiffBlock] = []
    kept = {}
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
            old, new = old + (mark == "-"), new + (mark == "+")
    return FileDiff(path, old_path, blocks, kept)
