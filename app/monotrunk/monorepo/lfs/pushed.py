"""Finds the pointers that a push writes and moves, and links them before it lands."""

import asyncio
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.invocation import CAN_LIMIT_MEMORY, git
from monotrunk.git.objects import BLOB
from monotrunk.git.process import GitFailed, OutputTooLarge
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.lfs.links import LinkChange, MovedPath, WrittenPointer
from monotrunk.monorepo.lfs.pointers import POINTER_SIZES, parse_pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import moves

_COMMITS_AT_ONCE = 200
_MAX_MEMORY_BYTES = 512 * 1024 * 1024
# With `-c`, a merge lists only what no parent has, so it never vouches for another's pointer.
_COMPARE = git(
    "diff-tree", "--stdin", "--root", "-c", "--no-renames", "-r", "-t", "-z", "--no-abbrev"
)._replace(max_memory=_MAX_MEMORY_BYTES if CAN_LIMIT_MEMORY else None)
# A commit's id, or a change: its modes and its ids, each ending with the new one, and its path.
_RECORD = re.compile(
    rb"[0-9a-f]{40}\0|:+(\d{6}) (?:\d{6} )*(\d{6}) (\w{40}) (?:\w{40} )*(\w{40}) \w+\0([^\0]*)\0"
)
_FILE, _DIRECTORY, _ABSENT = b"100", b"040000", b"000000"
_TOO_MANY_FILES = "Some commits change too many files to be searched for LFS pointers"


class _NewFile(NamedTuple):
    path: bytes
    blob: str


@dataclass
class _CommitChanges:
    oid: str
    files: list[_NewFile] = field(default_factory=list)
    deleted_files: dict[str, list[bytes]] = field(default_factory=dict)  # By blob.
    deleted_directories: set[bytes] = field(default_factory=set)
    has_new_directory: bool = False


async def link_pointers(
    monorepo: Monorepo, push: Push, incoming: Incoming, repository: Repository | None
) -> None:
    """`repository` is None for an ImportRepo that the push creates.

    If the push is then refused, its links stay. They grant nothing that the pusher could not.
    """
    heads = [new for _, _, new in push.pending if new]
    # A pointer that was not sent is in this directory's history, and so has been recorded.
    if not heads or not (
        await _brings_a_pointer(incoming) or await links.any_within(monorepo.database, push.path)
    ):
        return
    workspace = incoming.workspace
    is_directory = repository is monorepo.repository
    scope = push.path if is_directory else paths.ROOT
    known = (await repository.snapshot(scope)).ids.values() if repository else ()
    if repository:
        await repository.catch_up()  # Those refs may be newer than what the workspace was lent.
    commits = await history.all_oldest_first(workspace, known, heads)
    for start in range(0, len(commits), _COMMITS_AT_ONCE):
        asked = "".join(f"{each}\n" for each in commits[start : start + _COMMITS_AT_ONCE])
        try:
            listing = await workspace.run(_COMPARE, asked.encode())
        except (GitFailed, OutputTooLarge):
            if _TOO_MANY_FILES not in push.notes:
                push.notes.append(_TOO_MANY_FILES)
            continue
        changes = await asyncio.to_thread(_parse, listing)
        blobs = list({file.blob for commit in changes for file in commit.files})
        oids = await _pointers_among(incoming, blobs)
        found: list[LinkChange] = []
        for commit in changes:
            if is_directory and commit.deleted_directories and commit.has_new_directory:
                await links.apply_changes(monorepo.database, found)
                found = await _moved_directories(monorepo, push, incoming, commit)
            found += _link_changes(push, commit, oids)
        await links.apply_changes(monorepo.database, found)


async def _moved_directories(
    monorepo: Monorepo, push: Push, incoming: Incoming, changes: _CommitChanges
) -> list[LinkChange]:
    """The links of a directory's past go exactly where its history does."""
    gone = posixpath.commonpath(list(changes.deleted_directories))
    if not await links.any_within(monorepo.database, _in_full(push, gone)):
        return []
    commit = await incoming.commit(changes.oid)
    old = (await incoming.tree_of(commit.parents[0])).oid
    moved = await moves.between(incoming, incoming.workspace, old, commit.tree, push.path)
    return [MovedPath(*each) for each in moved]


async def _brings_a_pointer(incoming: Incoming) -> bool:
    if incoming.objects:
        blobs = (each for each in incoming.objects.values() if each.kind == BLOB)
        return any(parse_pointer(each.data) for each in blobs)
    if not incoming.is_packed:
        return False
    small = await history.own_ids(incoming.workspace, BLOB, POINTER_SIZES)
    return bool(await _read_pointers(incoming.workspace, small))


async def _pointers_among(incoming: Incoming, blobs: Sequence[str]) -> dict[str, str]:
    """The LFS ids, by blob."""
    held = (incoming.objects[each] for each in blobs if each in incoming.objects)
    found = {each.oid: pointer.oid for each in held if (pointer := parse_pointer(each.data))}
    if others := [each for each in blobs if each not in incoming.objects]:
        described = await incoming.workspace.describe(others)
        small = [each.oid for each in described if each and each.size in POINTER_SIZES]
        found |= await _read_pointers(incoming.workspace, small)
    return found


async def _read_pointers(workspace: Workspace, blobs: Sequence[str]) -> dict[str, str]:
    if not blobs:
        return {}
    stored = workspace.read_objects(blobs)
    return {each.oid: found.oid async for each in stored if (found := parse_pointer(each.data))}


def _parse(listing: bytes) -> list[_CommitChanges]:
    commits: list[_CommitChanges] = []
    for record in _RECORD.finditer(listing):
        old_mode, new_mode, old_id, new_id, path = record.groups()
        if path is None:
            commits.append(_CommitChanges(record[0][:-1].decode()))
        elif new_mode.startswith(_FILE) and new_id != old_id:
            commits[-1].files.append(_NewFile(path, new_id.decode()))
        elif new_mode == _ABSENT and old_mode == _DIRECTORY:
            commits[-1].deleted_directories.add(path)
        elif new_mode == _DIRECTORY and old_mode != _DIRECTORY:
            commits[-1].has_new_directory = True
        elif new_mode == _ABSENT:
            commits[-1].deleted_files.setdefault(old_id.decode(), []).append(path)
    return commits


def _link_changes(push: Push, commit: _CommitChanges, oids: dict[str, str]) -> Iterator[LinkChange]:
    """A renamed pointer brings the links that it had, and gains none from who renames it."""
    pointers = []
    for path, blob in commit.files:
        if blob not in oids or len(_in_full(push, path).encode()) > paths.MAX_PATH_BYTES:
            continue
        if sources := commit.deleted_files.get(blob):
            # Equal files pair up in order, and the last stands for any further copies.
            source = sources.pop(0) if len(sources) > 1 else sources[0]
            yield MovedPath(_in_full(push, source), _in_full(push, path))
        else:
            pointers.append(WrittenPointer(push.caller, _in_full(push, path), oids[blob]))
    yield from pointers


def _in_full(push: Push, path: bytes) -> str:
    return paths.join(push.path, spelled_path(path))
