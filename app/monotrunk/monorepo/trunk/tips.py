"""Path tips, and how they follow a write.

Two things hold after every write: each tip's tree is its directory in the root tree, and each
tip descends from what it was before. A tip whose directory has gone is kept as a tombstone.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from monotrunk.git import refs
from monotrunk.git.batch import Batch
from monotrunk.git.objects import EMPTY_TREE_ID, Commit, Description
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk import trees
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.storage.database import Database

BRANCH_PREFIX = "refs/heads/"
TAG_PREFIX = "refs/tags/"
MAIN = "refs/heads/main"
TOMBSTONE = "tombstone"

_MAX_COPIED_MESSAGE_BYTES = 4 * 1024 * 1024
_SOURCE_TRAILER = re.compile(rb"^Mono-Source: (/.*)@([0-9a-f]{40})\n*\Z", re.MULTILINE)


class Brought(NamedTuple):
    """Copied history that joins a tip."""

    heads: Sequence[str]
    continues: str | None = None  # The tip that its one head descends from, if it does.


def marked(description: Description, source: ScopedCommit) -> Description:
    trailer = f"Mono-Source: {source.scope}@{source.oid}"
    is_marked = description.message.endswith(f"{trailer}\n".encode())
    return description if is_marked else description.with_trailer(trailer)


def summary_of(head: Commit, count: int, path: str) -> Description:
    """What other tips say when they take on many commits at once."""
    message = Description.now(f"Land {count} commits at {path}").message
    return replace(head.description.in_utf8(), message=message)


def source_named_in(commit: Commit) -> ScopedCommit | None:
    """What `marked` wrote. Anyone may push a message that ends so."""
    found = _SOURCE_TRAILER.search(commit.data[-4096:])
    return ScopedCommit(found[2].decode(), found[1].decode(errors="replace")) if found else None


async def committed(database: Database, path: str) -> str | None:
    return await refs.resolve(database, MONOREPO_ID, path, MAIN)


async def committed_tombstone(database: Database, path: str) -> str | None:
    return await refs.resolve(database, MONOREPO_ID, path, TOMBSTONE)


async def committed_at_and_above(database: Database, path: str) -> dict[str, str]:
    """From the root down."""
    return await refs.find(database, MONOREPO_ID, paths.lineage(path), MAIN)


async def committed_root(database: Database) -> str:
    commit = await committed(database, paths.ROOT)
    assert commit, "start-up makes the root tip"
    return commit


async def root_tip(batch: Batch) -> str:
    return (await batch.refs([paths.ROOT], MAIN))[paths.ROOT]


async def root_tree(batch: Batch) -> Tree:
    return await batch.tree_of(await root_tip(batch))


async def at_and_above(batch: Batch, path: str) -> dict[str, str]:
    """The tips of a path and its ancestors, from the root down."""
    return await batch.refs(paths.lineage(path), MAIN)


async def changed_below(batch: Batch, path: str, versions: Sequence[str | None]) -> list[str]:
    """The tips strictly below `path` that change as its tree goes through `versions`.

    The walk enters only directories that both changed and hold a tip, so its cost does not grow
    with the number of tips.
    """
    return await changed_below_each(batch, {path: versions} if versions[0] else {})


async def changed_below_each(batch: Batch, level: Mapping[str, Sequence[str | None]]) -> list[str]:
    """The same for many directories, in one walk."""
    found: list[str] = []
    while level:
        children: dict[str, Sequence[str | None]] = {}
        for directory in await _holding_tips(batch, level):
            old, *new = [await batch.tree(oid or EMPTY_TREE_ID) for oid in level[directory]]
            for name in {name for tree in new for name in old.directories_changed_in(tree)}:
                entries = (tree.get(name) for tree in (old, *new))
                ids = (entry.oid if entry and entry.is_directory else None for entry in entries)
                with suppress(UnicodeDecodeError):  # No URL names it, so it has no tip.
                    children[paths.join(directory, name.decode())] = list(dict.fromkeys(ids))
        found += await batch.refs(children, MAIN)
        level = children
    return found


async def follow(
    batch: WriteBatch,
    followers: Collection[str],
    root: Tree,
    source: ScopedCommit,
    description: Description,
    brought: Mapping[str, Brought],
    *,
    is_summary: bool = False,
) -> None:
    """Brings tips in line with `root`, each by a copy of the commit at `source`.

    A summary that comes with the commits that it sums up is no copy of any of them.
    """
    if len(followers) * len(description.message) > _MAX_COPIED_MESSAGE_BYTES:
        description = description.without_body()
    description = marked(description, source)
    for path in followers:
        tip, tree = await batch.ref(path, MAIN), await trees.directory_id(batch, root, path)
        if tree and not (tip and (await batch.commit(tip)).tree == tree):
            heads, continues = brought.get(path, Brought([]))
            if continues and continues == tip and (await batch.commit(heads[0])).tree == tree:
                await move(batch, path, heads[0])
                continue
            copy = await extend(batch, path, tree, description, heads)
            if not (is_summary and heads):
                batch.journal.add_copy(ScopedCommit(copy, path), source)
        elif tip and not tree:
            batch.set_ref(path, MAIN, None)
            batch.set_ref(path, TOMBSTONE, tip)


async def last(batch: Batch, path: str) -> str | None:
    """What the path's next commit builds on: its tip, or else its tombstone."""
    return await batch.ref(path, MAIN) or await batch.ref(path, TOMBSTONE)


async def extend(
    batch: Batch, path: str, tree: str, description: Description, merged: Sequence[str] = ()
) -> str:
    commit = batch.add_commit(tree, await last(batch, path), description, merged)
    await move(batch, path, commit)
    return commit


async def move(batch: Batch, path: str, commit: str) -> None:
    if not await batch.ref(path, MAIN):
        batch.set_ref(path, TOMBSTONE, None)
    batch.set_ref(path, MAIN, commit)


async def followers_of(batch: Batch, path: str, versions: Sequence[str | None]) -> list[str]:
    """The other tips that a change to the whole directory at `path` can move."""
    above = [each for each in await at_and_above(batch, path) if each != path]
    return above + await changed_below(batch, path, list(dict.fromkeys(versions)))


async def _holding_tips(batch: Batch, directories: Collection[str]) -> set[str]:
    rows = await batch.transaction.fetch("monorepo/tip_find_holders", list(directories))
    staged = (scope for scope, name in batch.changed_refs if name == MAIN)
    above_staged = {each for scope in staged for each in paths.lineage(scope)[:-1]}
    return {row["directory"] for row in rows} | above_staged.intersection(directories)
