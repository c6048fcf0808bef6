"""Tells from two trees which directory went where. Git records no moves."""

from collections import Counter, deque
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from monotrunk.git import diff
from monotrunk.git.objects import EMPTY_BLOB_ID, EMPTY_TREE_ID, Commit
from monotrunk.git.repository import ObjectReader
from monotrunk.git.tree import EMPTY_TREE, Entry, Tree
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
    found: dict[str, str] = {}
    if gone:
        async for directory, old, new in _changed_directories(reader, before, after):
            is_match = not len(old) and new.oid in gone and not _is_within_any(directory, found)
            if is_match and await _has_content(reader, new):
                found[directory] = gone.pop(new.oid)
    return [
        Move(paths.join(scope, old[1:]), paths.join(scope, new[1:])) for new, old in found.items()
    ]


async def sources_of(
    reader: ObjectReader, workspace: Workspace, commit: ScopedCommit, targets: Sequence[str]
) -> list[tuple[str, Move]]:
    """Which of these new directories, given highest first, the commit moved, and in which parent.

    A source is a directory that is gone, and that most of the target's files came from.
    """
    moving = await reader.commit(commit.oid)
    found: dict[str, tuple[str, Move]] = {}
    for parent in moving.parents:
        old = (await reader.tree_of(parent)).oid
        open_targets = [each for each in targets if not _is_within_any(each, found)]
        for move in await between(reader, workspace, old, moving.tree, commit.scope, open_targets):
            found[move.target] = parent, move
    return list(found.values())


async def between(
    reader: ObjectReader,
    workspace: Workspace,
    old: str,
    new: str,
    scope: str,
    targets: Sequence[str] | None = None,
) -> list[Move]:
    """The same for two trees of `scope`. Without `targets`, for every directory that is new."""
    before, after = await reader.tree(old), await reader.tree(new)
    if not (gone := await _vanished(reader, before, after)):
        return []
    if targets is None:
        targets = [paths.join(scope, each[1:]) for each in await _vanished(reader, after, before)]
    found: dict[str, Move] = {}
    changes = None
    for target in targets:
        if _is_within_any(target, found):
            continue
        inside = paths.relative(target, scope)
        tree = await trees.directory_id(reader, after, inside)
        same = [each for each in gone if gone[each] == tree]
        source = max(same, key=partial(_shared_ending, inside), default=None)
        if source and not await _has_content(reader, await reader.tree(gone[source])):
            continue
        if source is None:
            changes = changes or await diff.changed_files(workspace, old, new, find_renames=True)
            source = _renamed_from(changes, inside, gone)
        if source:
            found[target] = Move(paths.join(scope, source[1:]), target)
    return list(found.values())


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


async def _has_content(reader: ObjectReader, tree: Tree) -> bool:
    """Empty files, such as `__init__.py`, are alike by chance and so are no sign of a move."""
    async for _, _, directory in _changed_directories(reader, EMPTY_TREE, tree):
        if any(_is_telling(directory.get(name)) for name, _ in directory.names()):
            return True
    return False


def _is_telling(entry: Entry | None) -> bool:
    return entry is not None and not entry.is_directory and entry.oid != EMPTY_BLOB_ID


def _is_within_any(path: str, directories: Collection[str]) -> bool:
    return any(each in directories for each in paths.lineage(path))


def _renamed_from(
    changes: Sequence[diff.FileChange], inside: str, gone: Collection[str]
) -> str | None:
    """For a move that also changed something, by Git's own pairing of files.

    Most of the source must have come along: whoever may read the target gets all of its past.
    """
    prefix, files = inside[1:].encode() + b"/", 0
    votes: Counter[str] = Counter()
    for change in changes:
        if _is_telling(change.new) and change.path.startswith(prefix):
            files += 1
            ending = change.path[len(prefix) - 1 :]
            with suppress(UnicodeDecodeError):
                votes["/" + change.old_path.removesuffix(ending).decode()] += 1
    for source, count in votes.most_common(1):
        within = source[1:].encode() + b"/"
        had = sum(_is_telling(each.old) and each.old_path.startswith(within) for each in changes)
        if source in gone and 2 * count > max(files, had):
            return source
    return None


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
    """Tells equal directories apart."""
    pairs = zip(reversed(one.split("/")), reversed(other.split("/")), strict=False)
    return sum(ours == theirs for ours, theirs in pairs)
