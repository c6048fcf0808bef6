"""Merging a change list: three-way against its path's tip, landing as one commit."""

from dataclasses import replace

from monotrunk.auth.caller import Caller
from monotrunk.git import diff, history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import EMPTY_TREE_ID, Description
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, empty_directory, quoted
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.monorepo.transport.push_landing import check_creatable
from monotrunk.monorepo.trunk import departures, landing, tips, trees
from monotrunk.monorepo.trunk.landing import Cause
from monotrunk.monorepo.trunk.tree_limits import Survey
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError

_MAX_MERGED_BYTES = 64 * 1024 * 1024
_NAMED_CONFLICTS = 50


class _PathGone(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "the change list's path is gone")


async def merge(
    monorepo: Monorepo, caller: Caller, change_list: ChangeList, expected_head: str | None
) -> None:
    async def apply(batch: WriteBatch) -> bool:
        current = await change_lists.load(batch.transaction, change_list.link)
        async with batch.repository.workspace(batch.head, Priority.WRITER) as workspace:
            await current.require_coverage(workspace, caller)
            current.require_status("Open")
            if expected_head is not None and expected_head.lower() != current.head:
                raise conflict(f"change list {current.link} is now at {current.head}")
            return await _merge(monorepo.layout, batch, workspace, caller, current)

    await monorepo.repository.catch_up()  # Now, rather than under the lock.
    try:
        while not await monorepo.write(apply, alone=True):
            await monorepo.materializer.ensure_tip(change_list.path)
    except _PathGone:
        # Looked up only now, since it may mean a long walk.
        fate = await departures.explain(monorepo.repository, caller, change_list.path)
        raise conflict(f"{fate}, after this change list was made") from None


async def _merge(
    layout: Layout, batch: WriteBatch, workspace: Workspace, caller: Caller, change_list: ChangeList
) -> bool:
    """False if the path must be given a tip first."""
    path, root = change_list.path, await tips.root_tree(batch)
    tip, before = await batch.ref(path, tips.MAIN), await trees.directory_id(batch, root, path)
    if before and not tip:
        return False
    if change_list.base and not tip:
        raise _PathGone
    if change_list.base and tip and not await history.is_ancestor(workspace, change_list.base, tip):
        raise conflict(f"{quoted(path)} was deleted after this change list was made")
    if tip:
        tree = await _three_way(batch, workspace, tip, change_list)
    else:
        await check_creatable(layout, batch, root, path, caller)
        tree = (await batch.commit(change_list.head)).tree
    # Each side was checked alone, but a rename on one can give the other's edit a new meaning.
    survey = Survey(batch, path)
    await survey.check_tree(tree, before)
    await survey.check_files(workspace, {})
    if tip:
        await _check_result(layout, batch, workspace, caller, change_list, tip, tree)
    description = await _describe(batch, change_list)
    await landing.land_tree(batch, Cause("merge", caller.name), path, tree, description)
    await change_lists.set_status(batch, change_list, "Merged")
    return True


async def _three_way(
    batch: WriteBatch, workspace: Workspace, tip: str, change_list: ChangeList
) -> str:
    try:
        tree = await diff.merge(workspace, tip, change_list.head)
    except diff.MergeConflict as error:
        names = (quoted(spelled_path(path)) for path in error.paths[:_NAMED_CONFLICTS])
        raise conflict(f"merge conflict in {', '.join(names)}") from None
    if tree == EMPTY_TREE_ID:
        raise empty_directory()
    objects = await workspace.own_objects(_MAX_MERGED_BYTES)
    if objects is None:
        raise conflict("the merge makes over 64 MiB of new content; rebase the change list")
    await workspace.require_connected(
        tree, [f"{each}^{{tree}}" for each in (tip, change_list.head)]
    )
    merged = Incoming(batch.repository, workspace)
    merged.hold(objects)
    batch.add_incoming(merged)
    return tree


async def _check_result(
    layout: Layout,
    batch: WriteBatch,
    workspace: Workspace,
    caller: Caller,
    change_list: ChangeList,
    tip: str,
    tree: str,
) -> None:
    """Checks what really changes, which a rename on the trunk can move away from the proposal."""
    written = []
    for change in await diff.changed_files(workspace, tip, tree):
        path = change_list.full_path(change)
        caller.require(path)
        layout.guard_written(path, is_file=True)
        if change.new:
            written.append((paths.split(path)[1], change.new))
    await trees.check_content(batch, *written)


async def _describe(batch: WriteBatch, change_list: ChangeList) -> Description:
    """By the head's author. Its message is kept whole while its subject is still the title."""
    head, titled = (
        (await batch.commit(change_list.head)).description.in_utf8(),
        Description.now(change_list.title),
    )
    text = head if change_lists.label(head.subject) == change_list.title else titled
    description = replace(text, author=head.author, committer=titled.committer)
    return description.with_trailer(f"Mono-CL: {change_list.link}")
