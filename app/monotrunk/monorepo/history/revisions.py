"""From a monorepo path and a revision to a commit, and to the path within that commit's tree.

A revision is looked up in the deepest directory at or above the path that has it. A confined caller
looks only in the directories that it may read. Nothing here makes a tip.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from monotrunk.auth.caller import Caller
from monotrunk.git import ancestry, refs
from monotrunk.git.objects import is_object_id
from monotrunk.git.repository import ObjectReader, Repository
from monotrunk.git.tree import Entry, Tree
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.errors import not_found, quoted
from monotrunk.monorepo.inputs import without_nul
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.spelling import name_spelled_as, spelled_path, stored_name
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.web.errors import ApiError

THE_TIP = ("", "main", "HEAD")


@dataclass(frozen=True)
class Located:
    """A commit and a path in it. The path need not exist there: `entry` says whether it does."""

    caller: Caller  # As admitted.
    repository: Repository
    scope: str  # The directory or ImportRepo whose commit it is.
    commit: str
    inside: str  # The path from the commit's tree; `/` for its root.
    objects: ObjectReader  # The repository, and the trees that were cut down for the caller.
    root: Tree  # The commit's tree as the caller sees it. Git does not have a cut-down one.

    @property
    def path(self) -> str:
        return paths.from_root(self.scope + self.inside)

    @property
    def is_whole(self) -> bool:
        """Whether the caller may read all of the commit's tree, and of its history."""
        return self.caller.may_read(self.scope)

    async def find(self) -> Entry | None:
        return await trees.find(self.objects, self.root, self.inside)

    async def entry(self) -> Entry:
        if (found := await self.find()) is None:
            raise unknown_path(self.path)
        return found

    async def stored(self, path: str) -> bytes:
        """A monorepo path within `scope` as Git names it in this commit. Empty for the root."""
        inside = paths.relative(path, self.scope)
        above = (await trees.descend(self.objects, self.root, inside)).trees
        return b"/".join(
            stored_name(name, above[depth])
            if depth < len(above) and above[depth].get(stored_name(name, above[depth]))
            else name_spelled_as(name)
            for depth, name in enumerate(paths.names_of(inside))
        )

    async def pathspecs(self) -> list[bytes]:
        """What holds Git to the part of the path that the caller may read. Empty: all of it."""
        if self.caller.may_read(self.path):
            return [await self.stored(self.path)] if self.inside != paths.ROOT else []
        below = (each for each in self.caller.read if paths.is_below(each, self.path))
        return [await self.stored(each) for each in below]

    async def readable(self) -> Callable[[bytes], bool]:
        """Tells whether the caller may read a path that Git names in this history."""
        if self.is_whole:
            return lambda _: True
        below = (each for each in self.caller.read if paths.is_below(each, self.scope))
        prefixes = tuple([await self.stored(each) + b"/" for each in below])
        return lambda stored: (stored + b"/").startswith(prefixes)

    def spelled(self, stored: bytes) -> str:
        """The monorepo path of one that Git names in this history."""
        return paths.join(self.scope, spelled_path(stored))


async def locate(monorepo: Monorepo, caller: Caller, path: str, rev: str = "") -> Located:
    """Raises 404 for an unknown revision, and for a path of which the caller may read nothing."""
    reader = admit(monorepo, caller, path)
    path, rev = paths.from_root(path), without_nul("rev", rev)
    # No tree holds `..`, and Git would take it for a way up.
    if ".." in paths.names_of(path) or not (reader.may_read(path) or reader.leads_to_a_scope(path)):
        raise unknown_path(path)
    imported = await monorepo.import_serving(path)
    repository = imported.repository if imported else monorepo.repository
    if rev in THE_TIP:
        found = await _tip(monorepo, imported, path)
    elif imported:
        found = await _in_import(reader, imported, rev)
    else:
        found = await in_directories(monorepo, reader, path, rev)
    if found is None:
        raise not_found(f"revision not found: {quoted(rev or 'HEAD')}")
    tree = await repository.tree_of(found.oid)
    objects, root = await scopes.visible_tree(reader, repository, tree, found.scope)
    inside = paths.relative(path, found.scope)
    return Located(reader, repository, found.scope, found.oid, inside, objects, root)


async def at_tip_of(monorepo: Monorepo, located: Located, directory: str) -> Located:
    """The same path at the tip of a directory above, instead of at the nearest tip."""
    if located.repository is not monorepo.repository or directory == located.scope:
        return located
    above = await locate(monorepo, located.caller, directory)
    return replace(above, inside=paths.relative(located.path, above.scope))


def admit(monorepo: Monorepo, caller: Caller, spelled: str) -> Caller:
    reader = monorepo.access.reader(caller)
    paths.refuse(spelled, paths.HAS_NUL if "\0" in spelled else paths.extent_fault(spelled))
    return reader


def unknown_path(path: str) -> ApiError:
    return not_found(f"path not found: {quoted(path)}")


async def in_directories(
    monorepo: Monorepo, reader: Caller, path: str, rev: str
) -> ScopedCommit | None:
    """A commit id or a ref's name, in the directories at and above a canonical path."""
    repository = monorepo.repository
    readable = [each for each in reversed(paths.lineage(path)) if reader.may_read(each)]
    names = [] if is_object_id(rev) else _ref_names(rev)
    directories = await refs.heads_and_named(monorepo.database, repository.id, readable, names)
    if not names:
        # Looking for an absent object takes longer, which would tell a confined reader of others.
        may_exist = reader.is_confined or await repository.has_commit(rev.lower())
        return await _holder(repository, directories, rev.lower()) if may_exist else None
    found = [(scope, name) for scope in directories for name in names if name in directories[scope]]
    if monorepo.protection.overlaps(path):  # Or an unreviewed branch could pass for a tag above.
        found.sort(key=lambda each: names.index(each[1]))
    for scope, name in found:
        known = directories[scope]
        oid = known[name]
        if own := await _holder(repository, {scope: known}, oid):
            return own
        # A tag whose target lies outside its directory's history.
        if not reader.is_confined and await repository.has_commit(oid):
            return await _holder(repository, directories, oid) or ScopedCommit(oid, scope)
    return None


async def _holder(
    repository: Repository, directories: Mapping[str, Mapping[str, str]], commit: str
) -> ScopedCommit | None:
    """In the first of the directories, each given with its refs, that has the commit."""
    for scope, known in directories.items():
        others = {
            oid
            for name, oid in known.items()
            if name != tips.MAIN and not name.startswith(tips.TAG_PREFIX)
        }
        if await ancestry.reaches(repository, scope, known.get(tips.MAIN), others, commit):
            return ScopedCommit(commit, scope)
    return None


async def _tip(monorepo: Monorepo, imported: ImportRepo | None, path: str) -> ScopedCommit | None:
    if imported:
        return ScopedCommit(imported.head, imported.path) if imported.head else None
    scope, commit = (await monorepo.tips.at_and_above(path)).popitem()
    return ScopedCommit(commit, scope)


async def _in_import(reader: Caller, imported: ImportRepo, rev: str) -> ScopedCommit | None:
    """An ImportRepo's objects are its own, so any commit among them will do."""
    if not reader.may_read(imported.path):
        return None
    repository = imported.repository
    if is_object_id(rev):
        candidates = [rev.lower()]
    else:
        database = repository.resources.database
        named = [await refs.resolve(database, repository.id, "/", each) for each in _ref_names(rev)]
        candidates = [oid for oid in named if oid]
    for oid in candidates:
        if await repository.has_commit(oid):
            return ScopedCommit(oid, imported.path)
    return None


def _ref_names(rev: str) -> list[str]:
    """In Git's order of preference."""
    in_full = [rev] if rev.startswith("refs/") else []
    return [*in_full, tips.TAG_PREFIX + rev, tips.BRANCH_PREFIX + rev]
