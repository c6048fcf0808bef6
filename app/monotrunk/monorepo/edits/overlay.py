"""Many changes laid over a tree, in order. Each directory that they touch is then built once."""

import stat
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from monotrunk.git.batch import Batch
from monotrunk.git.names import is_reserved
from monotrunk.git.objects import ZERO_ID
from monotrunk.git.repository import ObjectReader
from monotrunk.git.tree import EMPTY_TREE, EXECUTABLE_MODE, FILE_MODE, Entry, Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits.changes import Delete, Relocate, Write
from monotrunk.monorepo.errors import bad_request, conflict, not_found, path_conflict, quoted
from monotrunk.monorepo.spelling import stored_name
from monotrunk.monorepo.trunk import trees


@dataclass(slots=True, eq=False)
class Folder:
    """A directory that is being changed or moved."""

    base: Tree
    origin: str | None  # Where `base` stood. None for a new directory.
    was_moved: bool = False
    changed: dict[str, "Folder | Entry | None"] = field(default_factory=dict)  # By listed name.
    brought_names: dict[str, bytes] = field(default_factory=dict)  # Those that are not UTF-8.
    built: Tree = EMPTY_TREE

    def stored_name(self, name: str) -> bytes:
        return self.brought_names.get(name) or stored_name(name, self.base)

    def bring_name(self, path: str, stored: bytes) -> None:
        """A listing spells these bytes by their neighbours, so they may be taken all the same."""
        name = paths.split(path)[1]
        if stored != (own := self.stored_name(name)):
            if self.base.get(own) or self.base.get(stored) or stored in self.brought_names.values():
                raise conflict(f"{quoted(path)} already exists")
            self.brought_names[name] = stored

    def get(self, name: str) -> "Folder | Entry | None":
        return self.changed[name] if name in self.changed else self.base.get(self.stored_name(name))


class Placed(NamedTuple):
    path: str
    folder: Folder
    is_inside_moved: bool


class Overlay:
    def __init__(self, reader: ObjectReader, root: Tree, top: str) -> None:
        """`root` is the tree of the directory `top`, which holds every path."""
        self.removed_directories: list[str] = []
        self.moved_files: list[tuple[str, Entry]] = []  # By destination.
        self._reader = reader
        self._top = top
        self._root = Folder(root, top)

    async def apply(self, steps: Iterable[Write | Relocate | Delete]) -> None:
        written_in, parent = None, None
        for step in steps:
            # Only a move or a deletion could take the last write's directory away.
            directory, _, name = step.path.rpartition("/")
            if directory != written_in:
                parent, name = await self._parent_of(step.path, makes=isinstance(step, Write))
            written_in = directory if isinstance(step, Write) else None
            found = parent.get(name) if parent else None
            _require_expected(step.path, step.expected, found)
            if parent and isinstance(step, Write):
                parent.changed[name] = _written(step, found)
                continue
            if parent is None or found is None:
                raise not_found(f"{quoted(step.path)} not found")
            if _is_directory(found):
                self.removed_directories.append(step.path)
            if isinstance(step, Relocate):
                await self._move(parent, name, found, step.to)
            parent.changed[name] = None

    def folders(self) -> list[Placed]:
        """Where each has ended up, parents first."""
        placed = [Placed(self._top, self._root, False)]
        for path, folder, is_inside_moved in placed:
            if has_moved := is_inside_moved or folder.was_moved:
                paths.refuse(path, paths.extent_fault(path))
            for name, child in folder.changed.items():
                if isinstance(child, Folder):
                    placed.append(Placed(paths.join(path, name), child, has_moved))
        return placed

    async def _move(self, source: Folder, name: str, moved: Folder | Entry, to: str) -> None:
        target, new_name = await self._parent_of(to, makes=True)
        assert target
        if target.get(new_name):
            raise conflict(f"{quoted(to)} already exists")
        # A name that is not UTF-8 keeps its bytes, unless the entry is given another.
        if new_name == name and (stored := source.stored_name(name)) != name.encode():
            target.bring_name(to, stored)
        if isinstance(moved, Entry) and moved.is_directory:
            moved = await self._open(source, name, moved)
        if isinstance(moved, Entry):
            self.moved_files.append((to, moved))
        elif is_reserved(new_name, is_directory=True):
            raise bad_request(paths.reserved_name(new_name))
        else:
            moved.was_moved = True
        target.changed[new_name] = moved

    async def _parent_of(self, path: str, *, makes: bool) -> tuple[Folder | None, str]:
        *names, last = path[len(self._top) :].removeprefix("/").split("/")
        folder = self._root
        for depth, name in enumerate(names):
            child = folder.get(name)
            if isinstance(child, Entry) and child.is_directory:
                child = folder.changed[name] = await self._open(folder, name, child)
            elif child is None and makes:
                child = folder.changed[name] = Folder(EMPTY_TREE, None)
            if not isinstance(child, Folder):
                if makes:
                    raise path_conflict(path, paths.join(self._top, "/".join(names[: depth + 1])))
                return None, last
            folder = child
        return folder, last

    async def _open(self, parent: Folder, name: str, entry: Entry) -> Folder:
        origin = parent.origin and paths.join(parent.origin, name)
        return Folder(await self._reader.tree(entry.oid), origin)


def build(batch: Batch, folders: list[Placed]) -> Tree:
    """The new root. Git has no empty directories, so one that was emptied gets a filler."""
    for _, folder, _ in reversed(folders):
        entries = {
            folder.stored_name(name): (
                trees.directory_entry(each.built.oid) if isinstance(each, Folder) else each
            )
            for name, each in folder.changed.items()
        }
        tree = folder.base.with_entries(entries)
        if not len(tree):
            tree = trees.placeholder(batch)
        folder.built = tree if tree.oid == folder.base.oid else batch.add_tree(tree)
    return folders[0].folder.built


def _is_directory(found: Folder | Entry) -> bool:
    return isinstance(found, Folder) or found.is_directory


def _require_expected(path: str, expected: str | None, found: Folder | Entry | None) -> None:
    """A directory counts with the id that it had before this commit."""
    if expected is None:
        return
    actual = found.base.oid if isinstance(found, Folder) else found.oid if found else ZERO_ID
    if actual != expected:
        state = f"is now {actual}" if found else "does not exist"
        raise conflict(f"expected_oid does not match: {quoted(path)} {state}")


def _written(step: Write, old: Folder | Entry | None) -> Entry:
    if isinstance(old, Folder) or (old and old.is_directory):
        raise conflict(f"{quoted(step.path)} is a directory; delete it first")
    is_executable = step.is_executable
    if is_executable is None:
        is_executable = bool(old and old.is_file and old.mode & stat.S_IXUSR)
    return Entry(EXECUTABLE_MODE if is_executable else FILE_MODE, step.blob)
