"""Gives a directory a tip, with its real history, when it is first asked for."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from monotrunk.git.history import directory_history, first_parent_line
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.objects import COMMIT, Commit, Description, GitObject
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.journal import Journal, ScopedCommit, originals_of
from monotrunk.monorepo.trunk.writer import WriteBatch, Writers
from monotrunk.storage.database import Connection

_AT_ONCE = 2
# The most commits of the ancestor that the writer looks through, to add what it gained meanwhile.
_MAX_CATCH_UP = 1000


@dataclass(frozen=True)
class _History:
    ancestor: str
    ancestor_tip: str
    head: str
    objects: Incoming


class Materializer:
    def __init__(self, repository: Repository, writers: Writers, layout: Layout) -> None:
        self._repository = repository
        self._database = repository.resources.database
        self._writers = writers
        self._layout = layout
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def ensure_tip(self, path: str, before_work: Callable[[], None] = lambda: None) -> bool:
        """False if the path is not a directory that can have a tip."""
        if not self._layout.can_have_tip(path):
            return False
        known = await tips.committed_at_and_above(self._database, path)
        if path in known:
            return True
        root = await self._repository.tree_of(known[paths.ROOT])
        if not await trees.directory_id(self._repository, root, path):
            return False
        before_work()
        async with self._slots:
            return await self._materialize(path)

    async def _materialize(self, path: str) -> bool:
        repository = self._repository
        ancestor, tip = (await tips.committed_at_and_above(self._database, path)).popitem()
        if ancestor == path:
            return True
        with_one_commit = partial(_install, path, None)
        if await tips.committed_tombstone(self._database, path):
            return await self._writers.submit(repository, with_one_commit)
        async with repository.workspace() as workspace, quarantine(repository, workspace) as new:
            copies = await directory_history(workspace, tip, paths.relative(path, ancestor)[1:])
            commits = list(copies.values())
            if not commits:  # Git sees no change in a directory that only ever held empty ones.
                return await self._writers.submit(repository, with_one_commit)
            await new.add([GitObject(commit.oid, COMMIT, commit.data) for commit in commits])
            await new.upload()
            # Too many for the writer's transaction, and true whether or not the tip is made.
            async with self._database.transaction() as transaction:
                journal = Journal()
                await _link(transaction, journal, ancestor, path, copies)
                await journal.store(transaction)
            install = partial(_install, path, _History(ancestor, tip, commits[-1].oid, new))
            return await self._writers.submit(repository, install, alone=bool(new.stored))


async def _link(
    queries: Connection, journal: Journal, ancestor: str, path: str, copies: Mapping[str, Commit]
) -> None:
    """Records what the copies of these commits of `ancestor`, often copies too, stand for."""
    originals = await originals_of(queries, list(copies))
    for source, copy in copies.items():
        original = originals.get(source) or ScopedCommit(source, ancestor)
        journal.add_copy(ScopedCommit(copy.oid, path), original)


async def _install(path: str, history: _History | None, batch: WriteBatch) -> bool:
    if await batch.ref(path, tips.MAIN):
        return True
    tree = await trees.directory_id(batch, await tips.root_tree(batch), path)
    if tree is None:
        return False
    tombstone = await batch.ref(path, tips.TOMBSTONE)
    if history is None or tombstone:
        verb = "Restore" if tombstone else "Create"
        await tips.extend(batch, path, tree, Description.now(f"{verb} {path}"))
        return True
    batch.add_incoming(history.objects)
    head = await batch.commit(history.head)
    inside = paths.relative(path, history.ancestor)
    now = await batch.ref(history.ancestor, tips.MAIN)
    gained = (
        await first_parent_line(batch, history.ancestor_tip, now, _MAX_CATCH_UP) if now else None
    )
    copies = {}
    for commit in gained or ():
        changed = await trees.directory_id(batch, await batch.tree(commit.tree), inside)
        if changed and changed != head.tree:
            head = await batch.commit(batch.add_commit(changed, head.oid, commit.description))
            copies[commit.oid] = head
    await _link(batch.transaction, batch.journal, history.ancestor, path, copies)
    await tips.move(batch, path, head.oid)
    if head.tree != tree:
        await tips.extend(batch, path, tree, Description.now(f"Bring {path} up to date"))
    return True
