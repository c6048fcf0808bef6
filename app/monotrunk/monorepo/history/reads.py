"""Listing directories and reading files.

A path may be spelled loosely, and answers keep its spelling. An empty revision means the tip.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git.blobs import Blob, open_blob
from monotrunk.git.objects import is_object_id
from monotrunk.git.refs import resolve
from monotrunk.git.repository import MissingObject, ObjectReader, Repository
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.errors import bad_request, not_found
from monotrunk.monorepo.history import revisions
from monotrunk.monorepo.inputs import well_encoded, without_nul
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import trees
from monotrunk_models.monorepo import TreeItem


class Directory(NamedTuple):
    tree: Tree
    ancestors: dict[str, Tree]  # By path.


class File(NamedTuple):
    oid: str
    mount: str  # The ImportRepo that holds it, or the root.
    blob: Blob


class _View(NamedTuple):
    """The tree that a read looks into."""

    caller: Caller
    repository: Repository
    objects: ObjectReader  # The same, and the trees that were cut down for a confined caller.
    mount: str  # Where the tree's root is in the monorepo.
    root: Tree
    path: str  # What was asked for, from the tree's root.


async def read_directory(
    monorepo: Monorepo, caller: Caller, spelled: str, revision: str = ""
) -> Directory:
    view = await _open_view(monorepo, caller, spelled, revision)
    descent = await trees.descend(view.objects, view.root, view.path)
    if descent.directory is None:
        failed = paths.join(view.mount, descent.stopped_at[1:])
        raise not_found(
            f"tree path not found: {spelled if descent.stopped_at == view.path else failed}"
        )
    levels = paths.lineage(spelled)
    mount_depth = len(levels) - len(descent.trees)
    ancestors = dict(zip(levels[mount_depth:-1], descent.trees, strict=False))
    if mount_depth:
        root = await monorepo.repository.tree_of(await monorepo.tips.root())
        objects, root = await scopes.visible_tree(view.caller, monorepo.repository, root)
        above = await trees.descend(objects, root, levels[mount_depth - 1])
        ancestors.update(zip(levels, above.trees, strict=False))
    if not spelled.startswith("/"):
        ancestors.pop(paths.ROOT, None)
    return Directory(descent.directory, ancestors)


def items_of(tree: Tree, directory: str) -> list[TreeItem]:
    prefix = directory if directory.endswith("/") or not directory else f"{directory}/"
    return [_item(prefix, tree, *each) for each in tree.names()]


@asynccontextmanager
async def open_file(
    monorepo: Monorepo, caller: Caller, spelled: str, revision: str = ""
) -> AsyncIterator[File | None]:
    """None if there is no file or symlink at the path."""
    view = await _open_view(monorepo, caller, spelled, revision)
    entry = await trees.find(view.objects, view.root, view.path)
    if entry is None or entry.is_directory or entry.is_submodule:
        yield None
        return
    async with open_blob(view.repository, entry.oid) as blob:
        if blob is None:
            raise MissingObject(entry.oid)
        is_imported = view.repository is not monorepo.repository
        yield File(entry.oid, view.mount if is_imported else paths.ROOT, blob)


@asynccontextmanager
async def open_raw_blob(
    monorepo: Monorepo, caller: Caller, spelled: str, oid: str
) -> AsyncIterator[Blob]:
    """A blob by its id, from the repository that serves the path."""
    reader = revisions.admit(monorepo, caller, spelled)
    if not is_object_id(well_encoded("oid", oid)):
        raise bad_request("oid must be 40 hexadecimal digits")
    imported = await monorepo.import_serving(spelled)
    is_imported = imported and reader.may_read(imported.path)
    repository = imported.repository if imported and is_imported else monorepo.repository
    await repository.drop_lost_writes()
    if not await scopes.can_reach(reader, repository, oid.lower()):
        raise not_found(f"blob not found: {oid}")
    async with open_blob(repository, oid.lower()) as blob:
        if blob is None:
            raise not_found(f"blob not found: {oid}")
        yield blob


async def read_raw_tree(monorepo: Monorepo, caller: Caller, spelled: str, oid: str = "") -> bytes:
    """The directory as Git stores it. Empty if there is none, or if its id is not `oid`."""
    view = await _open_view(monorepo, caller, spelled)
    tree = (await trees.descend(view.objects, view.root, view.path)).directory
    expected = without_nul("oid", oid).lower()
    return tree.stored.data if tree is not None and expected in ("", tree.oid) else b""


async def _open_view(monorepo: Monorepo, caller: Caller, spelled: str, refs: str = "") -> _View:
    reader = revisions.admit(monorepo, caller, spelled)
    refs = without_nul("refs", refs).strip(paths.WHITE_SPACE)
    imported = await monorepo.import_serving(spelled)
    if imported and not (reader.may_read(imported.path) or reader.leads_to_a_scope(imported.path)):
        imported = None
    mount = imported.path if imported else paths.ROOT
    repository = imported.repository if imported else monorepo.repository
    # A name at the root goes before a deeper one, and a directory's commit before a stray one.
    is_id, is_readable = is_object_id(refs), reader.may_read(mount)
    commit = await _named(repository, refs) if refs and is_readable and not is_id else None
    if commit is None and refs not in revisions.THE_TIP:
        path = paths.from_root(spelled)
        found = None if imported else await revisions.in_directories(monorepo, reader, path, refs)
        if found:
            commit, mount = found
        elif is_id and is_readable and await repository.has_commit(refs.lower()):
            commit = refs.lower()
        else:
            raise not_found(f"{'commit' if is_id else 'ref'} not found: {refs}")
    if commit is None:
        commit = imported.head if imported else await monorepo.tips.root()
    if commit is None:
        raise not_found(f"tree path not found: {mount}")
    inside = paths.relative(paths.from_root(spelled), mount)
    objects, root = await scopes.visible_tree(
        reader, repository, await repository.tree_of(commit), mount
    )
    return _View(reader, repository, objects, mount, root, inside)


async def _named(repository: Repository, refs: str) -> str | None:
    database = repository.resources.database
    for name in (f"refs/tags/{refs}", f"refs/heads/{refs}"):
        oid = await resolve(database, repository.id, paths.ROOT, name)
        if oid and await repository.has_commit(oid):
            return oid
    return None


def _item(prefix: str, tree: Tree, raw_name: bytes, is_directory: bool) -> TreeItem:
    name = spelled_name(raw_name, tree)
    return {
        "name": name,
        "path": prefix + name,
        "content_type": "directory" if is_directory else "file",
    }
