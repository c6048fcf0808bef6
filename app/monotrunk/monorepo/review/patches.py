"""A change list as a comparison, which can be read even after its ref has gone."""

from monotrunk.auth.caller import Caller
from monotrunk.git import walks
from monotrunk.git.patches import patches
from monotrunk.monorepo.history import commits
from monotrunk.monorepo.history.changes import MAX_COMPARED_COMMITS, patched_file
from monotrunk.monorepo.review.loading import examining
from monotrunk.monorepo.review.operations import detail_of
from monotrunk.monorepo.review.showing import displaced_changes
from monotrunk.monorepo.service import Monorepo
from monotrunk_models.history import Comparison
from monotrunk_models.monorepo import ChangeListDetail

_MAX_DISPLACED = 200  # Each is named on a command line.


async def read_change_list(
    monorepo: Monorepo, caller: Caller, link: str
) -> tuple[ChangeListDetail, Comparison]:
    async with examining(monorepo, caller, link) as (workspace, fork):
        detail, found = await detail_of(monorepo, workspace, fork), fork.change_list
        path, head = found.path, found.head
        parts = [await patches(workspace, found.old_side, head, [])]
        if displaced := await displaced_changes(monorepo, workspace, fork):
            _, tip, merged = displaced[0]
            named = [each.change.path for each in displaced[:_MAX_DISPLACED]]
            parts.append(await patches(workspace, tip, merged, named))
        landed = [found.base, *fork.squashed, fork.tip if found.joint_base else None]
        between = [head, *(f"^{each}" for each in landed if each)]
        walk = await walks.changes(workspace, between, [], MAX_COMPARED_COMMITS)
    is_cut = len(displaced) > _MAX_DISPLACED or any(each.is_cut for each in parts)
    history = commits.CommitHistory(monorepo.access.reader(caller), monorepo.repository, path)
    shown = await commits.show(history, walk.commits)
    return detail, {
        "commits": shown.commits,
        "files": [patched_file(path, each) for part in parts for each in part.files],
        "truncated": is_cut or walk.is_late or shown.is_cut,
    }
