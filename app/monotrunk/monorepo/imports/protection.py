"""A protected ImportRepo: its default branch only moves forward, and its tags lie on that."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.tags.protection import off_default_branch
from monotrunk.monorepo.tags.pushed import NOT_MOVED
from monotrunk.monorepo.tags.records import TagRecord
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk.protection import protected


class PushGuard(NamedTuple):
    push: Push
    default_branch: str
    riding: list[str]  # The tags that are on the default branch only if this push moves it.

    def refusals_beside(self, refused: Container[str], default_branch: str) -> dict[str, str]:
        """Under the lock, given the refs that are refused there."""
        if default_branch != self.default_branch:
            return {
                ref: "the default branch changed; push again" for ref, _, _ in self.push.pending
            }
        reason = off_default_branch(self.push.path).message
        return dict.fromkeys(self.riding, reason) if default_branch in refused else {}


async def guard_push(
    push: Push, repository: Repository, workspace: Workspace, tags: Mapping[str, TagRecord]
) -> PushGuard:
    snapshot = await repository.snapshot(paths.ROOT)
    await repository.catch_up()
    default = snapshot.default_branch
    before = after = snapshot.ids.get(default)
    for ref, old, new in push.pending:
        if ref in tags and old:
            push.refusals[ref] = NOT_MOVED
        elif ref == default and before:
            if new and old == before and await history.is_ancestor(workspace, before, new):
                after = new
            else:
                advice = "its default branch is never forced or deleted; pull, and push again"
                push.refusals[ref] = protected(push.path, advice).message
    commits = {tag.object_id for tag in tags.values() if tag.object_type == "commit"}
    on_before, on_after = [
        commits - await history.unreached(workspace, [head], commits) if head and commits else set()
        for head in (before, after)
    ]
    for ref, tag in tags.items():
        if tag.object_id not in on_after:
            push.refusals.setdefault(ref, off_default_branch(push.path).message)
    riding = [ref for ref, tag in tags.items() if tag.object_id in on_after - on_before]
    return PushGuard(push, default, riding)
