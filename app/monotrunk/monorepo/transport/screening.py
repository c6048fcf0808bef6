"""Has git compare a long history in bulk, so that few of its commits need a close look."""

import asyncio
import re
from collections.abc import Sequence

from monotrunk.errors import Unavailable
from monotrunk.git import history
from monotrunk.git.invocation import CAN_LIMIT_MEMORY, git
from monotrunk.git.objects import TREE
from monotrunk.git.process import GitFailed
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk.tree_limits import ATTRIBUTES

# Each entry takes 100 bytes, so this is too few for a tree that expands past the limit.
_MAX_LISTING_BYTES = 32 * 1024 * 1024
# Git gathers all of a commit's changes before it lists any.
_MAX_MEMORY_BYTES = 256 * 1024 * 1024
_PLAIN_MODES = {b"000000", b"040000", b"100644", b"100755", b"160000"}
_SOUND_MODES = re.compile(rb"(?:[01]?[0-7]{5} [^\0]+\0.{20})*+", re.DOTALL)


async def doubtful(workspace: Workspace, path: str, commits: Sequence[str]) -> Sequence[str]:
    """Those that may break a limit on trees. If git cannot tell quickly, all of them."""
    if not CAN_LIMIT_MEMORY:
        return commits
    compare = git(
        "diff-tree",
        *("--stdin", "--root", "--diff-merges=first-parent", "--no-renames", "-r", "-t", "-z"),
    )._replace(max_memory=_MAX_MEMORY_BYTES)
    try:
        async with workspace.spawn(
            compare, "".join(f"{each}\n" for each in commits).encode()
        ) as child:
            listing = await child.read(_MAX_LISTING_BYTES)
            await child.finish()
    except (GitFailed, Unavailable):  # It ran out of memory or stack, or said too much.
        return commits
    if await _has_odd_modes(workspace):
        return commits
    found = await asyncio.to_thread(_doubtful_in, listing, path)
    return [each for each in commits if each in found]


def _doubtful_in(listing: bytes, path: str) -> set[str]:
    longest = min(paths.MAX_NAME_BYTES, paths.MAX_PATH_BYTES - len(path.encode()) - 1)
    deepest = paths.MAX_DEPTH - len(paths.names_of(path))
    found, commit, fields = set(), "", iter(listing.split(b"\0"))
    for field in fields:
        if not field.startswith(b":"):
            commit = field.decode()
            continue
        name = next(fields)
        is_special = field[8:14] not in _PLAIN_MODES or name.endswith(ATTRIBUTES)
        if is_special or len(name) > longest or name.count(b"/") >= deepest:
            found.add(commit)
    return found


async def _has_odd_modes(workspace: Workspace) -> bool:
    """Git tidies a mode as it reads it, so its listing would not show one."""
    trees = await history.own_ids(workspace, TREE)
    return not all(
        [_SOUND_MODES.fullmatch(each.data) async for each in workspace.read_objects(trees)]
    )
