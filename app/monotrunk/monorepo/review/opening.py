"""Opening a change list for a branch, closing one, and opening it again."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.auth.caller import Caller
from monotrunk.git import history
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, not_found, quoted
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.loading import load_readable
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk_models.monorepo import ChangeListStatus
from monotrunk_models.review import OpenChangeListRequest, OpenedChangeList


async def open_change_list(
    monorepo: Monorepo, caller: Caller, body: OpenChangeListRequest
) -> OpenedChangeList:
    writer, path = monorepo.access.writer(caller), paths.tag_path(body["path"])
    writer.require(path)
    if monorepo.layout.is_in_imports(path):
        raise change_lists.none_in_import()
    ref = tips.BRANCH_PREFIX + body["branch"]
    if ref == tips.MAIN:
        raise conflict("a change list merges into main; push your work to another branch")

    async def apply(batch: WriteBatch) -> OpenedChangeList:
        async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
            base, head = await _free_branch(batch, workspace, path, ref)
        texts = body["title"], body.get("description", "")
        return {
            "link": await change_lists.open_following(batch, writer, path, ref, base, head, *texts)
        }

    await monorepo.materializer.ensure_tip(path)
    await monorepo.repository.catch_up()  # Now, rather than under the lock.
    return await monorepo.write(apply, alone=True)


async def close_change_list(monorepo: Monorepo, caller: Caller, link: str) -> None:
    writer = await _admit(monorepo, caller, link)

    async def apply(batch: WriteBatch) -> None:
        async with _covered(batch, writer, link, "Open") as (_, current):
            await change_lists.set_status(batch, current, "Closed", writer.name)

    await monorepo.write(apply, alone=True)


async def reopen_change_list(monorepo: Monorepo, caller: Caller, link: str) -> None:
    writer = await _admit(monorepo, caller, link)

    async def apply(batch: WriteBatch) -> None:
        async with _covered(batch, writer, link, "Closed") as (workspace, current):
            if current.follows_branch and current.branch:
                base, head = await _free_branch(batch, workspace, current.path, current.branch)
                current = await change_lists.set_head(batch, current, base, head, writer.name)
            await change_lists.set_status(batch, current, "Open", writer.name)

    await monorepo.write(apply, alone=True)


async def _admit(monorepo: Monorepo, caller: Caller, link: str) -> Caller:
    """An unknown link is refused without a turn in the queue."""
    writer = monorepo.access.writer(caller)
    await load_readable(monorepo, caller, link)
    return writer


@asynccontextmanager
async def _covered(
    batch: WriteBatch, writer: Caller, link: str, status: ChangeListStatus
) -> AsyncIterator[tuple[Workspace, ChangeList]]:
    current = await change_lists.load(batch.transaction, link)
    async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
        await current.require_coverage(workspace, writer)
        current.require_status(status)
        yield workspace, current


async def _free_branch(
    batch: WriteBatch, workspace: Workspace, path: str, ref: str
) -> tuple[str | None, str]:
    """The base and the head of a branch that a change list may begin to follow."""
    name = quoted(ref.removeprefix(tips.BRANCH_PREFIX))
    head, tip = await batch.ref(path, ref), await batch.ref(path, tips.MAIN)
    if head is None:
        raise not_found(f"{quoted(path)} has no branch {name}; push it first")
    if other := await change_lists.find_following(batch.transaction, path, ref):
        raise conflict(f"change list {other.link} is open for the branch {name}; use that one")
    base = tip and await history.merge_base(workspace, tip, head)
    if tip and not base:
        raise change_lists.unrelated_branch(path)
    return base, head
