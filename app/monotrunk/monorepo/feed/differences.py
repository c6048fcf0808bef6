"""Which files a landing changed at some places. It reads trees, and stops at a cap."""

from collections.abc import Sequence
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.git import history
from monotrunk.git.repository import ObjectReader, Repository
from monotrunk.git.tree import EMPTY_TREE, Entry, Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import trees

MAX_PATHS = 100

_MAX_STEPS = 10_000  # Directories may hold nothing but directories.
_NEAR = 64  # So many commits are read in process sooner than git starts.

_forks: LRUCache[tuple[str, str], str | None] = LRUCache(4096)


class ChangedPaths(NamedTuple):
    listed: Sequence[str] = ()
    is_cut: bool = False

    @property
    def is_empty(self) -> bool:
        return not (self.listed or self.is_cut)


async def between(
    reader: ObjectReader, scope: str, old: str | None, new: str | None, places: Sequence[str]
) -> ChangedPaths:
    """Of two commits of the directory `scope`. No place may be within another."""
    roots = [await reader.tree_of(each) if each else EMPTY_TREE for each in (old, new)]
    if any(paths.is_within(scope, place) for place in places):
        places = [scope]
    waiting: list[tuple[str, list[Entry | None]]] = []
    for place in reversed(places):
        if paths.is_within(place, scope):
            inside = paths.relative(place, scope)
            waiting.append((place, [await trees.find(reader, root, inside) for root in roots]))
    found: list[str] = []
    for _ in range(_MAX_STEPS):
        if not waiting or len(found) > MAX_PATHS:
            break
        path, entries = waiting.pop()
        if entries[0] == entries[1]:
            continue
        if any(each and not each.is_directory for each in entries):
            found.append(path)
        before, after = [await _listing(reader, each) for each in entries]
        for name in reversed(sorted(before.names_differing_from(after))[:_MAX_STEPS]):
            was, now = before.get(name), after.get(name)
            spelled = spelled_name(name, after if now else before)
            waiting.append((paths.join(path, spelled), [was, now]))
    return ChangedPaths(found[:MAX_PATHS], bool(waiting) or len(found) > MAX_PATHS)


async def fork_point(repository: Repository, default: str, branch: str) -> str | None:
    """Where a branch left the default branch, if the two are related."""
    if (default, branch) in _forks:
        return _forks[default, branch]
    fork: str | None = default
    if await history.first_parent_line(repository, default, branch, _NEAR) is None:
        async with repository.workspace() as workspace:
            fork = await history.merge_base(workspace, default, branch)
    _forks[default, branch] = fork
    return fork


async def _listing(reader: ObjectReader, entry: Entry | None) -> Tree:
    return await reader.tree(entry.oid) if entry and entry.is_directory else EMPTY_TREE
