"""Posting and listing statuses."""

from contextlib import suppress

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, not_found, quoted
from monotrunk.monorepo.history import revisions
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.statuses.records import shown
from monotrunk.monorepo.trunk import tips
from monotrunk.web.errors import ApiError
from monotrunk.web.paging import PageRequest
from monotrunk_models.statuses import CommitStatus, CommitStatusPage, StatusRequest

MAX_CONTEXTS = 1000


async def post_status(monorepo: Monorepo, caller: Caller, body: StatusRequest) -> CommitStatus:
    writer = monorepo.access.writer(caller)
    path, commit = paths.from_root(body["path"]), body["commit"].lower()
    writer.require(path)
    await _require_commit(monorepo, caller, path, commit)
    row = await monorepo.database.fetch_one(
        "monorepo/status_store",
        *(path, commit, body["context"], writer.name),
        *(body["state"], body.get("url"), body.get("description"), MAX_CONTEXTS),
    )
    if row is None:
        raise conflict(f"an owner may report {MAX_CONTEXTS} contexts on a commit; reuse one")
    return shown(row)


async def list_statuses(
    monorepo: Monorepo, caller: Caller, path: str, commit: str, page: PageRequest
) -> CommitStatusPage:
    reader, path = revisions.admit(monorepo, caller, path), paths.from_root(path)
    if not reader.may_read(path):
        raise revisions.unknown_path(path)
    rows, next_cursor = page.cut(
        await monorepo.database.fetch(
            "monorepo/status_list_latest", path, commit.lower(), page.after, page.rows_to_fetch
        )
    )
    return {"items": [shown(row) for row in rows], "next_cursor": next_cursor}


async def _require_commit(monorepo: Monorepo, caller: Caller, path: str, commit: str) -> None:
    """A run may outlast its branch, so any stored commit will do for one who may read them all.

    For a confined one, so will any that the feed has told of.
    """
    sees_all = not revisions.admit(monorepo, caller, path).is_confined
    has_clones = sees_all and await tips.committed(monorepo.database, path)
    if has_clones and await monorepo.repository.has_commit(commit):
        return
    with suppress(ApiError):
        # A status for a commit of a directory above would count for nothing.
        if (await revisions.locate(monorepo, caller, path, commit)).scope == path:
            return
    if not await monorepo.database.fetch_one("monorepo/landing_find_branch_head", path, commit):
        raise not_found(
            f"{quoted(path)} has no commit {commit}; give the path that it was cloned from"
        )
