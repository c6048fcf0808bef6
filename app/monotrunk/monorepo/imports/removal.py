"""Removing an ImportRepo: one write detaches it, and bounded steps then sweep its objects away.

A ledger entry records the work, so that a crash or a spent budget only postpones it.
"""

from functools import partial
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git import registry
from monotrunk.git.objects import Description
from monotrunk.git.pack_log import object_prefix
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, import_path_invalid, not_found, quoted
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import landing, tips, trees
from monotrunk.monorepo.trunk.journal import AuditRow, Journal
from monotrunk.monorepo.trunk.landing import Cause
from monotrunk.monorepo.trunk.protection import protected
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.storage import collector
from monotrunk.storage.inventory import LFS_OBJECTS
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import RemoveImportRepoResult

REMOVAL_KIND = "import_repo.remove"
_ENTRIES_PER_STEP = 100
_CLEANUPS_PER_REQUEST = 16


class _Cleanup(NamedTuple):
    id: int
    repo_id: int


async def remove_import_repo(
    monorepo: Monorepo, caller: Caller, path: str, cleanup_id: int | None = None
) -> RemoveImportRepoResult:
    check_path(monorepo.layout, path)
    writer = monorepo.access.writer(caller)
    # Never without a token, and never a word about what is at the path.
    if not (writer.has_token and writer.covers(path)):
        raise ApiError(403, "forbidden")
    if monorepo.protection.overlaps(path) and await monorepo.import_at(path):
        raise protected(path, "only monotrunk admin remove-import removes it")
    return await remove(monorepo, path, writer.name, cleanup_id)


def check_path(layout: Layout, path: str) -> None:
    # Unlike elsewhere, a control character is reported before a backslash.
    fault = paths.character_fault(path.replace("\\", "")) or paths.character_fault(path)
    if fault := fault or paths.spelling_fault(path):
        raise import_path_invalid(path, fault)
    paths.refuse(path, paths.limit_fault(path))
    layout.check_import_path(path)


async def remove(
    monorepo: Monorepo, path: str, requester: str, cleanup_id: int | None = None
) -> RemoveImportRepoResult:
    """Does one budget's worth of work. `path` has passed `check_path`."""
    sweeper = _Sweeper(monorepo, path, requester)
    if cleanup_id is not None:
        row = await monorepo.database.fetch_one("monorepo/cleanup_get", int(cleanup_id), path)
        if row is None:
            raise not_found(
                f'IMPORT_REPO_CLEANUP_NOT_FOUND: no cleanup "{cleanup_id}" for {quoted(path)}'
            )
        named = _Cleanup(row["id"], row["repo_id"])
        return _answer(path, named, row["state"] == "swept" or await sweeper.finish(named))
    # Alone, because it waits for the ImportRepo's own writer, and a timeout fails the whole batch.
    detached = await monorepo.write(partial(_detach, monorepo.layout, path, requester), alone=True)
    if detached:
        is_done = await sweeper.finish(detached)
        await sweeper.resume(_CLEANUPS_PER_REQUEST - 1)
        return _answer(path, detached, is_done)
    await sweeper.resume(_CLEANUPS_PER_REQUEST)
    if remaining := await sweeper.unfinished(1):
        return _answer(path, remaining[0], is_done=False)
    return {"path": path, "outcome": "absent", "repo_id": None, "cleanup_id": None}


def _answer(path: str, cleanup: _Cleanup, is_done: bool) -> RemoveImportRepoResult:
    return {
        "path": path,
        "outcome": "removed" if is_done else "pending",
        "repo_id": cleanup.repo_id,
        "cleanup_id": cleanup.id,
    }


async def _detach(layout: Layout, path: str, requester: str, batch: WriteBatch) -> _Cleanup | None:
    transaction = batch.transaction
    live = await transaction.fetch_one("monorepo/import_find_deepest", [path])
    if live is None:
        return None
    if await transaction.fetch_value("monorepo/import_has_children", path):
        raise conflict(
            f"IMPORT_REPO_HAS_CHILDREN: {quoted(path)} contains other ImportRepos; "
            "remove them first"
        )
    commit = await _unmount(batch, layout, path, requester)
    repo_id = live["repo_id"]
    await registry.mark_removed(transaction, repo_id)
    await transaction.execute("monorepo/tag_delete_all", repo_id)
    await links.forget_within(transaction, path)
    cleanup_id = await transaction.fetch_value("monorepo/import_detach", repo_id, requester)
    batch.journal.audit.append(AuditRow(REMOVAL_KIND, requester, path, commit, "detached"))
    return _Cleanup(cleanup_id, repo_id)


async def _unmount(batch: WriteBatch, layout: Layout, path: str, requester: str) -> str:
    root, doomed = await tips.root_tree(batch), path
    while True:
        directory, name = paths.split(doomed)
        parent = await trees.descend(batch, root, directory)
        if directory == layout.import_dir or len(parent.trees[-1]) > 1:
            break
        doomed = directory  # It was made only to hold the mount point.
    root = trees.remove(batch, parent, name)
    description = Description.now(f"Remove ImportRepo {path}")
    # Each phase has a row of its own in the audit, and a mount point holds nothing to review.
    cause = Cause(REMOVAL_KIND, requester, is_audited=False, cleared=batch.protection.all_paths)
    return await landing.land_root(batch, cause, paths.ROOT, root, description)


class _Sweeper:
    """Spends one request's budget of steps."""

    def __init__(self, monorepo: Monorepo, path: str, requester: str) -> None:
        self._git = monorepo.git
        self._collector = monorepo.git.resources.collector
        self._database = monorepo.database
        self._path = path
        self._requester = requester
        self._budget = monorepo.config.monorepo.sweep_budget

    async def unfinished(self, limit: int) -> list[_Cleanup]:
        rows = await self._database.fetch("monorepo/cleanup_list_unfinished", self._path, limit)
        return [_Cleanup(*row) for row in rows]

    async def resume(self, limit: int) -> None:
        for cleanup in await self.unfinished(limit):
            await self.finish(cleanup)

    async def finish(self, cleanup: _Cleanup) -> bool:
        """False if the budget ran out first, or a backup is holding objects back."""
        await self._git.drop(cleanup.repo_id)
        prefix = object_prefix(cleanup.repo_id)
        await self._collector.end_grace(prefix)
        while self._budget > 0:
            self._budget -= 1
            if await self._delete_entries(cleanup) or await self._collector.collect(prefix):
                continue
            if await self._collector.collect(LFS_OBJECTS.prefix):
                continue
            if not any(
                [await self._collector.has_due(each) for each in (prefix, LFS_OBJECTS.prefix)]
            ):
                await self._close(cleanup)
                return True
        return False

    async def _delete_entries(self, cleanup: _Cleanup) -> bool:
        async with self._database.transaction() as transaction:
            # Otherwise a second sweeper could find nothing while the first has yet to commit.
            await transaction.execute("monorepo/cleanup_lock", cleanup.id)
            keys = await registry.delete_entries(transaction, cleanup.repo_id, _ENTRIES_PER_STEP)
            await collector.discard(transaction, list(filter(None, keys)))
        return bool(keys)

    async def _close(self, cleanup: _Cleanup) -> None:
        async with self._database.transaction() as transaction:
            if await transaction.fetch_value("monorepo/cleanup_mark_swept", cleanup.id):
                await registry.delete(transaction, cleanup.repo_id)
                row = AuditRow(REMOVAL_KIND, self._requester, self._path, None, "swept")
                await Journal([row]).store(transaction)
