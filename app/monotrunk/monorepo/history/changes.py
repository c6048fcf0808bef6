"""What one commit changed within a path, and what lies between two revisions."""

import asyncio

from monotrunk.auth.caller import Caller
from monotrunk.errors import Unavailable
from monotrunk.git import history, walks
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.patches import FilePatch, Patches, patches
from monotrunk.git.reading import reading_workspace
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import not_found
from monotrunk.monorepo.history import commits, revisions
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk_models.history import CommitDetail, Comparison, FileChangeStatus, PatchedFile

MAX_COMPARED_COMMITS = 1000

_NEAR = 64  # So many commits are read in process sooner than git starts.
_STATUSES: dict[str, FileChangeStatus] = {
    "A": "added",
    "D": "deleted",
    "M": "modified",
    "R": "renamed",
    "T": "modified",
}


async def changes_of(
    monorepo: Monorepo, caller: Caller, path: str, rev: str
) -> tuple[Located, str, Patches]:
    """A merge is compared with its first parent."""
    located = await revisions.locate(monorepo, caller, path, rev)
    oid = await _commit_to_show(located)
    return located, oid, await _changed_by(located, oid)


async def read_commit(monorepo: Monorepo, caller: Caller, path: str, rev: str = "") -> CommitDetail:
    located = await revisions.locate(monorepo, caller, path, rev)
    oid = await _commit_to_show(located)
    changed, shown = await asyncio.gather(_changed_by(located, oid), commits.show(located, [oid]))
    return _detail(located, shown, changed)


async def detail_of(located: Located, oid: str, changed: Patches) -> CommitDetail:
    return _detail(located, await commits.show(located, [oid]), changed)


async def compare(
    monorepo: Monorepo, caller: Caller, path: str, base: str, head: str = ""
) -> Comparison:
    old = await revisions.locate(monorepo, caller, path, base)
    new = await revisions.locate(monorepo, caller, path, head)
    # A deeper directory's tip has nothing in common with the other revision.
    if head in revisions.THE_TIP and base in revisions.THE_TIP:
        old = new
    elif head in revisions.THE_TIP:
        new = await revisions.at_tip_of(monorepo, new, old.scope)
    elif base in revisions.THE_TIP:
        old = await revisions.at_tip_of(monorepo, old, new.scope)
    if old.scope != new.scope or old.repository.id != new.repository.id:
        raise not_found("base and head are in the histories of different directories")
    pathspecs, between = await new.pathspecs(), [new.commit, f"^{old.commit}"]
    async with reading_workspace(new.repository, old.commit, new.commit) as workspace:
        fork = await _merge_base(workspace, old, new)
        changed = await patches(workspace, fork, new.commit, pathspecs)
        walk = await walks.changes(workspace, between, pathspecs, MAX_COMPARED_COMMITS + 1)
    is_cut = changed.is_cut or walk.is_late or len(walk.commits) > MAX_COMPARED_COMMITS
    if not (changed.files or walk.commits or is_cut or await old.find()):
        await new.entry()
    shown = await commits.show(new, walk.commits[:MAX_COMPARED_COMMITS])
    files = [patched_file(new.scope, each) for each in changed.files]
    return {"commits": shown.commits, "files": files, "truncated": is_cut or shown.is_cut}


def _detail(located: Located, shown: commits.Shown, changed: Patches) -> CommitDetail:
    (commit,), is_cut = shown
    files = [patched_file(located.scope, each) for each in changed.files]
    return {"commit": commit, "files": files, "truncated": is_cut or changed.is_cut}


async def _changed_by(located: Located, oid: str) -> Patches:
    parents, pathspecs = (await located.repository.commit(oid)).parents, await located.pathspecs()
    async with reading_workspace(located.repository, oid) as workspace:
        changed = await patches(workspace, parents[0] if parents else EMPTY_TREE_ID, oid, pathspecs)
    if not (changed.files or changed.is_cut):
        await located.entry()
    return changed


async def _commit_to_show(located: Located) -> str:
    """A tip above the caller's scopes may be a commit to something else, so another stands in."""
    if located.is_whole:
        return located.commit
    async with reading_workspace(located.repository, located.commit) as workspace:
        walk = await walks.changes(workspace, [located.commit], await located.pathspecs(), 1)
    if walk.commits:
        return walk.commits[0]
    raise Unavailable("git took too long") if walk.is_late else revisions.unknown_path(located.path)


async def _merge_base(workspace: Workspace, old: Located, new: Located) -> str:
    if await history.first_parent_line(new.repository, old.commit, new.commit, _NEAR) is not None:
        return old.commit
    if fork := await history.merge_base(workspace, old.commit, new.commit):
        return fork
    raise not_found("base and head have no commit in common")


def patched_file(scope: str, file: FilePatch) -> PatchedFile:
    is_moved = file.old_path != file.path
    return {
        "path": paths.join(scope, spelled_path(file.path)),
        "old_path": paths.join(scope, spelled_path(file.old_path)) if is_moved else None,
        "status": _STATUSES[file.status],
        "additions": file.additions,
        "deletions": file.deletions,
        "patch": None if file.text is None else file.text.decode(errors="replace"),
    }
