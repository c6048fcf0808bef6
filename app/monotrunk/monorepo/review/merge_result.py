"""What merging a change list would make of its path."""

from typing import NamedTuple

from monotrunk.git import diff, history
from monotrunk.git.diff import FileChange
from monotrunk.git.objects import COMMIT, EMPTY_TREE_ID, Commit, Description, GitObject
from monotrunk.git.packs import write_pack
from monotrunk.git.repository import ObjectReader
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, empty_directory, quoted
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.forks import Fork
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_path
from monotrunk.web.errors import ApiError

_NAMED_CONFLICTS = 50


class PathGone(ApiError):
    def __init__(self) -> None:
        super().__init__(409, "the change list's path is gone; close it, and make the change anew")


class MergeResult(NamedTuple):
    tree: str  # Its new objects are in the workspace.
    # By full path. A rename on the trunk can move them away from where they were proposed.
    changes: dict[str, FileChange]


async def work_out(reader: ObjectReader, workspace: Workspace, fork: Fork) -> MergeResult:
    change_list, tip, squashed = fork
    if change_list.base and not tip:
        raise PathGone
    if tip is None:
        tree = (await reader.commit(change_list.head)).tree
    else:
        base = None if squashed else change_list.base
        if base and not await history.is_ancestor(workspace, base, tip):
            raise change_list.refusal(
                f"{quoted(change_list.path)} was deleted after this change list was made",
                "make the change anew in a fresh clone",
            )
        ours = await _as_if_merged(reader, workspace, tip, squashed) if squashed else tip
        tree = await _three_way(workspace, ours, change_list)
    changes = await diff.changed_files(workspace, tip or EMPTY_TREE_ID, tree)
    return MergeResult(tree, {change_list.full_path(each): each for each in changes})


async def guard_layout(
    monorepo: Monorepo, workspace: Workspace, path: str, result: MergeResult
) -> None:
    layout = monorepo.layout
    for changed in result.changes:
        layout.guard_written(changed, is_file=True)
    if not (monorepo.is_trunk and path == paths.ROOT):
        return
    for changed, change in result.changes.items():
        if change.new and not (layout.is_under_a_root(changed) and changed.count("/") > 1):
            raise layout.not_allowed(changed)
    for root in {each.split("/")[1] for each in result.changes}.intersection(layout.roots):
        if not (await history.directory_ids(workspace, [result.tree], root))[result.tree]:
            raise conflict(f"{quoted(f'/{root}')} is a root and cannot go; leave a file in it")


async def _as_if_merged(
    reader: ObjectReader, workspace: Workspace, tip: str, squashed: list[str]
) -> str:
    """A stand-in for the tip, from which git finds the right base. It is never stored."""
    tree = (await reader.commit(tip)).tree
    ours = Commit.build(tree, [tip, *squashed], Description.now("As if merged"))
    await workspace.index_pack(write_pack([GitObject(ours.oid, COMMIT, ours.data)]))
    return ours.oid


async def _three_way(workspace: Workspace, ours: str, theirs: ChangeList) -> str:
    try:
        tree = await diff.merge(workspace, ours, theirs.head)
    except diff.MergeConflict as error:
        names = (quoted(spelled_path(path)) for path in error.paths[:_NAMED_CONFLICTS])
        advice = "rebase onto main, and force-push the branch"
        raise theirs.refusal(f"merge conflict in {', '.join(names)}", advice) from None
    if tree == EMPTY_TREE_ID:
        raise empty_directory()
    return tree
