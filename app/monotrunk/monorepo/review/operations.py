"""Listing, reading and merging change lists."""

from monotrunk.auth.caller import Caller
from monotrunk.git import diff
from monotrunk.git.diff import FileChange
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.inputs import page_window, without_nul
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.forks import Fork
from monotrunk.monorepo.review.loading import examining, load_readable
from monotrunk.monorepo.review.merge import merge
from monotrunk.monorepo.review.merge_result import guard_layout, work_out
from monotrunk.monorepo.review.rules import OnTheWay, Vouching, entries_touched
from monotrunk.monorepo.review.showing import shown_changes
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import (
    ChangedFile,
    ChangeListDetail,
    ChangeListFilter,
    ChangeListSummary,
    FileDiff,
    FileDiffPage,
    ListChangeListsResult,
    MergeStrategy,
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
    async with examining(monorepo, caller, link) as (workspace, fork):
        return await detail_of(monorepo, workspace, fork)


async def detail_of(monorepo: Monorepo, workspace: Workspace, fork: Fork) -> ChangeListDetail:
    found = fork.change_list
    changed, obstacles = await _rehearse(monorepo, workspace, fork)
    vouching = await Vouching.of(monorepo.database, found)
    is_open, protection, on_the_way = found.status == "Open", monorepo.protection, OnTheWay()
    if is_open and not (fork.tip or obstacles):  # It creates its path, and so keeps its commits.
        on_the_way = await OnTheWay.of(protection, workspace, found, None)
    entries = entries_touched(protection, found.path, changed, on_the_way) if is_open else []
    missing = obstacles + vouching.missing(entries, changed, on_the_way)
    return ChangeListDetail(
        **_summary(found),
        base=found.base,
        head=found.head,
        description=found.description,
        approvals=vouching.shown_approvals(),
        checks=vouching.shown_checks(entries),
        can_merge=is_open and not missing,
        missing=missing,
        merge_commit=found.merge_commit,
    )


async def _rehearse(
    monorepo: Monorepo, workspace: Workspace, fork: Fork
) -> tuple[list[str], list[str]]:
    """The paths that a squash would change, and why there cannot be one."""
    found = fork.change_list
    if found.status != "Open":
        return [], []
    try:
        result = await work_out(monorepo.repository, workspace, fork)
        await guard_layout(monorepo, workspace, found.path, result)
    except ApiError as refusal:
        proposed = await diff.changed_files(workspace, found.old_side, found.head)
        return [found.full_path(each) for each in proposed], [refusal.message]
    return list(result.changes), []


async def list_changed_files(monorepo: Monorepo, caller: Caller, link: str) -> list[ChangedFile]:
    async with examining(monorepo, caller, link) as (workspace, fork):
        shown = await shown_changes(monorepo, workspace, fork)
    return [_changed_file(each.change) for each in shown]


async def list_diffs(
    monorepo: Monorepo, caller: Caller, link: str, page: int, per_page: int
) -> FileDiffPage:
    limit, offset = page_window(page, per_page)
    items, size = [], 0
    async with examining(monorepo, caller, link) as (workspace, fork):
        changes = await shown_changes(monorepo, workspace, fork)
        for change, old_side, new_side in changes[offset : offset + limit]:
            patch = await diff.patch(workspace, old_side, new_side, change)
            if (size := size + len(patch)) > _MAX_PAGE_BYTES:
                raise bad_request("this page of diffs is over 64 MiB; ask for fewer per page")
            items.append(
                FileDiff(path=spelled_path(change.path), data=patch.decode(errors="replace"))
            )
    return {"total": len(changes), "items": items}


async def merge_change_list(
    monorepo: Monorepo,
    caller: Caller,
    link: str,
    expected_head: str | None = None,
    strategy: MergeStrategy = "squash",
    message: str | None = None,
) -> None:
    monorepo.access.reader(caller)
    writer = monorepo.access.writer(caller)
    found = await load_readable(monorepo, caller, link)
    await merge(monorepo, writer, found, expected_head, strategy, (message or "").strip() or None)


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
        "path": found.path,
        "branch": found.branch_name,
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
