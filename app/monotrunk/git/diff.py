"""Comparing and merging trees, by stock git."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from monotrunk.git.invocation import git
from monotrunk.git.objects import ZERO_ID
from monotrunk.git.tree import Entry
from monotrunk.git.workspace import Workspace

_PAIR_OR_ADDITION = re.compile(rb"(\w{40}) (\w{40})\n|:0+ (\d+) 0+ \w+ A\0([^\0]*)\0")
_MAX_PATCH_BYTES = 4 * 1024 * 1024


class FileChange(NamedTuple):
    path: bytes
    old_path: bytes  # The same, unless the file was renamed.
    old: Entry | None
    new: Entry | None


class MergeConflict(Exception):
    def __init__(self, paths: list[bytes]) -> None:
        self.paths = paths


async def changed_files(
    workspace: Workspace, old: str, new: str, *, find_renames: bool = False
) -> list[FileChange]:
    renames = "--find-renames" if find_renames else "--no-renames"
    output = await workspace.run(git("diff-tree", "-r", "-z", renames, operands=[old, new]))
    fields = iter(output.split(b"\0"))
    changes = []
    while summary := next(fields):
        old_mode, new_mode, old_id, new_id, status = summary[1:].decode().split()
        old_path = next(fields)
        path = next(fields) if status.startswith("R") else old_path
        changes.append(
            FileChange(path, old_path, _entry(old_mode, old_id), _entry(new_mode, new_id))
        )
    return changes


async def changed_by_merge(workspace: Workspace, commit: str) -> list[bytes]:
    """The files that differ from every parent's."""
    options = ("-r", "-z", "-c", "--name-only", "--no-commit-id")
    return (await workspace.run(git("diff-tree", *options, operands=[commit]))).split(b"\0")[:-1]


async def changed_by_commits(
    workspace: Workspace, commits: Iterable[str], within: Sequence[str] = ()
) -> set[bytes]:
    """The files in which any of the commits differs from every one of its parents."""
    options = ("--stdin", "--root", "-r", "-z", "-c", "--name-only", "--no-commit-id")
    compare = git("diff-tree", *options, "--no-renames", paths=within)
    output = await workspace.run(compare, "".join(f"{each}\n" for each in commits).encode())
    return set(output.split(b"\0")[:-1])


async def added_directories(
    workspace: Workspace, trees: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], list[str]]:
    """For each old and new tree, highest first. Those whose names are not UTF-8 are left out."""
    compare = git("diff-tree", "--stdin", "-r", "-t", "-z", "--no-renames", "--diff-filter=A")
    output = await workspace.run(compare, "".join(f"{a} {b}\n" for a, b in trees).encode())
    added: dict[tuple[str, str], list[str]] = {}
    found: list[str] = []
    for old, new, mode, path in _PAIR_OR_ADDITION.findall(output):
        if old:
            found = added[old.decode(), new.decode()] = []
        elif mode == b"040000":
            with suppress(UnicodeDecodeError):
                found.append(path.decode())
    return added


async def patch(workspace: Workspace, old: str, new: str, change: FileChange) -> bytes:
    """One file's `diff --git` text, cut short with a notice past a size limit."""
    paths = [os.fsdecode(each) for each in {change.old_path, change.path}]
    # A path also matches the files of a directory that took its place, or whose place it took.
    if change.old_path != change.path:
        only = ["--find-renames", "--diff-filter=R"]
    else:
        only = ["--diff-filter=" + ("D" if not change.new else "A" if not change.old else "MT")]
    text = bytearray()
    compare = git("diff-tree", "-p", *only, operands=[old, new], paths=paths)
    async with workspace.spawn(compare) as child:
        async for chunk in child.chunks():
            text += chunk
            if len(text) > _MAX_PATCH_BYTES:
                notice = b"\n[cut at %d bytes]\n" % _MAX_PATCH_BYTES
                return bytes(text[:_MAX_PATCH_BYTES]) + notice
        await child.finish()
    return bytes(text)


async def merge(workspace: Workspace, ours: str, theirs: str) -> str:
    """The tree of a three-way merge of two commits. Its new objects stay in the workspace."""
    options = ("--write-tree", "--allow-unrelated-histories", "--name-only", "-z")
    status, output = await workspace.attempt(git("merge-tree", *options, operands=[ours, theirs]))
    tree, *report = output.split(b"\0")
    if status:
        # Git also names where it would set one side aside: the path, "~" and that side's commit.
        aside = (f"~{ours}".encode(), f"~{theirs}".encode())
        paths = (path for path in _conflicting_paths(report) if not path.endswith(aside))
        raise MergeConflict(list(dict.fromkeys(paths)))
    return tree.decode()


def _conflicting_paths(report: list[bytes]) -> Iterator[bytes]:
    """From the messages: the list before them lacks conflicts between renamed directories."""
    fields = iter(report[report.index(b"") + 1 :])
    while (count := next(fields)).isdigit():
        *paths, kind, _ = islice(fields, int(count) + 2)
        if kind.startswith(b"CONFLICT"):
            yield from paths


def _entry(mode: str, oid: str) -> Entry | None:
    return None if oid == ZERO_ID else Entry(int(mode, 8), oid)
