"""A history of its own for a directory, from that of a directory above it.

It has the whole graph, less the commits and merges that did not change the directory. A merge is
left out only where `git blame` would pass through it to the same commits anyway.
"""

from collections.abc import Mapping, Sequence

from monotrunk.git import history
from monotrunk.git.objects import EMPTY_TREE_ID, Commit, Description
from monotrunk.git.tree import EMPTY_TREE
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.counterparts import counterparts
from monotrunk.monorepo.copies.workshop import Workshop
from monotrunk.monorepo.trunk import moves, tips
from monotrunk.monorepo.trunk.journal import ScopedCommit

_MAX_FOLLOWED_MOVES = 50
# A longer branch keeps its merge, without a look at whether it could do without.
_MAX_BRANCH_COMMITS = 200

_Likeness = tuple[str, bytes, str]  # A commit's tree, author and subject.


class Narrowing:
    """Makes commits for the directory `scope`."""

    def __init__(self, workshop: Workshop, scope: str) -> None:
        self._workshop = workshop
        self._scope = scope
        self._trees: dict[str, str] = {}
        self._depths: dict[str, int] = {}
        self._known: dict[_Likeness, str] = {}
        self._followed: dict[tuple[str, str], str | None] = {}

    async def reuse_history_of(self, commit: str) -> None:
        """Takes these commits as they are, in place of new copies that would be like them."""
        workspace = self._workshop.workspace
        async for each in workspace.read_objects(list(await history.graph(workspace, commit))):
            earlier = Commit.read(each.oid, each.data)
            self._known[_likeness(earlier.tree, earlier)] = earlier.oid
            self._trees[earlier.oid] = earlier.tree

    async def whole(self, head: ScopedCommit, path: str) -> str | None:
        """The history of the directory at `path`, through its moves. None if it has none."""
        graph = await history.graph(self._workshop.workspace, head.oid, _inside(path, head.scope))
        trees = await self._trees_of(list(graph), path, head.scope)
        await self._workshop.learn_originals(graph)
        origins = {}
        for oid, parents in graph.items():
            if trees[oid] and not any(trees[each] for each in parents):
                origins[oid] = await self._origin(ScopedCommit(oid, head.scope), path)
        return await self._copy(graph, head.scope, trees, {}, origins, is_marked=False)

    async def since(self, old: str, head: ScopedCommit, tip: str) -> str | None:
        """What `head` adds to `old`, built on the history of `tip`, the directory's own."""
        workshop, path = self._workshop, self._scope
        graph = await history.graph(workshop.workspace, head.oid, _inside(path, head.scope), old)
        outer = list(history.boundary(graph))
        trees = await self._trees_of([*graph, *outer], path, head.scope)
        wanted = {oid: tree for oid in outer if (tree := trees[oid])}
        mapped = await counterparts(workshop, tip, paths.ROOT, wanted)
        for each in mapped.values():
            self._trees[each] = (await workshop.commit(each)).tree
        return await self._copy(graph, head.scope, trees, mapped, {}, is_marked=True)

    async def _copy(
        self,
        graph: history.Graph,
        scope: str,
        trees: Mapping[str, str | None],
        given: Mapping[str, str],
        origins: Mapping[str, str | None],
        *,
        is_marked: bool,
    ) -> str | None:
        workshop, last = self._workshop, None
        mapped: dict[str, str | None] = dict(given)
        made: dict[_Likeness, str] = {}
        async for stored in workshop.workspace.read_objects(list(graph)):
            oid, tree = stored.oid, trees[stored.oid] or EMPTY_TREE_ID
            found = (*map(mapped.get, graph[oid]), origins.get(oid))
            parents = [each for each in dict.fromkeys(found) if each]
            last = await self._stand_in(tree, parents)
            if last is None and (parents or trees[oid]):
                commit, source = Commit.read(oid, stored.data), ScopedCommit(oid, scope)
                likeness = _likeness(tree, commit)
                says = tips.marked(commit.description, source) if is_marked else commit.description
                last = self._known.get(likeness) or await self._make(source, tree, parents, says)
                made[likeness] = last
            mapped[oid] = last
        # Only now: within one history, two commits may well be alike.
        self._known = made | self._known
        return last

    async def _make(
        self, source: ScopedCommit, tree: str, parents: Sequence[str], says: Description
    ) -> str:
        if tree == EMPTY_TREE_ID:  # The directory was gone for a while.
            self._workshop.add_tree(EMPTY_TREE)
        copy = await self._workshop.copy(source, self._scope, tree, parents, says)
        self._trees[copy] = tree
        self._depths[copy] = 1 + max((self._depths.get(each, 0) for each in parents), default=0)
        return copy

    async def _stand_in(self, tree: str, parents: Sequence[str]) -> str | None:
        """The parent that makes a copy with this tree needless."""
        if parents and self._trees[parents[0]] == tree:
            return parents[0]
        if len(parents) == 2 and self._trees[parents[1]] == tree:
            return parents[1] if await self._continues(*parents) else None
        return None

    async def _continues(self, trunk: str, branch: str) -> bool:
        """Whether the branch descends from the trunk, and put no file back as it was there."""
        graph, floor = self._workshop.graph, self._depths.get(trunk, 0)
        edges, waiting, seen = [], [branch], {branch, trunk}
        while waiting and len(seen) <= _MAX_BRANCH_COMMITS:
            if self._depths.get(oid := waiting.pop(), 0) > floor:
                edges += [(parent, oid) for parent in graph[oid]]
                waiting += set(graph[oid]) - seen
                seen.update(graph[oid])
        if waiting or all(parent != trunk for parent, _ in edges):
            return False
        if len(edges) == 1:
            return True
        changed = await self._changed(trunk, branch)
        for edge in edges:
            if not await self._changed(*edge) <= changed:
                return False
        return True

    async def _changed(self, old: str, new: str) -> set[bytes]:
        return await moves.changed_files(self._workshop, self._trees[old], self._trees[new])

    async def _origin(self, commit: ScopedCommit, path: str) -> str | None:
        """The history of the directory that this commit moved to `path`, if it moved one."""
        workshop = self._workshop
        original = workshop.original_of(commit)
        if paths.is_below(commit.scope, original.scope):  # It saw more, and so maybe the source.
            commit = original
        moved = await moves.source_of(workshop, workshop.workspace, commit, path)
        if moved is None:
            return None
        if moved not in self._followed and len(self._followed) < _MAX_FOLLOWED_MOVES:
            parent, source = moved
            self._followed[moved] = None
            self._followed[moved] = await self.whole(ScopedCommit(parent, commit.scope), source)
        return self._followed.get(moved)

    async def _trees_of(self, oids: Sequence[str], path: str, scope: str) -> dict[str, str | None]:
        return await history.directory_ids(self._workshop.workspace, oids, _inside(path, scope))


def _inside(path: str, scope: str) -> str:
    return paths.relative(path, scope)[1:]


def _likeness(tree: str, commit: Commit) -> _Likeness:
    description = commit.description
    return tree, bytes(description.author), description.subject
