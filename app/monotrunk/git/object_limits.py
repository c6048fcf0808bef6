"""How large a pushed commit, tag or tree may be. Unlike a file, each is read into memory whole."""

import re

from monotrunk.git.invocation import git
from monotrunk.git.objects import COMMIT, TAG, TREE, TYPE_NAMES, TYPE_NUMBERS
from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import ObjectInfo, Workspace

_MIB = 1024 * 1024
MAX_BYTES = {COMMIT: 8 * _MIB, TAG: 8 * _MIB, TREE: 16 * _MIB}
# A landing holds many commits at once, so the large ones are also counted together.
MAX_LARGE_MESSAGES_BYTES = 64 * _MIB

_LARGE = re.compile(rb"^(commit|tag|tree) ([0-9]{6,}) ([0-9a-f]{40})$", re.MULTILINE)


class ObjectTooLarge(Exception):
    """The message is for the client."""


async def check_sizes(repository: Repository, workspace: Workspace) -> None:
    """Judges what was written to the workspace by its objects' headers, reading no content."""
    large = await _large_objects(workspace)
    # What is stored already stays usable, even as the base that completes a thin pack.
    if _fault(large) and (fault := _fault(await _not_yet_stored(repository, large))):
        raise ObjectTooLarge(fault)


async def _not_yet_stored(repository: Repository, objects: list[ObjectInfo]) -> list[ObjectInfo]:
    try:
        snapshot = await repository.snapshot("/")
    except RepositoryRemoved:  # Or this push was to create it.
        return objects
    async with repository.workspace(snapshot.head) as stored:
        known = await stored.describe([each.oid for each in objects])
    return [each for each, found in zip(objects, known, strict=True) if not found]


async def _large_objects(workspace: Workspace) -> list[ObjectInfo]:
    """The commits and tags of 100,000 bytes or more, and the trees that are past their limit."""
    fields = "--batch-check=%(objecttype) %(objectsize) %(objectname)"
    listing = git("cat-file", "--buffer", fields, "--batch-all-objects", "--unordered")
    alone = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": ""}
    large, unfinished = [], b""
    async with workspace.spawn(listing, environment=alone) as child:
        async for chunk in child.chunks():
            lines, _, unfinished = (unfinished + chunk).rpartition(b"\n")
            for kind, size, oid in _LARGE.findall(lines):
                if kind != b"tree" or int(size) > MAX_BYTES[TREE]:
                    large.append(ObjectInfo(oid.decode(), TYPE_NUMBERS[kind.decode()], int(size)))
        await child.finish()
    return large


def _fault(large: list[ObjectInfo]) -> str | None:
    for oid, kind, size in large:
        if size > MAX_BYTES[kind]:
            limit = f"{MAX_BYTES[kind] // _MIB} MiB"
            return f"{TYPE_NAMES[kind]} {oid} has {size} bytes, and the limit is {limit}"
    if sum(each.size for each in large) > MAX_LARGE_MESSAGES_BYTES:
        return (
            "commits and tags of 100 KB or more come to over "
            f"{MAX_LARGE_MESSAGES_BYTES // _MIB} MiB; push this history in parts"
        )
    return None
