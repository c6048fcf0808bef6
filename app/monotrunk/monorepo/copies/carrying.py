"""Prepares the history that a push or a move brings to other tips.

It is built before the write queues, and joins each tip as a further parent of the one commit that
lands. So the writer's part does not grow with it.
"""

import re
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import TypeVar

from monotrunk.git import history, refs
from monotrunk.git.batch import Batch, TooCostly
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import TREE, Commit
from monotrunk.git.repository import Repository
from monotrunk.git.tree import Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.narrowing import Narrowing
from monotrunk.monorepo.copies.widening import widen_move, widen_push
from monotrunk.monorepo.copies.workshop import Workshop, open_workshop
from monotrunk.monorepo.trunk import moves, tips, trees
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.monorepo.trunk.moves import Move
from monotrunk.monorepo.trunk.tips import Brought
from monotrunk.web.errors import ApiError

T = TypeVar("T")

_ATTEMPTS = 3
# Of one push: its commits times the tips that follow it.
MAX_COPIES = 200_000
_UNPADDED = re.compile(rb"(?:[1-7][0-7]* [^\0]+\0.{20})*+", re.DOTALL)


class Outdated(ApiError):
    """What was prepared no longer fits. Prepare it again."""

    def __init__(self) -> None:
        super().__init__(409, "the directories changed meanwhile")


async def retrying(attempt: Callable[[bool], Awaitable[T]]) -> T:
    """Tells each attempt whether it is the last, which makes do with what it has prepared."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(Outdated):
            return await attempt(False)
    return await attempt(True)


@dataclass
class Carried:
    # By the commit that brings it (none for an API write), and then by tip.
    brought: dict[str | None, dict[str, Brought]] = field(default_factory=lambda: defaultdict(dict))
    workshop: Workshop | None = None
    # What it was prepared for: the tips at and above these paths, and these trees.
    known_tips: dict[str, Collection[str]] = field(default_factory=dict)
    known_trees: dict[str, str | None] = field(default_factory=dict)
    known_below: dict[ScopedCommit, Collection[str]] = field(default_factory=dict)  # By push.

    @property
    def is_uploaded(self) -> bool:
        return bool(self.workshop and self.workshop.is_uploaded)

    async def require_current(self, batch: Batch) -> None:
        """The batch must already have the objects of a push."""
        for path, known in self.known_tips.items():
            if (await tips.at_and_above(batch, path)).keys() - known:
                raise Outdated
        for path, tree in self.known_trees.items():
            if await trees.directory_id(batch, await tips.root_tree(batch), path) != tree:
                raise Outdated
        for (head, path), known in self.known_below.items():
            old = await trees.directory_id(batch, await tips.root_tree(batch), path)
            new = (await batch.commit(head)).tree
            if set(await tips.changed_below(batch, path, [old, new])).difference(known):
                raise Outdated

    def hand_to(self, batch: Batch) -> None:
        if self.workshop:
            self.workshop.hand_to(batch)

    async def finish(self) -> None:
        if self.workshop:
            each_tip = (each for by_tip in self.brought.values() for each in by_tip.values())
            await self.workshop.finish(head for each in each_tip for head in each.heads)


@asynccontextmanager
async def carry_push(
    repository: Repository, pushed: Incoming, head: ScopedCommit, old: str | None, count: int
) -> AsyncIterator[Carried]:
    """All that `head` adds to `old`, for the tips above and below. Nothing, past the limits."""
    async with open_workshop(repository, pushed) as workshop:
        tree = await workshop.tree_of(head.oid)
        above = await tips.committed_at_and_above(workshop.database, paths.split(head.scope)[0])
        above.pop(head.scope, None)  # The root is its own parent.
        below = await _tips_below(repository, head.scope, tree)
        await repository.catch_up()  # Git must see these tips, which may have moved just now.
        carried = Carried(workshop=workshop, known_tips={head.scope: [*above, head.scope]})
        carried.known_below[head] = set(below)
        for scope, tip in list(below.items()):
            new = await trees.directory_id(workshop, tree, paths.relative(scope, head.scope))
            if new in (None, (await workshop.commit(tip)).tree):
                del below[scope]
        try:
            is_too_many = count * (len(above) + len(below)) > MAX_COPIES
            if is_too_many or await _has_padded_modes(pushed.workspace, old, head.oid):
                raise TooCostly
            carried.brought[head.oid] = await _copy_push(workshop, head, old, above, below)
            await carried.finish()
        except TooCostly:
            carried = Carried()
        yield carried


async def _tips_below(repository: Repository, path: str, tree: Tree) -> dict[str, str]:
    tops = [paths.join(path, name.decode(errors="replace")) for name, _ in tree.names()]
    found: dict[str, str] = {}
    for top in tops if path == paths.ROOT else [path]:
        within = await refs.list_within(repository.resources.database, repository.id, top)
        found |= {scope: oid for scope, name, oid in within if name == tips.MAIN and scope != path}
    return found


async def _has_padded_modes(workspace: Workspace, old: str | None, head: str) -> bool:
    """Copies would share those old trees, and strict clients could no longer clone the root."""
    new = workspace.read_objects(await history.commits_and_trees_since(workspace, old, head))
    return any([not _UNPADDED.fullmatch(each.data) async for each in new if each.kind == TREE])


async def _copy_push(
    workshop: Workshop,
    head: ScopedCommit,
    old: str | None,
    above: Mapping[str, str],
    below: Mapping[str, str],
) -> dict[str, Brought]:
    graph, brought = await history.graph(workshop.workspace, head.oid, since=old), {}
    await workshop.load(graph)
    await workshop.learn_originals(graph)
    for scope, tip in above.items():
        brought[scope] = Brought(
            [await widen_push(workshop, graph, head, ScopedCommit(tip, scope))]
        )
    for scope, tip in below.items():
        if old and (copy := await Narrowing(workshop, scope).since(old, head, tip)):
            continues = tip in history.boundary(workshop.made_for([copy]))
            brought[scope] = Brought([copy], tip if continues else None)
    return brought


@asynccontextmanager
async def carry_moves(repository: Repository, moved: Sequence[Move]) -> AsyncIterator[Carried]:
    """The histories of directories that an API write moves, for tips that lacked them."""
    carried, database = Carried(), repository.resources.database
    async with AsyncExitStack() as stack:
        for move in moved:
            lacking = await _tips_lacking(repository, carried, move)
            if not lacking:
                continue
            scope, tip = (await tips.committed_at_and_above(database, move.source)).popitem()
            inside = paths.relative(move.source, scope)
            tree = await trees.directory_id(repository, await repository.tree_of(tip), inside)
            if tree is None:
                continue
            carried.known_trees[move.source] = tree
            workshop = carried.workshop or await stack.enter_async_context(
                open_workshop(repository)
            )
            carried.workshop = workshop
            await repository.catch_up()
            await _copy_move(
                workshop, carried.brought[None], ScopedCommit(tip, scope), move, lacking
            )
        await carried.finish()
        yield carried


@asynccontextmanager
async def carry_pushed_moves(
    repository: Repository, pushed: Incoming, path: str, line: Sequence[Commit]
) -> AsyncIterator[Carried]:
    """The same for whole directories that the commits of a plain push move, unchanged."""
    carried = Carried()
    async with AsyncExitStack() as stack:
        for commit in line:
            for move in await moves.made_by(pushed, commit, path):
                if lacking := await _tips_lacking(repository, carried, move):
                    workshop = carried.workshop = carried.workshop or (
                        await stack.enter_async_context(open_workshop(repository, pushed))
                    )
                    before = ScopedCommit(commit.parents[0], path)
                    await _copy_move(workshop, carried.brought[commit.oid], before, move, lacking)
        await carried.finish()
        yield carried


async def _tips_lacking(repository: Repository, carried: Carried, move: Move) -> list[str]:
    parent = paths.split(move.target)[0]
    known = await tips.committed_at_and_above(repository.resources.database, parent)
    carried.known_tips[parent] = list(known)
    return [scope for scope in known if not paths.is_within(move.source, scope)]


async def _copy_move(
    workshop: Workshop,
    brought: dict[str, Brought],
    before: ScopedCommit,
    move: Move,
    lacking: Sequence[str],
) -> None:
    """Past the limits, the move goes without its history."""
    with suppress(TooCostly):
        head = await Narrowing(workshop, move.target).whole(before, move.source)
        for scope in lacking:
            if head:
                copy = await widen_move(workshop, ScopedCommit(head, move.target), scope)
                brought[scope] = Brought([*brought.get(scope, Brought([])).heads, copy])
