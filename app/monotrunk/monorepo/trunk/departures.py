"""What became of a directory that is gone, and the pushes that would bring it back unawares."""

from monotrunk.auth.caller import Caller
from monotrunk.git import history
from monotrunk.git.repository import ObjectReader, Repository
from monotrunk.git.tree import Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, quoted
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.moves import find_new_directory
from monotrunk.web.errors import ApiError

RESTORE_OPTION = "restore"


async def stale_clone(repository: Repository, caller: Caller, path: str) -> ApiError:
    return conflict(
        f"MONO_PATH_GONE: {await explain(repository, caller, path)}. "
        f"To bring this history back here, push with -o {RESTORE_OPTION}"
    )


async def explain(repository: Repository, caller: Caller, path: str) -> str:
    """Read from the root's history, so it is known however and whenever the directory went."""
    root = await tips.committed_root(repository.resources.database)
    async with repository.workspace() as workspace:
        return f"{quoted(path)} was {await _fate(repository, workspace, caller, root, path)}"


async def _fate(
    reader: ObjectReader, workspace: Workspace, caller: Caller, root: str, path: str
) -> str:
    oid = await history.last_change(workspace, root, path[1:])
    if oid is None or not (commit := await reader.commit(oid)).parents:
        return "deleted"
    before, after = await reader.tree_of(commit.parents[0]), await reader.tree(commit.tree)
    destination = await _destination(reader, before, after, path)
    if caller.is_confined and not (destination and caller.may_read(destination)):
        return "deleted"  # The commit's message may name where it went.
    fate = f"moved to {quoted(destination)}" if destination else "deleted"
    return f"{fate} by the commit {quoted(commit.description.subject)}"


async def _destination(reader: ObjectReader, before: Tree, after: Tree, path: str) -> str | None:
    """Where the directory, or one above it, turned up with the same content."""
    descent = await trees.descend(reader, before, path)
    if not descent.is_complete:
        return None
    sources = dict(zip((tree.oid for tree in descent.trees), paths.lineage(path), strict=True))
    found = await find_new_directory(reader, before, after, sources)
    return found[0] + paths.relative(path, sources[found[1]]).rstrip("/") if found else None
