"""The files that a reviewer is shown."""

from typing import NamedTuple

from monotrunk.git import diff
from monotrunk.git.diff import FileChange
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.review.forks import Fork
from monotrunk.monorepo.review.merge_result import work_out
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.errors import ApiError


class ShownChange(NamedTuple):
    change: FileChange
    old_side: str
    new_side: str  # Both may exist only in the workspace.


async def shown_changes(monorepo: Monorepo, workspace: Workspace, fork: Fork) -> list[ShownChange]:
    sides = fork.change_list.old_side, fork.change_list.head
    proposed = await diff.changed_files(workspace, *sides, find_renames=True)
    return [ShownChange(each, *sides) for each in proposed] + await displaced_changes(
        monorepo, workspace, fork
    )


async def displaced_changes(
    monorepo: Monorepo, workspace: Workspace, fork: Fork
) -> list[ShownChange]:
    """Edits as they would land in files that `main` has moved, wherever approvals may depend."""
    found, tip, _ = fork
    is_behind = found.status == "Open" and tip != found.old_side
    if not (tip and is_behind and monorepo.protection.overlaps(found.path)):
        return []
    try:
        result = await work_out(monorepo.repository, workspace, fork)
    except ApiError:  # Nothing would land.
        return []
    named = {each.path for each in await diff.changed_files(workspace, found.old_side, found.head)}
    displaced = (each for each in result.changes.values() if each.path not in named)
    return [ShownChange(each, tip, result.tree) for each in displaced]
