"""An API commit on a branch of a directory."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from monotrunk.auth.caller import Caller
from monotrunk.git.tree import EMPTY_TREE
from monotrunk.monorepo import paths
from monotrunk.monorepo.branches.moving import branches_are_off, follower_of, move_branch
from monotrunk.monorepo.branches.names import branch_name_fault, require_room
from monotrunk.monorepo.edits.drafts import Change, Draft, Landed
from monotrunk.monorepo.errors import bad_request, quoted
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.creation import check_creatable
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk_models.commit import CommitRequest

T = TypeVar("T")


class Branch(NamedTuple):
    path: str
    ref: str


def named_branch(body: CommitRequest, changed: list[str]) -> Branch | None:
    if ("branch" in body) != ("path" in body):
        raise bad_request("branch and path come together: path is the directory of the branch")
    if "branch" not in body:
        return None
    branch = Branch(paths.tag_path(body["path"]), tips.BRANCH_PREFIX + body["branch"])
    if fault := branch_name_fault(branch.ref):
        raise bad_request(f"branch: {fault}")
    for each in changed:
        if not paths.is_below(each, branch.path):
            raise bad_request(f"{quoted(each)} does not lie below the branch's path")
    return branch


@dataclass
class _BranchDraft(Draft):
    caller: Caller
    branch: Branch
    old: str | None
    parent: str | None

    async def commit(self, change: Change) -> Landed:
        batch, (path, ref) = self.batch, self.branch
        commit = batch.add_commit(change.root.oid, self.parent, change.description)
        follower = await follower_of(batch, path, ref)
        cause, move = Cause("api", self.caller.name), RefMove(ref, self.old, commit)
        await move_branch(batch, cause, path, move, follower, follower.base if follower else None)
        return Landed(commit, path, follower.link if follower else None)


async def submit_on_branch(
    monorepo: Monorepo,
    branch: Branch,
    caller: Caller,
    edit: Callable[[Draft], Awaitable[T]],
    alone: bool,
) -> T:
    """Runs `edit` in its turn. The draft's root is the tree of the branch."""
    path, ref = branch

    async def apply(batch: WriteBatch) -> T:
        old, tip = await batch.ref(path, ref), await batch.ref(path, tips.MAIN)
        if tip is None:
            await check_creatable(monorepo.layout, batch, await tips.root_tree(batch), path, caller)
        if old is None:
            await require_room(batch, path, ref)
        root = await batch.tree_of(parent) if (parent := old or tip) else EMPTY_TREE
        return await edit(_BranchDraft(batch, root, caller, branch, old, parent))

    if not monorepo.has_branches:
        raise branches_are_off()
    await monorepo.materializer.ensure_tip(path)
    return await monorepo.write(apply, alone=alone)
