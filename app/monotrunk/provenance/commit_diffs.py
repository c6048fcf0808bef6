"""The lines that a commit itself adds and removes, from Git."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from monotrunk.git.diff import changed_by_merge
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.git.patches import MAX_FILES, FilePatch, patches
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff, read_patch

# Bounds the matcher's memory. The files with the most lines, mostly generated ones, are left out.
MAX_CHANGED_LINES = 100_000
_MAX_PARENTS = 8


class CommitDiff(NamedTuple):
    files: list[FileDiff]
    blobs: dict[str, str]  # By path.

    @property
    def line_count(self) -> int:
        return sum(len(b.added) + len(b.removed) for file in self.files for b in file.blocks)


async def diff_of(workspace: Workspace, scope: str, commit: Commit) -> CommitDiff:
    """Of a merge, only the lines that none of its parents had, as in a resolved conflict."""
    first, *others = commit.parents or (EMPTY_TREE_ID,)
    only: list[bytes] = []
    if others:
        only = (await changed_by_merge(workspace, commit.oid))[:MAX_FILES]
        if not only or len(others) >= _MAX_PARENTS:
            return CommitDiff([], {})
    diff = await _diff(workspace, scope, first, commit.oid, only)
    for parent in others:
        other = await _diff(workspace, scope, parent, commit.oid, only)
        new = {f.path: {n for block in f.blocks for n in block.numbers} for f in other.files}
        diff.files[:] = (_narrowed(file, new.get(file.path, set())) for file in diff.files)
    return diff


async def _diff(
    workspace: Workspace, scope: str, old: str, new: str, only: Sequence[bytes]
) -> CommitDiff:
    changed = await patches(workspace, old, new, only)
    return await asyncio.to_thread(_parsed, scope, changed.files)


def _parsed(scope: str, files: Sequence[FilePatch]) -> CommitDiff:
    diff, room = CommitDiff([], {}), MAX_CHANGED_LINES
    for file in sorted(files, key=lambda each: each.additions + each.deletions):
        if file.text and (room := room - file.additions - file.deletions) >= 0:
            path, old_path = (
                paths.join(scope, spelled_path(p)) for p in (file.path, file.old_path)
            )
            diff.files.append(read_patch(path, old_path, file.text))
            diff.blobs[path] = file.blob
    diff.files.sort(key=lambda each: each.path)
    return diff


def _narrowed(file: FileDiff, numbers: set[int]) -> FileDiff:
    blocks, kept = [], dict(file.kept)
    for block in file.blocks:
        blocks.append(block._replace(added=[]))
        for number, key in zip(block.numbers, block.added, strict=True):
            if number in numbers:
                if blocks[-1].numbers.stop != number:
                    blocks.append(DiffBlock(block.old_start, [], number, []))
                blocks[-1].added.append(key)
            else:
                kept[number] = key
    return file._replace(blocks=blocks, kept=kept)
