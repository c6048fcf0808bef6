"""What a caller may read at a path, as one tree that git can be run on.

Git gets that tree's id and no path, so it cannot reach what the tree leaves out.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from monotrunk.git.objects import GitObject
from monotrunk.git.packs import write_pack
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.revisions import Located, unknown_path
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import trees


class Selection(NamedTuple):
    located: Located
    directory: str  # What the tree stands for: the path, or the parent of a file.
    tree: Tree
    unstored: list[GitObject]  # What exists only in memory, and has to be handed to git.

    async def starting_at(self, path: bytes) -> "Selection":
        """Without the files that come before this one in Git's order. It need not exist."""
        *directories, file = path.split(b"/")
        levels = [self.tree]
        for name in directories:
            entry = levels[-1].get(name)
            if not (entry and entry.is_directory):
                break
            levels.append(await self.located.objects.tree(entry.oid))
        keys = [*(name + b"/" for name in directories), file]
        made: list[Tree] = []
        for key, level in reversed(list(zip(keys, levels, strict=False))):
            rest = level.starting_at(key)
            if made:
                rest = rest.with_entry(key[:-1], trees.directory_entry(made[-1].oid))
            made.append(rest)
        unstored = [*self.unstored, *(each.stored for each in made)]
        return self._replace(tree=made[-1], unstored=unstored)

    @asynccontextmanager
    async def workspace(self, *more: GitObject) -> AsyncIterator[Workspace]:
        async with self.located.repository.workspace() as workspace:
            if objects := {*self.unstored, *more}:
                await workspace.index_pack(write_pack(objects))
            yield workspace


async def select(located: Located) -> Selection:
    """A file stands alone in its directory. Raises 404 if there is neither file nor directory."""
    entry = await located.entry()
    if entry.is_submodule:
        raise unknown_path(located.path)
    if entry.is_directory:
        tree = await located.objects.tree(entry.oid)
        return Selection(located, located.path, tree, await _cut_down(located, located.path, tree))
    name = (await located.stored(located.path)).rpartition(b"/")[2]
    tree = EMPTY_TREE.with_entry(name, entry)
    return Selection(located, paths.split(located.path)[0], tree, [tree.stored])


async def _cut_down(located: Located, path: str, tree: Tree) -> list[GitObject]:
    """The trees between a directory and the scopes below it."""
    if located.caller.may_read(path):
        return []
    found = [tree.stored]
    for name, is_directory in tree.names():
        if is_directory and (entry := tree.get(name)):
            below = paths.join(path, spelled_name(name, tree))
            found += await _cut_down(located, below, await located.objects.tree(entry.oid))
    return found
