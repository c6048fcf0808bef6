"""Tells from two trees which directory went where. Git records no moves."""

from collections import Counter, deque
from collections.abc import AsyncIterator, Collection
from contextlib import suppress
from typing import NamedTuple

from monotrunk.git import diff
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.git.repository import ObjectReader
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import trees
from monotrunk.monorepo.trunk.journal import ScopedCommit

_MAX_SEARCHED_DIRECTORIES = 1000


class Move(NamedTuple):
    source: str
    target: str


async def find_new_directory(
    reader: ObjectReader, before: Tree, after: Tree, wanted: Collection[str]
) -> tuple[str, str] | None:
    """The highest place where one of these trees turned up, and which it was."""
    async for directory, _, new in _changed_directories(reader, before, after):
        if new.oid in wanted:
            return directory, new.oid
    return None


async def made_by(reader: ObjectReader, commit: Commit, scope: str) -> list[Move]:
    """The directories that a commit of `scope` took away, and that turned up unchanged."""
    if not commit.parents:
        return []
    before, after = await reader.tree_of(commit.parents[0]), await reader.tree(commit.tree)
    gone = {tree: path for path, tree in (await _vanished(reader, before, after)).items()}
    found = []
    if gone:
        async for directory, old, new in _changed_directories(reader, before, after):
            if not len(old) and (source := gone.pop(new.oid, None)):
                found.append(Move(paths.join(scope, source[1:]), paths.join(scope, directory[1:])))
    return found


async def source_of(
    reader: ObjectReader, workspace: Workspace, commit: ScopedCommit, path: str
) -> tuple[str, str] | None:
    """A parent, and its directory that is gone and that most of the files at `path` came from."""
    moving, inside = await reader.commit(commit.oid), paths.relative(path, commit.scope)
    after = await reader.tree(moving.tree)
    for parent in moving.parents:
        before = await reader.tree_of(parent)
        gone = await _vanished(reader, before, after)
        tree = await trees.directory_id(reader, after, inside)
        same = [each for each in gone if gone[each] == tree]
        # Among equal directories, the one whose path ends most like this one's.
        source = max(same, key=lambda each: _shared_ending(each, inside), default=None)
        if gone and not source:
            source = await _renamed_from(workspace, parent, commit.oid, inside, gone)
        if source:
            return parent, paths.join(commit.scope, source[1:])
    return None


async def changed_files(reader: ObjectReader, old: str, new: str, at: bytes = b"") -> set[bytes]:
    before, after = await reader.tree(old), await reader.tree(new)
    changed = set()
    for name in before.names_differing_from(after):
        entries = before.get(name), after.get(name)
        if any(each and not each.is_directory for each in entries):
            changed.add(at + name)
        was, now = (each.oid if each and each.is_directory else EMPTY_TREE_ID for each in entries)
        if was != now:
            changed |= await changed_files(reader, was, now, at + name + b"/")
    return changed


async def _renamed_from(
    workspace: Workspace, old: str, new: str, inside: str, gone: Collection[str]
) -> str | None:
    """For a move that also changed something, by Git's own pairing of files."""
    prefix, files = inside[1:].encode() + b"/", 0
    votes: Counter[str] = Counter()
    for change in await diff.changed_files(workspace, old, new, find_renames=True):
        if change.new and change.path.startswith(prefix):
            files += 1
            ending = change.path[len(prefix) - 1 :]
            with suppress(UnicodeDecodeError):
                votes["/" + change.old_path.removesuffix(ending).decode()] += 1
    return next((each for each, count in votes.items() if each in gone and 2 * count > files), None)


async def _vanished(reader: ObjectReader, before: Tree, after: Tree) -> dict[str, str]:
    """The directories that are gone, with their trees."""
    changes = _changed_directories(reader, after, before)
    return {
        directory: old.oid async for directory, new, old in changes if len(old) and not len(new)
    }


async def _changed_directories(
    reader: ObjectReader, before: Tree, after: Tree
) -> AsyncIterator[tuple[str, Tree, Tree]]:
    """Those of `after` that differ, highest first, each with its old and its new tree."""
    waiting, searched = deque([(paths.ROOT, before, after)]), 0
    while waiting:
        directory, old, new = waiting.popleft()
        yield directory, old, new
        for name in new.directories_changed_in(old)[: _MAX_SEARCHED_DIRECTORIES - searched]:
            searched += 1
            was, now = [await _child(reader, tree, name) for tree in (old, new)]
            waiting.append((paths.join(directory, spelled_name(name, new)), was, now))


async def _child(reader: ObjectReader, tree: Tree, name: bytes) -> Tree:
    entry = tree.get(name)
    return await reader.tree(entry.oid) if entry and entry.is_directory else EMPTY_TREE


def _shared_ending(one: str, other: str) -> int:
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return sum(ours == theirs for ours, theirs in pairs)
