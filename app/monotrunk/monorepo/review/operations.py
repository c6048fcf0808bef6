"""The change-list routes of the Review form."""

from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git import diff
from monotrunk.git.diff import FileChange
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.handlers.envelope import page_window, read_json, success, without_nul
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.merge import merge
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import (
    ChangedFile,
    ChangeListDetail,
    ChangeListStatus,
    ChangeListSummary,
    FileDiff,
    GetChangeListDiffsRequest,
    GetChangeListDiffsResult,
    ListChangeListsRequest,
    ListChangeListsResult,
    MergeChangeListRequest,
)

_STATUSES = {"open": ["Open"], "closed": ["Closed", "Merged"], "all": ["Open", "Closed", "Merged"]}
_MAX_PAGE_BYTES = 64 * 1024 * 1024


async def list_change_lists(monorepo: Monorepo, request: ApiRequest) -> Response:
    monorepo.access.reader(caller_of(request))
    body: ListChangeListsRequest = await read_json(request)
    wanted, pagination = body["additional"], body["pagination"]
    rows = await monorepo.database.fetch(
        "monorepo/change_list_list",
        _STATUSES[wanted["status"]],
        without_nul("author", wanted.get("author") or "") or None,
        wanted["asc"],
        *page_window(pagination["page"], pagination["per_page"]),
    )
    items = [_summary(ChangeList(*row[1:])) for row in rows if row["id"]]
    return success(ListChangeListsResult(total=rows[0]["total"], items=items))


async def get_change_list(monorepo: Monorepo, request: ApiRequest) -> Response:
    monorepo.access.reader(caller_of(request))
    found = await _load(monorepo, request)
    return success(
        ChangeListDetail(**_summary(found), path=found.path, base=found.base, head=found.head)
    )


async def list_changed_files(monorepo: Monorepo, request: ApiRequest) -> Response:
    monorepo.access.reader(caller_of(request))
    found = await _load(monorepo, request)
    async with monorepo.repository.workspace() as workspace:
        return success([_changed_file(each) for each in await _changes(workspace, found)])


async def get_change_list_diffs(monorepo: Monorepo, request: ApiRequest) -> Response:
    monorepo.access.reader(caller_of(request))
    body: GetChangeListDiffsRequest = await read_json(request)
    found = await _load(monorepo, request)
    limit, offset = page_window(body["pagination"]["page"], body["pagination"]["per_page"])
    items, size = [], 0
    async with monorepo.repository.workspace() as workspace:
        changes = await _changes(workspace, found)
        for change in changes[offset : offset + limit]:
            patch = await diff.patch(workspace, found.old_side, found.head, change)
            if (size := size + len(patch)) > _MAX_PAGE_BYTES:
                raise bad_request("this page of diffs is over 64 MiB; ask for fewer per page")
            items.append(
                FileDiff(path=spelled_path(change.path), data=patch.decode(errors="replace"))
            )
    return success(GetChangeListDiffsResult(page={"total": len(changes), "items": items}))


async def merge_change_list(monorepo: Monorepo, request: ApiRequest) -> Response:
    monorepo.access.reader(caller_of(request))
    body: MergeChangeListRequest = await read_json(request, optional=True)
    caller = monorepo.access.writer(caller_of(request))
    await merge(monorepo, caller, await _load(monorepo, request), body.get("expected_head"))
    return success(None)


async def close_change_list(monorepo: Monorepo, request: ApiRequest) -> Response:
    return await _change_status(monorepo, request, "Open", "Closed")


async def reopen_change_list(monorepo: Monorepo, request: ApiRequest) -> Response:
    return await _change_status(monorepo, request, "Closed", "Open")


async def _change_status(
    monorepo: Monorepo, request: ApiRequest, old: ChangeListStatus, new: ChangeListStatus
) -> Response:
    caller = monorepo.access.writer(caller_of(request))
    link = (await _load(monorepo, request)).link

    async def apply(batch: WriteBatch) -> None:
        current = await change_lists.load(batch.transaction, link)
        async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
            await current.require_coverage(workspace, caller)
        current.require_status(old)
        await change_lists.set_status(batch, current, new)

    await monorepo.write(apply, alone=True)
    return success(None)


async def _load(monorepo: Monorepo, request: ApiRequest) -> ChangeList:
    return await change_lists.load(monorepo.database, without_nul("link", request.segment("link")))


async def _changes(workspace: Workspace, found: ChangeList) -> list[FileChange]:
    return await diff.changed_files(workspace, found.old_side, found.head, find_renames=True)


def _summary(found: ChangeList) -> ChangeListSummary:
    return {
        "id": found.id,
        "link": found.link,
        "title": found.title,
        "status": found.status,
        "author": found.owner,
        "open_timestamp": int(found.opened_at.timestamp()),
        "merge_timestamp": int(found.merged_at.timestamp()) if found.merged_at else None,
        "updated_at": int(found.updated_at.timestamp()),
    }


def _changed_file(change: FileChange) -> ChangedFile:
    path, entry = spelled_path(change.path), change.new or change.old
    assert entry
    if change.old_path != change.path:
        old_path = spelled_path(change.old_path)
        return {"path": path, "sha": entry.oid, "action": "renamed", "old_path": old_path}
    if change.old and change.new:
        return {"path": path, "sha": entry.oid, "action": "modified"}
    return {"path": path, "sha": entry.oid, "action": "new" if change.new else "deleted"}
