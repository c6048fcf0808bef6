"""Lands a checked push on its directory's tip, with its history for the tips that follow."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.batch import TooCostly
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import Commit
from monotrunk.monorepo.copies.carrying import (
    Carried,
    carry_push,
    carry_pushed_moves,
    retrying,
)
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.creation import check_creatable, non_fast_forward
from monotrunk.monorepo.transport.push_side_refs import SideRefs
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import landing, tips
from monotrunk.monorepo.trunk.journal import ScopedCommit, originals_of
from monotrunk.monorepo.trunk.landing import Cause, Step
from monotrunk.monorepo.trunk.protection import needs_review
from monotrunk.monorepo.trunk.writer import WriteBatch

# Following commit by commit holds the writer for too long past this size of the trees on the way.
_MAX_FOLLOWING_BYTES = 8 * 1024 * 1024


class Start(NamedTuple):
    """What the directory had when the push was checked."""

    tip: str | None
    tombstone: str | None


async def land_push(
    monorepo: Monorepo,
    push: Push,
    incoming: Incoming,
    head: Commit,
    start: Start,
    line: Sequence[Commit] | None,
    side: SideRefs,
) -> None:
    """`line` has the first parents since the tip, if they are few and lead to it."""
    path, repository, workspace = push.path, monorepo.repository, incoming.workspace
    # A clone of one directory may be pushed to another, and its commits may be copies.
    originals = await originals_of(monorepo.database, [each.oid for each in line or [head]])

    async def apply(
        steps: Sequence[Step], carried: Carried, is_last_try: bool, batch: WriteBatch
    ) -> bool:
        """False if following these steps would hold the writer for too long."""
        await _require_start(monorepo.layout, batch, push, start)
        budget = batch.tree_budget(_MAX_FOLLOWING_BYTES) if len(steps) > 1 else nullcontext()
        with suppress(TooCostly), batch.all_or_nothing():
            batch.add_incoming(incoming)
            if not is_last_try:
                await carried.require_current(batch)
            carried.hand_to(batch)
            for oid, original in originals.items():
                batch.journal.add_copy(ScopedCommit(oid, path), original)
            async with side.along(batch):
                with budget:
                    cause = Cause("push", push.caller.name)
                    await landing.land_commits(batch, cause, path, head.oid, steps)
            return True
        return False

    async def submit(steps: Sequence[Step], carried: Carried, is_last_try: bool) -> bool:
        if carried.is_uploaded:
            await incoming.upload_anyway()
        is_alone = carried.is_uploaded or bool(incoming.stored)
        return await monorepo.write(partial(apply, steps, carried, is_last_try), alone=is_alone)

    async def one_by_one(line: Sequence[Commit], is_last_try: bool) -> bool:
        async with carry_pushed_moves(repository, incoming, path, line) as carried:
            steps = [Step(each, each.description, carried.brought[each.oid]) for each in line]
            return await submit(steps, carried, is_last_try)

    async def at_once(is_last_try: bool) -> bool:
        known = start.tip
        if start.tombstone and await history.merge_base(workspace, start.tombstone, head.oid):
            known = start.tombstone  # The tips above have its commits from before.
        for entry in await monorepo.protection.changed_on_the_way(
            workspace, path, start.tip, head.oid
        ):
            raise needs_review(entry)
        count = await history.count_commits(workspace, known, head.oid)
        summary = tips.summary_of(head, count, path)
        pushed = ScopedCommit(head.oid, path)
        async with carry_push(repository, incoming, pushed, known, count) as carried:
            step = Step(head, summary, carried.brought[head.oid], is_summary=True)
            return await submit([step], carried, is_last_try)

    is_plain = line is not None and all(len(each.parents) <= 1 for each in line)
    if not (is_plain and await retrying(partial(one_by_one, line or ()))):
        await retrying(at_once)


async def _require_start(layout: Layout, batch: WriteBatch, push: Push, start: Start) -> None:
    if await batch.ref(push.path, tips.MAIN) != start.tip:
        raise non_fast_forward()
    if start.tip is None:
        if await batch.ref(push.path, tips.TOMBSTONE) != start.tombstone:
            raise non_fast_forward()
        await check_creatable(layout, batch, await tips.root_tree(batch), push.path, push.caller)
