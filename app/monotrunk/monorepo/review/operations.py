"""Listing, reading, merging, closing and reopening the change lists of the Review form."""

from monotrunk.auth.caller import Caller
from monotrunk.git import diff
from monotrunk.git.diff import FileChange
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.inputs import page_window, well_encoded, without_nul
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.merge import merge
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk_models.monorepo import (
    ChangedFile,
    ChangeListDetail,
    ChangeListFilter,
    ChangeListStatus,
    ChangeListSummary,
    FileDiff,
    FileDiffPage,
    ListChangeListsResult,
)

_STATUSES = {"open": ["Open"], "closed": ["Closed", "Merged"], "all": ["Open", "Closed", "Merged"]}
_MAX_PAGE_BYTES = 64 * 1024 * 1024


async def list_change_lists(
    monorepo: Monorepo, caller: Caller, wanted: ChangeListFilter, page: int, per_page: int
) -> ListChangeListsResult:
    reader = monorepo.access.reader(caller)
    rows = await monorepo.database.fetch(
        "monorepo/change_list_list",
        _STATUSES[wanted["status"]],
        without_nul("author", wanted.get("author") or "") or None,
        wanted["asc"],
        *page_window(page, per_page),
        [paths.join(each, "") for each in reader.read],
    )
    items = [_summary(ChangeList(*row[1:])) for row in rows if row["id"]]
    return {"total": rows[0]["total"], "items": items}


async def get_change_list(monorepo: Monorepo, caller: Caller, link: str) -> ChangeListDetail:
    found = await _load(monorepo, caller, link)
    return ChangeListDetail(**_summary(found), path=found.path, base=found.base, head=found.head)


async def list_changed_files(monorepo: Monorepo, caller: Caller, link: str) -> list[ChangedFile]:
    found = await _load(monorepo, caller, link)
    async with monorepo.repository.workspace() as workspace:
        return [_changed_file(each) for each in await _changes(workspace, found)]


async def list_diffs(
    monorepo: Monorepo, caller: Caller, link: str, page: int, per_page: int
) -> FileDiffPage:
    found = await _load(monorepo, caller, link)
    limit, offset = page_window(page, per_page)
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
    return {"total": len(changes), "items": items}


async def merge_change_list(
    monorepo: Monorepo, caller: Caller, link: str, expected_head: str | None = None
) -> None:
    monorepo.access.reader(caller)
    writer = monorepo.access.writer(caller)
    await merge(monorepo, writer, await _load(monorepo, caller, link), expected_head)


async def close_change_list(monorepo: Monorepo, caller: Caller, link: str) -> None:
    await _change_status(monorepo, caller, link, "Open", "Closed")


async def reopen_change_list(monorepo: Monorepo, caller: Caller, link: str) -> None:
    await _change_status(monorepo, caller, link, "Closed", "Open")


async def _change_status(
    monorepo: Monorepo, caller: Caller, link: str, old: ChangeListStatus, new: ChangeListStatus
) -> None:
    writer = monorepo.access.writer(caller)
    await _load(monorepo, caller, link)  # An unknown link is refused without a turn in the queue.

    async def apply(batch: WriteBatch) -> None:
        current = await change_lists.load(batch.transaction, link)
        async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
            await current.require_coverage(workspace, writer)
        current.require_status(old)
        await change_lists.set_status(batch, current, new)

    await monorepo.write(apply, alone=True)


async def _load(monorepo: Monorepo, caller: Caller, link: str) -> ChangeList:
    reader = monorepo.access.reader(caller)
    without_nul("link", well_encoded("link", link))
    found = await change_lists.load(monorepo.database, link)
    if not reader.may_read(found.path):
        raise change_lists.unknown(link)
    return found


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
