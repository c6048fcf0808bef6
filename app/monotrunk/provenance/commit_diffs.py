"""The lines that a commit itself adds and removes, from Git."""

import asyncio
from collections.abc import Container, Mapping, Sequence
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
from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff, read_patch
from monotrunk.provenance.matching.realigning import may_be_misaligned

# Bounds the matcher's memory. The files with the most lines, mostly generated ones, are left out.
MAX_CHANGED_LINES = 100_000
_MAX_PARENTS = 8
_MAX_WHOLE_BYTES = 4 * 1024 * 1024


class CommitDiff(NamedTuple):
    files: list[FileDiff]
    blobs: dict[str, str]  # By path.
    commit: Commit | None = None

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
    return diff._replace(commit=commit)


async def read_whole(
    repository: Repository, diff: CommitDiff, wanted: Container[str]
) -> list[FileDiff]:
    """The files, with their whole text where it is needed or a name is wanted, as far as it fits.

    Those that may be misaligned go first, since moves must not depend on which edits are known.
    """
    texts, room = {}, _MAX_WHOLE_BYTES
    growing = [file for file in diff.files if any(block.added for block in file.blocks)]
    named = [file for file in growing if file.path in wanted or file.old_path in wanted]
    for path in {file.path: None for file in (*filter(may_be_misaligned, growing), *named)}:
        if room > 0:
            with suppress(TooLarge):
                texts[path] = await repository.small_blob(diff.blobs[path]) or b""
                room -= len(texts[path])
    return await asyncio.to_thread(_with_texts, diff.files, texts) if texts else diff.files


def _with_texts(files: Sequence[FileDiff], texts: Mapping[str, bytes]) -> list[FileDiff]:
    return [
        file.with_text(text.decode(errors="replace")) if (text := texts.get(file.path)) else file
        for file in files
    ]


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
    return file._replace(blocks=blocks, kept=kept, is_of_merge=True)
