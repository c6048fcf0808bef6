"""A change list as a comparison, which can be read even after its ref has gone."""

from monotrunk.auth.caller import Caller
from monotrunk.git import walks
from monotrunk.git.objects import EMPTY_TREE_ID
from monotrunk.git.patches import patches
from monotrunk.monorepo.history import commits
from monotrunk.monorepo.history.changes import MAX_COMPARED_COMMITS, patched_file
from monotrunk.monorepo.review.operations import get_change_list
from monotrunk.monorepo.service import Monorepo
from monotrunk_models.history import Comparison
from monotrunk_models.monorepo import ChangeListDetail


async def read_change_list(
    monorepo: Monorepo, caller: Caller, link: str
) -> tuple[ChangeListDetail, Comparison]:
    detail = await get_change_list(monorepo, caller, link)
    path, base, head = detail["path"], detail["base"], detail["head"]
    async with monorepo.repository.workspace() as workspace:
        changed = await patches(workspace, base or EMPTY_TREE_ID, head, [])
        between = [head, f"^{base}"] if base else [head]
        walk = await walks.changes(workspace, between, [], MAX_COMPARED_COMMITS)
    history = commits.CommitHistory(monorepo.access.reader(caller), monorepo.repository, path)
    shown = await commits.show(history, walk.commits)
    return detail, {
        "commits": shown.commits,
        "files": [patched_file(path, each) for each in changed.files],
        "truncated": changed.is_cut or walk.is_late or shown.is_cut,
    }
