"""What a confined reader may see: only what the refs of its directories reach.

Git runs for such a reader over a subset of the objects, so knowing an id gives no access.
"""

from collections import defaultdict
from contextlib import AbstractAsyncContextManager, suppress

from cachetools import LRUCache

from monotrunk.auth.caller import Caller
from monotrunk.git import history, refs
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.repository import ObjectReader, Parsed, Repository, Snapshot
from monotrunk.git.subsets import subset_workspace
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import stored_name
from monotrunk.monorepo.trunk import tips, trees

# By heads and tags' targets. Ids settle it for good, and one fetch asks several times.
_foreign_targets: LRUCache[tuple[frozenset[str], frozenset[str]], set[str]] = LRUCache(64)
# By a tree, where it lies, and the scopes. The cut-down tree comes with those made below it.
_pruned: LRUCache[tuple[str, str, tuple[str, ...]], tuple[Tree, dict[str, Tree]]] = LRUCache(
    8 * 1024 * 1024, lambda each: sum(1024 + 4 * len(tree.stored.data) for tree in each[1].values())
)


def sees_everything_in(caller: Caller, repository: Repository) -> bool:
    """Of a repository that it was admitted to. An ImportRepo's objects are its own."""
    return repository.id != MONOREPO_ID or not caller.is_confined


class _Pruned(ObjectReader):
    """A repository's objects, and the cut-down trees of the directories above some scopes."""

    def __init__(self, repository: Repository, made: dict[str, Tree]) -> None:
        self._repository = repository
        self._made = made

    async def read(self, oid: str) -> Parsed:
        made = self._made.get(oid)
        return await self._repository.read(oid) if made is None else made

    async def prune(self, tree: Tree, ways: list[list[str]]) -> Tree:
        """Keeps only what lies on or beyond these ways down, each given as its names."""
        kept = EMPTY_TREE
        for name in {way[0] for way in ways}:
            stored, onward = stored_name(name, tree), [way[1:] for way in ways if way[0] == name]
            entry = tree.get(stored)
            if entry and [] in onward:
                kept = kept.with_entry(stored, entry)
            elif entry and entry.is_directory:
                inner = await self.prune(await self._repository.tree(entry.oid), onward)
                kept = kept.with_entry(stored, trees.directory_entry(inner.oid))
        self._made[kept.oid] = kept
        return kept


async def visible_tree(
    caller: Caller, repository: Repository, root: Tree, at: str = paths.ROOT
) -> tuple[ObjectReader, Tree]:
    """The tree of the directory `at` as if nothing else existed, and where to read on from it."""
    if caller.may_read(at):
        return repository, root
    key = root.oid, at, caller.read
    if (known := _pruned.get(key)) is None:
        inside = [paths.relative(each, at) for each in caller.read if paths.is_below(each, at)]
        made: dict[str, Tree] = {}
        known = await _Pruned(repository, made).prune(root, [*map(paths.names_of, inside)]), made
        with suppress(ValueError):  # Larger than the whole budget.
            _pruned[key] = known
    return _Pruned(repository, known[1]), known[0]


async def visible_refs(caller: Caller, repository: Repository, snapshot: Snapshot) -> Snapshot:
    """Without the tags whose targets lie outside the directory's own history."""
    if sees_everything_in(caller, repository):
        return snapshot
    tags = frozenset(
        ref.peeled or ref.oid for ref in snapshot.refs if ref.name.startswith(tips.TAG_PREFIX)
    )
    heads = frozenset(ref.oid for ref in snapshot.refs if not ref.name.startswith(tips.TAG_PREFIX))
    outside = _foreign_targets.get((heads, tags)) if tags - heads else set()
    if outside is None:
        async with repository.workspace(snapshot.head) as workspace:
            outside = _foreign_targets[heads, tags] = await history.unreached(
                workspace, heads, tags
            )
    shown = [ref for ref in snapshot.refs if (ref.peeled or ref.oid) not in outside]
    return snapshot._replace(refs=shown)


def directory_workspace(
    caller: Caller, repository: Repository, path: str, snapshot: Snapshot
) -> AbstractAsyncContextManager[Workspace]:
    """For serving the visible refs of one directory."""
    if sees_everything_in(caller, repository):
        return repository.workspace(snapshot.head)
    return subset_workspace(repository, {f"at {path}": snapshot.ids.values()})


async def reach_workspace(
    caller: Caller, repository: Repository
) -> AbstractAsyncContextManager[Workspace]:
    """For ids that a caller names. It holds all that the caller can reach in the repository."""
    if sees_everything_in(caller, repository):
        return repository.workspace()
    database = repository.resources.database
    root = await repository.tree_of(await tips.committed_root(database))
    subsets: dict[str, set[str]] = defaultdict(set)
    for scope in caller.read:
        found = await refs.list_within(database, repository.id, scope)
        subset = subsets[f"within {scope}"]
        subset.update(oid for _, name, oid in found if _is_own_history(name))
        has_tip = any((directory, name) == (scope, tips.MAIN) for directory, name, _ in found)
        entry = None if has_tip else await trees.find(repository, root, scope)
        if entry and not entry.is_submodule:
            subset.add(entry.oid)
    return subset_workspace(repository, subsets)


async def can_reach(caller: Caller, repository: Repository, oid: str) -> bool:
    """True may also mean that there is no such object."""
    if sees_everything_in(caller, repository):
        return True
    async with await reach_workspace(caller, repository) as workspace:
        return all(await workspace.describe([oid]))


def _is_own_history(ref: str) -> bool:
    return ref != tips.TOMBSTONE and not ref.startswith(tips.TAG_PREFIX)
