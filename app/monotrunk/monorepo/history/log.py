"""The commits that changed a file or a directory, page by page.

A cursor is the depth of the directory whose history it is in, and the last commit shown. Each page
walks from the revision again, so a cursor gives no access, and holds while tips move or are made.
"""

from monotrunk.auth.caller import Caller
from monotrunk.git import history, walks
from monotrunk.git.reading import reading_workspace, want_graph
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import not_found
from monotrunk.monorepo.history import commits, revisions
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import trees
from monotrunk_models.history import CommitPage


async def read_log(
    monorepo: Monorepo,
    caller: Caller,
    path: str,
    rev: str = "",
    limit: int = 50,
    cursor: str | None = None,
) -> CommitPage:
    located = await revisions.locate(monorepo, caller, path, rev)
    depth, _, after = (cursor or "").partition("-")
    if after and rev in revisions.THE_TIP:
        scope = paths.lineage(located.path)[: int(depth) + 1][-1]
        located = await revisions.at_tip_of(monorepo, located, scope)
    return await log_of(located, limit, after)


async def log_of(located: Located, limit: int, after: str = "") -> CommitPage:
    async with reading_workspace(located.repository, located.commit) as workspace:
        walk = await _walk(workspace, located, limit + 1, after or None)
    if not (walk.commits or walk.is_late):
        if not after:
            await located.entry()
        elif not walk.has_begun:
            raise not_found("the cursor is not in this log")
    items, is_cut = await commits.show(located, walk.commits[:limit])
    has_more = items and (walk.is_late or len(items) < len(walk.commits))
    following = f"{len(paths.names_of(located.scope))}-{items[-1]['id']}" if has_more else None
    return {"items": items, "next_cursor": following, "truncated": is_cut or walk.is_late}


async def latest(located: Located, count: int) -> CommitPage:
    """Of a path that exists, and with no cursor. A single commit often needs no git process."""
    want_graph(located.repository)  # Who sees the last change is a click from the log or the blame.
    if count == 1 and located.caller.may_read(located.path):
        path, oid = await located.stored(located.path), located.commit
        if found := await history.nearby_change(located.repository, oid, path) if path else oid:
            items, is_cut = await commits.show(located, [found])
            return {"items": items, "next_cursor": None, "truncated": is_cut}
    return await log_of(located, count) | {"next_cursor": None}


async def _walk(
    workspace: Workspace, located: Located, count: int, after: str | None
) -> walks.Walk:
    pathspecs = await located.pathspecs()
    if located.caller.may_read(located.path) and await _is_file(workspace, located, pathspecs):
        may_follow = await located.readable()
        (path,) = pathspecs
        return await walks.file_changes(workspace, located.commit, path, may_follow, count, after)
    return await walks.changes(workspace, [located.commit], pathspecs, count, after)


async def _is_file(workspace: Workspace, located: Located, pathspecs: list[bytes]) -> bool:
    """Or was one, just before it was deleted."""
    entry, repository = await located.find(), located.repository
    if entry is None:
        for deletion in (await walks.changes(workspace, [located.commit], pathspecs, 1)).commits:
            for parent in (await repository.commit(deletion)).parents[:1]:
                before = await repository.tree_of(parent)
                entry = await trees.find(repository, before, located.inside)
    return entry is not None and not entry.is_directory
