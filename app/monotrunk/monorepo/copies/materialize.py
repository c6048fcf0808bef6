"""Gives a directory a tip, with its real history, when it is first asked for."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from monotrunk.git import history
from monotrunk.git.objects import Description
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.carrying import Outdated, retrying
from monotrunk.monorepo.copies.narrowing import Narrowing
from monotrunk.monorepo.copies.workshop import Workshop, open_workshop
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.journal import ScopedCommit, originals_of
from monotrunk.monorepo.trunk.writer import WriteBatch, Writers

_AT_ONCE = 2
# The most commits of the ancestor that the writer looks through, to add what it gained meanwhile.
_MAX_CATCH_UP = 1000


@dataclass(frozen=True)
class _History:
    source: ScopedCommit  # The tip above, from which it was made.
    head: str
    tombstone: str | None
    continues: bool  # Whether the head descends from the tombstone.
    workshop: Workshop
    is_last_try: bool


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
            return await retrying(partial(self._materialize, path))

    async def _materialize(self, path: str, is_last_try: bool) -> bool:
        repository = self._repository
        ancestor, tip = (await tips.committed_at_and_above(self._database, path)).popitem()
        if ancestor == path:
            return True
        source = ScopedCommit(tip, ancestor)
        tombstone = await tips.committed_tombstone(self._database, path)
        async with open_workshop(repository) as workshop:
            workshop.max_bytes = None  # However long its history is, a directory has to have it.
            narrowing = Narrowing(workshop, path)
            if tombstone:
                await narrowing.reuse_history_of(tombstone)
            head = await narrowing.whole(source, path)
            if head is None:  # Git sees no change in a directory that only ever held empty ones.
                return await self._writers.submit(repository, partial(_install, path, None))
            await workshop.finish([head])
            continues = tombstone in {head, *history.boundary(workshop.made_for([head]))}
            made = _History(source, head, tombstone, continues, workshop, is_last_try)
            install = partial(_install, path, made)
            return await self._writers.submit(repository, install, alone=workshop.is_uploaded)


async def _install(path: str, made: _History | None, batch: WriteBatch) -> bool:
    if await batch.ref(path, tips.MAIN):
        return True
    tree = await trees.directory_id(batch, await tips.root_tree(batch), path)
    if tree is None:
        return False
    tombstone = await batch.ref(path, tips.TOMBSTONE)
    if made is None:
        verb = "Restore" if tombstone else "Create"
        await tips.extend(batch, path, tree, Description.now(f"{verb} {path}"))
        return True
    if tombstone != made.tombstone and not made.is_last_try:
        raise Outdated
    made.workshop.hand_to(batch)
    head = await _catch_up(batch, path, made)
    if tombstone and not (made.continues and tombstone == made.tombstone):
        # The tombstone comes second, so that blame goes the way that it does above.
        head = batch.add_commit(tree, head, Description.now(f"Restore {path}"), [tombstone])
    await tips.move(batch, path, head)
    if (await batch.commit(head)).tree != tree:
        await tips.extend(batch, path, tree, Description.now(f"Bring {path} up to date"))
    return True


async def _catch_up(batch: WriteBatch, path: str, made: _History) -> str:
    """Copies what the tip above has gained meanwhile."""
    before, scope = made.source
    head, inside = await batch.commit(made.head), paths.relative(path, scope)
    now = await batch.ref(scope, tips.MAIN)
    gained = await history.first_parent_line(batch, before, now, _MAX_CATCH_UP) if now else None
    if gained is None and not made.is_last_try:
        raise Outdated
    originals = await originals_of(batch.transaction, [each.oid for each in gained or ()])
    for commit in gained or ():
        changed = await trees.directory_id(batch, await batch.tree(commit.tree), inside)
        if changed == head.tree:
            continue
        if (len(commit.parents) > 1 or not changed) and not made.is_last_try:
            raise Outdated  # That needs more than a copy of one commit.
        if changed:
            head = await batch.commit(batch.add_commit(changed, head.oid, commit.description))
            original = originals.get(commit.oid) or ScopedCommit(commit.oid, scope)
            batch.journal.add_copy(ScopedCommit(head.oid, path), original)
    return head.oid
