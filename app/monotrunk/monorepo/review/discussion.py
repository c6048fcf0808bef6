"""Commenting on a change list, and approving it."""

from monotrunk.auth.caller import Caller
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, conflict, not_found, quoted
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.forks import Fork
from monotrunk.monorepo.review.loading import examining, load_readable
from monotrunk.monorepo.review.showing import shown_changes
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import Forbidden
from monotrunk.web.scalars import format_time
from monotrunk_models.review import ApprovalGiven, Comment, CommentPage, CommentRequest

MAX_COMMENTS = 5000


async def approve(monorepo: Monorepo, caller: Caller, link: str, head: str) -> ApprovalGiven:
    approver = monorepo.access.writer(caller)
    async with examining(monorepo, caller, link) as (workspace, fork):
        if approver.is_delegated:
            raise Forbidden("a token that its holder issued cannot approve; use one from an admin")
        await fork.change_list.require_coverage(workspace, approver)
        fork.change_list.require_head(head)
        shown = await _shown_files(monorepo, workspace, fork)
    files = [paths.join(fork.change_list.path, each) for each in shown]

    async def apply(batch: WriteBatch) -> ApprovalGiven:
        current = await change_lists.load(batch.transaction, link)
        if approver.name in await change_lists.writers_of(batch.transaction, current):
            raise Forbidden(f"{approver.name} wrote to this branch; ask someone else to approve it")
        current.require_status("Open")
        current.require_head(head)
        time = await batch.transaction.fetch_value(
            "monorepo/approval_store", current.id, approver.name, approver.paths, files
        )
        await change_lists.announce(batch, "cl.approved", current, approver.name)
        return {"owner": approver.name, "head": current.head, "time": format_time(time)}

    # Alone, since a batch records who wrote to a branch only at its end.
    return await monorepo.write(apply, alone=True)


async def add_comment(
    monorepo: Monorepo, caller: Caller, link: str, body: CommentRequest
) -> Comment:
    owner, path, line = monorepo.access.writer(caller).name, body.get("path"), body.get("line")
    if line is not None and path is None:
        raise bad_request("line needs path, the file that it counts in")
    async with examining(monorepo, caller, link) as (workspace, fork):
        read = fork.change_list
        read.require_head(body.get("head"))
        if path is not None and path not in await _shown_files(monorepo, workspace, fork):
            raise not_found(
                f"change list {link} does not change {quoted(path)}; "
                f"name one of its files, from {quoted(read.path)}"
            )

    async def apply(batch: WriteBatch) -> Comment:
        row = await batch.transaction.fetch_one(
            "monorepo/comment_insert",
            *(read.id, owner, body["body"], read.head, path, line and int(line), MAX_COMMENTS),
        )
        if row is None:
            raise conflict(f"a change list takes {MAX_COMMENTS} comments; go on in a new one")
        await change_lists.announce(batch, "cl.commented", read, owner, row["id"])
        return _shown(row)

    return await monorepo.write(apply)


async def list_comments(
    monorepo: Monorepo, caller: Caller, link: str, page: PageRequest
) -> CommentPage:
    found = await load_readable(monorepo, caller, link)
    rows, next_cursor = page.cut(
        await monorepo.database.fetch(
            "monorepo/comment_list", found.id, page.after, page.rows_to_fetch
        )
    )
    return {"items": [_shown(row) for row in rows], "next_cursor": next_cursor}


async def _shown_files(monorepo: Monorepo, workspace: Workspace, fork: Fork) -> set[str]:
    changes = [each.change for each in await shown_changes(monorepo, workspace, fork)]
    return {spelled_path(name) for each in changes for name in (each.old_path, each.path)}


def _shown(row: Row) -> Comment:
    return {
        "id": row["id"],
        "owner": row["owner"],
        "body": row["body"],
        "head": row["head"],
        "path": row["path"],
        "line": row["line"],
        "time": format_time(row["created_at"]),
    }
