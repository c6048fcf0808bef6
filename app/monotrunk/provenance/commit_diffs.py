"""The lines that a commit itself adds and removes, from Git."""

import asyncio
from collections.abc import Container, Sequence
from contextlib import suppress
from typing import NamedTuple

from monotrunk.git.diff import changed_by_merge
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.git.pack_reader import TooLarge
from monotrunk.git.patches import MAX_FILES, FilePatch, patches
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.provenance.commit_authors import addresses_of
from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff, read_patch
from monotrunk.transcripts.added_lines import split_lines
from monotrunk.transcripts.line_keys import line_key

# Bounds the matcher's memory. The files with the most lines, mostly generated ones, are left out.
MAX_CHANGED_LINES = 100_000
_MAX_PARENTS = 8
_MAX_WHOLE_BYTES = 4 * 1024 * 1024


class CommitDiff(NamedTuple):
    files: list[FileDiff]
    blobs: dict[str, str]  # By path.
    addresses: frozenset[str] = frozenset()  # Of its authors.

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
    return diff._replace(addresses=addresses_of(commit))


async def read_whole(
    repository: Repository, diff: CommitDiff, wanted: Container[str]
) -> list[FileDiff]:
    """The files, of which those with a wanted name get their whole text, as far as that fits."""
    files, room = [], _MAX_WHOLE_BYTES
    for file in diff.files:
        content = b""
        if room > 0 and (file.path in wanted or file.old_path in wanted):
            with suppress(TooLarge):
                content = await repository.small_blob(diff.blobs[file.path]) or b""
        room -= len(content)
        files.append(
            file._replace(whole=await asyncio.to_thread(_keys, content)) if content else file
        )
    return files


def _keys(content: bytes) -> list[str]:
    return [line_key(line) for line in split_lines(content.decode(errors="replace"))]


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
