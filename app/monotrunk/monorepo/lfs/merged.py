"""A merge can take one side's versions of a file to where the other side has moved it."""

from monotrunk.git import diff
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.merge_result import MergeResult
from monotrunk.monorepo.trunk import moves
from monotrunk.monorepo.trunk.writer import WriteBatch


async def carry_links(
    batch: WriteBatch,
    workspace: Workspace,
    change_list: ChangeList,
    before: str | None,
    result: MergeResult,
) -> None:
    """`before` is the tree that it merges into. The merger vouches for no pointer."""
    scope, changes = change_list.path, result.changes
    if not (before and change_list.base and await links.any_within(batch.transaction, scope)):
        return
    moved = await moves.between(batch, workspace, before, result.tree, scope)
    batch.journal.lfs_links += [links.MovedPath(*each) for each in moved]
    proposal = await diff.changed_files(workspace, change_list.base, change_list.head)
    proposed = {change_list.full_path(each): each.new.oid for each in proposal if each.new}
    sources = {each.old.oid: path for path, each in changes.items() if each.old and not each.new}
    sources |= {blob: path for path, blob in proposed.items() if path not in changes}
    for path, change in changes.items():
        if change.new and change.new.oid in sources and change.new.oid != proposed.get(path):
            batch.journal.lfs_links.append(links.MovedPath(sources[change.new.oid], path))
