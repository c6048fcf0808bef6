"""Merging a change list: three-way against its path's tip, inside the write that lands it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import COMMIT
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.carrying import Carried, Outdated, carry_push, retrying
from monotrunk.monorepo.errors import conflict
from monotrunk.monorepo.lfs.merged import carry_links
from monotrunk.monorepo.review import change_lists, forks, messages
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.merge_result import MergeResult, PathGone, guard_layout, work_out
from monotrunk.monorepo.review.rules import OnTheWay, Vouching, entries_touched
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.creation import check_creatable
from monotrunk.monorepo.trunk import departures, landing, tips, trees
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.monorepo.trunk.landing import Cause, Step
from monotrunk.monorepo.trunk.tree_limits import Survey
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk_models.monorepo import MergeStrategy

_MAX_MERGED_BYTES = 64 * 1024 * 1024


class _KeptCommits(NamedTuple):
    """A head's commits, copied for the other tips before the write queues."""

    head: str
    commits: int
    carried: Carried
    on_the_way: OnTheWay


async def merge(
    monorepo: Monorepo,
    caller: Caller,
    change_list: ChangeList,
    expected_head: str | None,
    strategy: MergeStrategy = "squash",
    message: str | None = None,
) -> None:
    asked = _Merge(monorepo, caller, change_list.link, expected_head, strategy, message)
    try:
        await retrying(asked.attempt)
    except PathGone:
        # Looked up only now, since it may mean a long walk.
        fate = await departures.explain(monorepo.repository, caller, change_list.path)
        raise conflict(f"{fate}, after this change list was made") from None


@dataclass(frozen=True)
class _Merge:
    monorepo: Monorepo
    caller: Caller
    link: str
    expected_head: str | None
    strategy: MergeStrategy
    message: str | None

    async def attempt(self, is_last_try: bool) -> None:
        monorepo = self.monorepo
        change_list = await change_lists.load(monorepo.database, self.link)
        await monorepo.materializer.ensure_tip(change_list.path)
        tip = await tips.committed(monorepo.database, change_list.path)
        await monorepo.repository.catch_up()  # Now, rather than under the lock.
        if tip and self.strategy == "squash":
            return await monorepo.write(partial(self._apply, None, is_last_try), alone=True)
        async with self._carrying(change_list, tip) as kept:
            return await monorepo.write(partial(self._apply, kept, is_last_try), alone=True)

    @asynccontextmanager
    async def _carrying(
        self, change_list: ChangeList, tip: str | None
    ) -> AsyncIterator[_KeptCommits]:
        repository, head = (
            self.monorepo.repository,
            ScopedCommit(change_list.head, change_list.path),
        )
        last = tip or await tips.committed_tombstone(self.monorepo.database, head.scope)
        merges = await forks.last_merges(self.monorepo.database, change_list)
        async with repository.workspace() as workspace:
            # Copying is costly, so what would certainly be refused is refused first.
            fork = await forks.find_fork(workspace, change_list, tip, merges)
            await self._admit(workspace, fork.change_list)
            # This holds under the lock too, since a later tip only has more of the commits.
            on_the_way = await OnTheWay.of(self.monorepo.protection, workspace, change_list, tip)
            known = last if last and await history.merge_base(workspace, last, head.oid) else None
            count = await history.count_commits(workspace, known, head.oid)
            stored = Incoming(repository, workspace)
            async with carry_push(repository, stored, head, known, count) as carried:
                yield _KeptCommits(head.oid, count, carried, on_the_way)

    async def _admit(self, workspace: Workspace, change_list: ChangeList) -> None:
        await change_list.require_coverage(workspace, self.caller)
        change_list.require_status("Open")
        change_list.require_head(self.expected_head)

    async def _apply(self, kept: _KeptCommits | None, is_last_try: bool, batch: WriteBatch) -> None:
        stored = await change_lists.load(batch.transaction, self.link)
        path, root = stored.path, await tips.root_tree(batch)
        tip, before = await batch.ref(path, tips.MAIN), await trees.directory_id(batch, root, path)
        merges = await forks.last_merges(batch.transaction, stored)
        async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
            fork = await forks.find_fork(workspace, stored, tip, merges)
            await self._admit(workspace, fork.change_list)
            if (before and not tip) or (kept and kept.head != stored.head):
                raise Outdated
            if kept and not is_last_try:
                await kept.carried.require_current(batch)
            result = await work_out(batch, workspace, fork)
            if tip:
                await _take_objects(batch, workspace, result.tree, tip, stored.head)
            else:
                await check_creatable(self.monorepo.layout, batch, root, path, self.caller)
            await self._check(batch, workspace, path, result, before)
            cleared = await self._clear(batch, stored, result, kept)
            await carry_links(batch, workspace, fork.change_list, before, result)
            cause = Cause("merge", self.caller.name, cleared=cleared)
            if kept:
                commit = await self._land_with_history(batch, cause, stored, result.tree, kept)
            else:
                head = await batch.commit(stored.head)
                said = await messages.describe_squash(workspace, fork, head, self.message)
                commit = await landing.land_tree(batch, cause, path, result.tree, said)
        merged = replace(fork.change_list, merge_commit=commit)
        await change_lists.set_status(batch, merged, "Merged", self.caller.name)

    async def _check(
        self,
        batch: WriteBatch,
        workspace: Workspace,
        path: str,
        result: MergeResult,
        before: str | None,
    ) -> None:
        # Each side was checked alone, but a rename on one can give the other's edit a new meaning.
        survey = Survey(batch, path)
        await survey.check_tree(result.tree, before)
        await survey.check_files(workspace, {})
        self.caller.require(*result.changes)
        await guard_layout(self.monorepo, workspace, path, result)
        changes = result.changes.items() if before else ()
        written = [(paths.split(each)[1], change.new) for each, change in changes if change.new]
        await trees.check_content(batch, *written)

    async def _clear(
        self,
        batch: WriteBatch,
        change_list: ChangeList,
        result: MergeResult,
        kept: _KeptCommits | None,
    ) -> list[str]:
        """Refuses unless each protected directory that it touches has its due. Returns those."""
        on_the_way = kept.on_the_way if kept else OnTheWay()
        entries = entries_touched(batch.protection, change_list.path, result.changes, on_the_way)
        if entries:
            vouching = await Vouching.of(batch.transaction, change_list)
            if missing := vouching.missing(entries, result.changes, on_the_way):
                raise conflict(f"change list {self.link} cannot merge yet: {'; '.join(missing)}")
        return [each.path for each in entries]

    async def _land_with_history(
        self,
        batch: WriteBatch,
        cause: Cause,
        change_list: ChangeList,
        tree: str,
        kept: _KeptCommits,
    ) -> str:
        path, said = (
            change_list.path,
            messages.describe_merge(change_list, self.message, cause.actor),
        )
        oid = batch.add_commit(tree, await tips.last(batch, path), said, [kept.head])
        commit, brought = await batch.commit(oid), kept.carried.brought.get(kept.head)
        step = Step(commit, said, brought or {})
        if brought is None:  # Too much to copy.
            step = Step(commit, tips.summary_of(commit, kept.commits + 1, path), is_summary=True)
        kept.carried.hand_to(batch)
        await landing.land_commits(batch, cause, path, oid, [step])
        return oid


async def _take_objects(batch: WriteBatch, workspace: Workspace, tree: str, *sides: str) -> None:
    objects = await workspace.own_objects(_MAX_MERGED_BYTES)
    if objects is None:
        raise conflict("the merge makes over 64 MiB of new content; rebase the change list")
    await workspace.require_connected(tree, [f"{each}^{{tree}}" for each in sides])
    merged = Incoming(batch.repository, workspace)
    merged.hold(each for each in objects if each.kind != COMMIT)
    batch.add_incoming(merged)
