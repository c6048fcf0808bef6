"""The one step by which a write lands: it moves the ref, has other tips follow, and records both.

Whatever must hold for every write, or hear of every write, belongs here.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from monotrunk.git.batch import TooCostly
from monotrunk.git.objects import Commit, Description
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.journal import AuditRow, Landing, ScopedCommit
from monotrunk.monorepo.trunk.tips import Brought
from monotrunk.monorepo.trunk.writer import WriteBatch

# Following commit by commit holds the writer for too long past this many commits times tips.
_MAX_FOLLOWING_COMMITS = 2000


class Cause(NamedTuple):
    kind: str
    actor: str
    is_audited: bool = True
    cleared: Collection[str] = ()  # The protected directories that it may change.


class Step(NamedTuple):
    """A state of a directory, and what the other tips say when they take it on."""

    commit: Commit
    description: Description
    brought: Mapping[str, Brought] = {}  # By tip.
    is_summary: bool = False


class RefMove(NamedTuple):
    ref: str
    old: str | None
    new: str | None


async def land_root(
    batch: WriteBatch,
    cause: Cause,
    path: str,
    root: Tree,
    description: Description,
    followers: Collection[str] = (),
    brought: Mapping[str, Brought] = {},
) -> str:
    """Makes `root` the root tree, by one new commit on the tip of `path`. Returns that commit."""
    tree = (await trees.descend(batch, root, path)).trees[-1]
    commit = batch.add_commit(tree.oid, await tips.last(batch, path), description)
    step = Step(await batch.commit(commit), description, brought)
    await _land_on_trunk(batch, cause, path, commit, [(step, root)], followers)
    return commit


async def land_tree(
    batch: WriteBatch, cause: Cause, path: str, tree: str, description: Description
) -> str:
    """The same for a new tree of the directory at `path`."""
    commit = batch.add_commit(tree, await tips.last(batch, path), description)
    await land_commits(batch, cause, path, commit, [Step(await batch.commit(commit), description)])
    return commit


async def land_commits(
    batch: WriteBatch, cause: Cause, path: str, head: str, steps: Sequence[Step]
) -> None:
    """Makes `head` the tip of `path`, taking the others through `steps`. Raises `TooCostly`."""
    root = await tips.root_tree(batch)
    versions = [await trees.directory_id(batch, root, path), *(each.commit.tree for each in steps)]
    followers = await tips.followers_of(batch, path, versions)
    if len(steps) > 1 and len(steps) * len(followers) > _MAX_FOLLOWING_COMMITS:
        raise TooCostly
    states = []
    for step in steps:
        root = await trees.graft(batch, root, path, step.commit.tree)
        states.append((step, root))
    await _land_on_trunk(batch, cause, path, head, states, followers)


def land_on_branch(batch: WriteBatch, cause: Cause, path: str, move: RefMove) -> None:
    """Moves a directory's branch other than `main`. No tree changes."""
    batch.set_ref(path, move.ref, move.new)
    record(batch, cause, path, move)


def land_in_import(batch: WriteBatch, cause: Cause, path: str, move: RefMove) -> None:
    """Moves a ref of the ImportRepo at `path`. Nothing follows it."""
    batch.set_ref(paths.ROOT, move.ref, move.new)
    record(batch, cause, path, move)


def record(
    batch: WriteBatch,
    cause: Cause,
    path: str,
    move: RefMove,
    followers: dict[str, tuple[str | None, str | None]] | None = None,
) -> None:
    """By itself for a tag, whose ref moves together with its record."""
    kind, actor, is_audited, _ = cause
    if is_audited and move.ref.startswith(tips.BRANCH_PREFIX):
        batch.journal.audit.append(AuditRow(kind, actor, path, move.new))
    if move.old != move.new:
        landing = Landing(kind, actor, batch.repository.id, path, *move, followers or {})
        batch.journal.landings.append(landing)


async def _land_on_trunk(
    batch: WriteBatch,
    cause: Cause,
    path: str,
    head: str,
    states: Sequence[tuple[Step, Tree]],
    followers: Collection[str],
) -> None:
    if batch.protection.overlaps(path):
        roots = (root for _, root in states)
        await batch.protection.guard(batch, path, await tips.root_tree(batch), roots, cause.cleared)
    old = await batch.refs([path, *followers], tips.MAIN)
    for (commit, description, brought, is_summary), root in states:
        source = ScopedCommit(commit.oid, path)
        await tips.follow(
            batch, followers, root, source, description, brought, is_summary=is_summary
        )
    await tips.move(batch, path, head)
    new = await batch.refs(followers, tips.MAIN)
    moves = ((each, (old.get(each), new.get(each))) for each in followers)
    moved = {each: move for each, move in moves if move[0] != move[1]}
    record(batch, cause, path, RefMove(tips.MAIN, old.get(path), head), moved)
