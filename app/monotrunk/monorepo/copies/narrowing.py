"""A history of its own for a directory, from that of a directory above it.

It has the whole graph, less the commits and merges that did not change the directory. A merge is
left out only where `git blame` would pass through it to the same commits anyway.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

from monotrunk.git import diff, history
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.git.tree import EMPTY_TREE
from monotrunk.monorepo import paths
from monotrunk.monorepo.copies.counterparts import counterparts
from monotrunk.monorepo.copies.widening import widen_move
from monotrunk.monorepo.copies.workshop import Workshop
from monotrunk.monorepo.trunk import moves, tips
from monotrunk.monorepo.trunk.journal import ScopedCommit

_MAX_FOLLOWED_MOVES = 200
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
        self._copies: dict[tuple[str, str], str] = {}  # By original and tree.
        self._followed: dict[tuple[str, moves.Move], str | None] = {}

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
        arrivals = await self._arrivals(graph, trees, path)
        return await self._copy(graph, head.scope, path, trees, {}, arrivals, is_marked=False)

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
        return await self._copy(graph, head.scope, path, trees, mapped, {}, is_marked=True)

    async def _copy(
        self,
        graph: history.Graph,
        scope: str,
        path: str,
        trees: Mapping[str, str | None],
        given: Mapping[str, str],
        arrivals: Mapping[str, Sequence[str]],
        *,
        is_marked: bool,
    ) -> str | None:
        workshop, last = self._workshop, None
        mapped: dict[str, str | None] = dict(given)
        # Read to the end first: following a move needs git again.
        commits = [each async for each in workshop.workspace.read_objects(list(graph))]
        for oid, _, data in commits:
            tree, source = trees[oid] or EMPTY_TREE_ID, ScopedCommit(oid, scope)
            found = [*map(mapped.get, graph[oid])]
            if oid in arrivals:
                found += await self._origins(source, path, arrivals[oid])
            parents = [each for each in dict.fromkeys(found) if each]
            last = await self._stand_in(tree, parents)
            if last is None and (parents or trees[oid]):
                last = await self._make(Commit.read(oid, data), source, tree, parents, is_marked)
            mapped[oid] = last
        return last

    async def _make(
        self,
        commit: Commit,
        source: ScopedCommit,
        tree: str,
        parents: Sequence[str],
        is_marked: bool,
    ) -> str:
        # Following moves may lead to the same commit again, as another directory has it.
        key = self._workshop.original_of(source).oid, tree
        if earlier := self._copies.get(key) or (
            self._known and self._known.get(_likeness(tree, commit))
        ):
            return earlier
        says = tips.marked(commit.description, source) if is_marked else commit.description
        if tree == EMPTY_TREE_ID:  # The directory was gone for a while.
            self._workshop.add_tree(EMPTY_TREE)
        copy = await self._workshop.copy(source, self._scope, tree, parents, says)
        self._trees[copy], self._copies[key] = tree, copy
        self._depths[copy] = 1 + max((self._depths.get(each, 0) for each in parents), default=0)
        return copy

    async def _stand_in(self, tree: str, parents: Sequence[str]) -> str | None:
        """The parent that makes a copy with this tree needless."""
        if parents and self._trees.get(parents[0]) == tree:
            return parents[0]
        if len(parents) == 2 and self._trees.get(parents[1]) == tree:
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
        before, after = [(await self._workshop.commit(each)).tree for each in (old, new)]
        return await moves.changed_files(self._workshop, before, after)

    async def _arrivals(
        self, graph: history.Graph, trees: Mapping[str, str | None], path: str
    ) -> dict[str, list[str]]:
        """By commit, the directories at or below `path` that none of its parents had."""
        pairs = {
            oid: [(trees[each] or EMPTY_TREE_ID, tree) for each in parents]
            or [(EMPTY_TREE_ID, tree)]
            for oid, parents in graph.items()
            if (tree := trees[oid])
        }
        added = await diff.added_directories(self._workshop.workspace, set(chain(*pairs.values())))
        arrivals = {}
        for oid, (first, *others) in pairs.items():
            new = set(added[first]).intersection(*(added[each] for each in others))
            is_new = all(old == EMPTY_TREE_ID for old, _ in pairs[oid])
            if found := [path] * is_new + [paths.join(path, each) for each in sorted(new)]:
                arrivals[oid] = found
        return arrivals

    async def _origins(
        self, commit: ScopedCommit, path: str, new: Sequence[str]
    ) -> list[str | None]:
        """The histories of the directories that this commit moved in from outside `path`."""
        workshop = self._workshop
        found = await moves.sources_of(workshop, workshop.workspace, commit, new)
        original = workshop.original_of(commit)
        if not found and paths.is_below(commit.scope, original.scope):
            commit = original  # It saw more, and so maybe the source.
            found = await moves.sources_of(workshop, workshop.workspace, commit, new)
        return [
            await self._follow(ScopedCommit(parent, commit.scope), move, path)
            for parent, move in found
            # Outside its author's directory, a merge only seems to remove what went meanwhile.
            if paths.is_within(move.source, original.scope)
            and not paths.is_within(move.source, path)
        ]

    async def _follow(self, before: ScopedCommit, move: moves.Move, path: str) -> str | None:
        workshop, key = self._workshop, (before.oid, move)
        if key in self._followed or workshop.moves_followed >= _MAX_FOLLOWED_MOVES:
            return self._followed.get(key)
        workshop.moves_followed += 1
        if move.target == path:
            head = await self.whole(before, move.source)
        else:
            inner = paths.join(self._scope, _inside(move.target, path))
            head = await Narrowing(workshop, inner).whole(before, move.source)
            head = head and await widen_move(workshop, ScopedCommit(head, inner), self._scope)
        self._followed[key] = head
        return head

    async def _trees_of(self, oids: Sequence[str], path: str, scope: str) -> dict[str, str | None]:
        return await history.directory_ids(self._workshop.workspace, oids, _inside(path, scope))


def _inside(path: str, scope: str) -> str:
    return paths.relative(path, scope)[1:]


def _likeness(tree: str, commit: Commit) -> _Likeness:
    description = commit.description
    return tree, bytes(description.author), description.subject
