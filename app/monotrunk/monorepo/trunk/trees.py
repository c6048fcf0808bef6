"""Finding and changing entries by path. Trees are immutable: a change gives a new root."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from monotrunk.git.batch import Batch
from monotrunk.git.names import has_checked_content
from monotrunk.git.objects import GitObject
from monotrunk.git.packs import write_pack
from monotrunk.git.process import GitFailed, Priority
from monotrunk.git.repository import ObjectReader, Repository, TreeMaker
from monotrunk.git.tree import DIRECTORY_MODE, EMPTY_TREE, FILE_MODE, Entry, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, quoted
from monotrunk.monorepo.spelling import stored_name
from monotrunk.monorepo.trunk.tree_limits import ATTRIBUTES, attributes_fault


class Descent(NamedTuple):
    """How far a path's directories exist."""

    path: str
    trees: list[Tree]  # From the root down.
    is_complete: bool
    is_blocked: bool  # It stopped at something that is not a directory.

    @property
    def directory(self) -> Tree | None:
        return self.trees[-1] if self.is_complete else None

    @property
    def deepest(self) -> str:
        return self.path if self.is_complete else paths.lineage(self.path)[len(self.trees) - 1]

    @property
    def stopped_at(self) -> str:
        """The first component that is missing or blocked; the path itself if none is."""
        return self.path if self.is_complete else paths.lineage(self.path)[len(self.trees)]

    @property
    def is_literal(self) -> bool:
        """False if it went through a name that is not UTF-8, below which there are no tips."""
        steps = zip(paths.names_of(self.path), self.trees, strict=False)
        return all(stored_name(name, tree) == name.encode() for name, tree in steps)

    def stored_name(self, name: str) -> bytes:
        return stored_name(name, self.trees[-1] if self.is_complete else EMPTY_TREE)

    def get(self, name: str) -> Entry | None:
        return self.trees[-1].get(self.stored_name(name)) if self.is_complete else None


async def descend(reader: ObjectReader, root: Tree, path: str) -> Descent:
    trees = [root]
    for name in paths.names_of(path):
        entry = trees[-1].get(stored_name(name, trees[-1]))
        if entry is None or not entry.is_directory:
            return Descent(path, trees, is_complete=False, is_blocked=entry is not None)
        trees.append(await reader.tree(entry.oid))
    return Descent(path, trees, is_complete=True, is_blocked=False)


async def find(reader: ObjectReader, root: Tree, path: str) -> Entry | None:
    if path == paths.ROOT:
        return directory_entry(root.oid)
    parent, name = paths.split(path)
    return (await descend(reader, root, parent)).get(name)


async def directory_id(reader: ObjectReader, root: Tree, path: str) -> str | None:
    """For a path that may have a tip, so every name is taken literally."""
    oid = root.oid
    for depth, name in enumerate(paths.names_of(path)):
        entry = (await reader.tree(oid) if depth else root).get(name.encode())
        if entry is None or not entry.is_directory:
            return None
        oid = entry.oid
    return oid


def directory_entry(oid: str) -> Entry:
    return Entry(DIRECTORY_MODE, oid)


def put(batch: TreeMaker, parent: Descent, name: str | bytes, entry: Entry) -> Tree:
    """The root with this entry in `parent`, whose missing levels are made."""
    directory = parent.trees[-1] if parent.is_complete else EMPTY_TREE
    stored = parent.stored_name(name) if isinstance(name, str) else name
    return _rebuild(batch, parent, directory.with_entry(stored, entry))


def remove(batch: Batch, parent: Descent, name: str) -> Tree:
    """The root without this entry. Git has no empty directories, so `parent` may get a filler."""
    rest = parent.trees[-1].with_entry(parent.stored_name(name), None)
    return _rebuild(batch, parent, rest if len(rest) else placeholder(batch))


async def prune(maker: TreeMaker, root: Tree, path: str) -> Tree:
    """The root without this entry, and without the directories that held nothing else."""
    while path != paths.ROOT:
        path, name = paths.split(path)
        parent = await descend(maker, root, path)
        if len(rest := parent.trees[-1].with_entry(parent.stored_name(name), None)):
            return _rebuild(maker, parent, rest)
    return EMPTY_TREE


async def graft(batch: Batch, root: Tree, path: str, tree: str) -> Tree:
    """The root with the directory at `path` replaced, or made."""
    if path == paths.ROOT:
        return await batch.tree(tree)
    parent, name = paths.split(path)
    return put(batch, await descend(batch, root, parent), name, directory_entry(tree))


def new_directory(batch: Batch) -> Entry:
    return directory_entry(batch.add_tree(placeholder(batch)).oid)


async def check_content(
    batch: Batch, *files: tuple[str, Entry], at_hand: Mapping[str, GitObject] = {}
) -> None:
    """Refuses a `.gitmodules` or `.gitattributes` that Git would. Git itself is the judge."""
    opened = partial(batch.repository.workspace, batch.head, Priority.WRITER)
    await _judge(opened, files, lambda oid: batch.staged(oid) or at_hand.get(oid))


async def check_new_content(
    repository: Repository, files: Iterable[tuple[str, Entry]], blobs: Mapping[str, GitObject]
) -> None:
    """The same before queueing, for files whose content is all in `blobs`."""
    await _judge(repository.workspace, files, blobs.get)


async def _judge(
    opened: Callable[[], AbstractAsyncContextManager[Workspace]],
    files: Iterable[tuple[str, Entry]],
    unstored: Callable[[str], GitObject | None],
) -> None:
    checked = [(name, file) for name, file in dict.fromkeys(files) if has_checked_content(name)]
    if not checked:
        return None
    probe = [EMPTY_TREE.with_entry(name.encode(), file).stored for name, file in checked]
    probe += filter(None, map(unstored, {file.oid for _, file in checked}))
    pack = await asyncio.to_thread(write_pack, probe)
    async with opened() as workspace:
        with suppress(GitFailed):
            await workspace.index_pack(pack, strict=True)
            return await _check_attributes(workspace, checked)
    # One process judges them all, so the file to name is found by halving.
    if half := len(checked) // 2:
        await _judge(opened, checked[:half], unstored)
        await _judge(opened, checked[half:], unstored)
    raise bad_request(f"git fsck would reject this content of {quoted(checked[0][0])}")


async def _check_attributes(workspace: Workspace, files: list[tuple[str, Entry]]) -> None:
    oids = [file.oid for name, file in files if name.encode() == ATTRIBUTES and file.is_file]
    if oids:
        faults = [attributes_fault(blob.data) async for blob in workspace.read_objects(oids)]
        if fault := next(filter(None, faults), None):
            raise bad_request(f"{ATTRIBUTES.decode()}: {fault}")


def placeholder(batch: Batch) -> Tree:
    # Unique, so that Git never takes one new directory for a rename of another.
    line = f"Placeholder made {datetime.now(UTC).isoformat()} ({secrets.token_hex(4)})\n"
    return EMPTY_TREE.with_entry(b".gitkeep", Entry(FILE_MODE, batch.add_blob(line.encode())))


def _rebuild(batch: TreeMaker, place: Descent, tree: Tree) -> Tree:
    batch.add_tree(tree)
    for depth, name in reversed(list(enumerate(paths.names_of(place.path)))):
        above = place.trees[depth] if depth < len(place.trees) else EMPTY_TREE
        tree = batch.add_tree(above.with_entry(stored_name(name, above), directory_entry(tree.oid)))
    return tree
