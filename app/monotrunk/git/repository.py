"""One repository as a process sees it: trees and commits in memory, over the disk cache."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.git.cache import Cache
from monotrunk.git.checksums import Checksums
from monotrunk.git.disk import Scratch, take_turn
from monotrunk.git.objects import BLOB, COMMIT, EMPTY_TREE_ID, TREE, Commit, GitObject
from monotrunk.git.pack_log import (
    MONOREPO_ID,
    Diverged,
    Log,
    PackVanished,
    Position,
    RepositoryRemoved,
    joined,
)
from monotrunk.git.pack_reader import PackDirectory, TooLarge
from monotrunk.git.packs import read_back
from monotrunk.git.process import Doubt, Git, Priority
from monotrunk.git.rows import Row
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.storage.collector import Collector
from monotrunk.storage.database import Connection, Database
from monotrunk.storage.objects import ObjectStore

Parsed = Tree | Commit
Remembered = Parsed | GitObject  # The last is a small blob.
Memory = LRUCache[tuple[int, str], Remembered]

# Up to this size a file is read without a git process.
SMALL_BLOB_BYTES = 1024 * 1024

# Another process's writes are read straight from their rows up to this size.
_FOLLOW_BYTES = 4 * 1024 * 1024
_FOLLOW_EXPANDED_BYTES = 64 * 1024 * 1024


class MissingObject(Exception):
    """An id that a ref or another object gave is not in the log, or is of another kind."""


class Ref(NamedTuple):
    name: str
    oid: str
    peeled: str | None = None


class Snapshot(NamedTuple):
    """Refs, and the log position that holds their objects."""

    refs: list[Ref]
    default_branch: str
    head: Position

    @property
    def ids(self) -> dict[str, str]:
        return {ref.name: ref.oid for ref in self.refs}


@dataclass(frozen=True)
class GitResources:
    """What all the repositories of a process share."""

    database: Database
    objects: ObjectStore
    collector: Collector
    git: Git
    scratch: Scratch
    cache_root: Path
    memory: Memory
    checksums: Checksums
    # The ids of repositories whose history is being read. Each is in it at most once.
    graph_requests: asyncio.Queue[int] = field(default_factory=asyncio.Queue)

    @contextmanager
    def workspace(self, priority: Priority) -> Iterator[Workspace]:
        with self.scratch.directory() as path:
            yield Workspace(self.git, path, self.checksums, priority)


def parse(stored: GitObject) -> Parsed:
    if stored.kind == TREE:
        return Tree(stored)
    if stored.kind == COMMIT:
        return Commit.read(stored.oid, stored.data)
    raise MissingObject(stored.oid)


class ObjectReader:
    """Somewhere that trees and commits can be read by id."""

    async def read(self, oid: str) -> Parsed:
        raise NotImplementedError

    async def tree(self, oid: str) -> Tree:
        found = EMPTY_TREE if oid == EMPTY_TREE_ID else await self.read(oid)
        if not isinstance(found, Tree):
            raise MissingObject(oid)
        return found

    async def commit(self, oid: str) -> Commit:
        found = await self.read(oid)
        if not isinstance(found, Commit):
            raise MissingObject(oid)
        return found

    async def tree_of(self, commit: str) -> Tree:
        return await self.tree((await self.commit(commit)).tree)


class TreeMaker(ObjectReader):
    """Somewhere that new trees can be put as well."""

    def add_tree(self, tree: Tree) -> Tree:
        raise NotImplementedError


class Repository(ObjectReader):
    def __init__(self, repo_id: int, resources: GitResources) -> None:
        self.id = repo_id
        self.resources = resources
        self.log = Log(repo_id, resources.database, resources.objects)
        self.cache = Cache(resources.cache_root, self.log, resources.workspace, resources.checksums)
        # The wide trees that are known to be in rows, and so can be the bases of later ones.
        self.depths: LRUCache[str, int] = LRUCache(4096)
        self._packs = PackDirectory(self.cache.pack_directory)
        # What memory holds is of this log's history, up to here.
        self._known: Position | None = None
        self._loading = asyncio.Lock()

    async def read(self, oid: str) -> Parsed:
        found = self._read_locally(oid)
        if found is None:
            found = await self._load(oid, self._read_locally)
        if found is None or isinstance(found, GitObject):
            raise MissingObject(oid)
        return found

    def commit_at_hand(self, oid: str) -> Commit | None:
        """For a commit's id that git gave. None unless it can be read without waiting."""
        found = self._read_locally(oid)
        return found if isinstance(found, Commit) else None

    async def small_blob(self, oid: str) -> bytes | None:
        """A file's content, or None if no blob has this id. Raises `TooLarge`."""
        found = await self._read_small(oid)
        return found.data if isinstance(found, GitObject) and found.kind == BLOB else None

    async def drop_lost_writes(self) -> None:
        """Before looking up an id from a client, which a failover may have taken out of the log."""
        await self.synchronize()
        if (position := self.cache.position()) != self._known:
            try:
                await self.log.entries_after(position)
            except Diverged:
                await self._reopen()

    async def has_commit(self, oid: str) -> bool:
        """For ids from a client, which may name nothing, or a blob too large to read."""
        if (self.id, oid) not in self.resources.memory:
            await self.drop_lost_writes()
        with suppress(TooLarge):
            found = await self._read_small(oid)
            return (
                found.kind == COMMIT if isinstance(found, GitObject) else isinstance(found, Commit)
            )
        async with self.workspace() as workspace:
            (info,) = await workspace.describe([oid])
        return info is not None and info.kind == COMMIT

    async def snapshot(self, scope: str, queries: Connection | None = None) -> Snapshot:
        rows = await (queries or self.resources.database).fetch("git/ref_list", self.id, scope)
        if not rows:
            raise RepositoryRemoved
        refs = [Ref(row["name"], row["oid"], row["peeled"]) for row in rows if row["name"]]
        head = Position(rows[0]["head_seq"], rows[0]["head_stamp"])
        return Snapshot(refs, rows[0]["default_branch"], head)

    @asynccontextmanager
    async def workspace(
        self, head: Position | None = None, priority: Priority = Priority.REQUEST
    ) -> AsyncIterator[Workspace]:
        """A place to run git on all that is committed so far, or at least up to `head`."""
        with self.resources.workspace(priority) as workspace:
            await self.lend_to(workspace, head)
            yield workspace

    async def lend_to(self, workspace: Workspace, head: Position | None = None) -> None:
        await self.catch_up(head)
        workspace.borrow([self.cache.objects], self.cache.guard())

    async def catch_up(self, head: Position | None = None) -> None:
        priority = Priority.WRITER if self.id == MONOREPO_ID else Priority.REQUEST
        await self.cache.catch_up(priority, head)

    async def synchronize(self) -> None:
        """Makes everything committed so far readable, however long that takes."""
        if not await self._follow(self.log):
            await self._reopen()
            self._known = self.cache.position()

    async def follow_quickly(self, transaction: Connection, head: Position) -> bool:
        """Like `synchronize`, for a writer that holds the lock. False if it would be slow."""
        if self._known == head:
            return True
        return await self._follow(Log(self.id, transaction, self.resources.objects))

    def remember(self, objects: Iterable[Remembered], row: Row, head: Position) -> None:
        """Takes in what this process has just committed."""
        for each in objects:
            self._keep(each)
        self.depths.update(row.depths())
        self._known = head

    def forget(self) -> None:
        self._known = None
        self.depths.clear()
        self.close_files()
        memory = self.resources.memory
        for key in [key for key in memory if key[0] == self.id]:
            del memory[key]

    def close_files(self) -> None:
        self._packs.close()

    async def _read_small(self, oid: str) -> Remembered | None:
        def read(oid: str) -> Remembered | None:
            known = self.resources.memory.get((self.id, oid))
            return self._packs.read(oid, SMALL_BLOB_BYTES) if known is None else known

        found = read(oid)
        return await self._load(oid, read) if found is None else found

    async def _load(self, oid: str, read: Callable[[str], Remembered | None]) -> Remembered | None:
        """Tries ever more costly ways to make an object readable."""
        async with take_turn(self._loading):
            for load in (self.synchronize, self._reopen, self._reopen_inspected):
                if (found := read(oid)) is not None:
                    return found
                await load()
            confirm = self.cache.guard()
            if (found := read(oid)) is None:
                await confirm(Doubt.NONE)  # It is absent only if the cache was whole just now.
            return found

    async def _reopen(self) -> None:
        await self.catch_up()
        self.close_files()

    async def _reopen_inspected(self) -> None:
        await self.cache.inspect(Doubt.FAILURE if self._packs.has_met_damage else Doubt.ABSENCE)
        await self._reopen()

    async def _follow(self, log: Log) -> bool:
        known = self._known
        try:
            if known is None:
                raise Diverged
            spans = list(joined(await log.entries_after(known)))
            if not spans:
                return True
            if len(spans) > 1 or spans[0].object_key or spans[0].size > _FOLLOW_BYTES:
                return False
            rows = await log.read_rows(spans[0])
        except Diverged:
            self.forget()
            return False
        except PackVanished:
            return False
        if not self._take_in(rows):
            return False
        if self._known == known:
            self._known = Position(spans[0].hi, spans[0].stamp)
        return True

    def _take_in(self, rows: list[Row]) -> bool:
        """False if their deltas need a tree that is not at hand, or come to too much."""

        def earlier_tree(oid: str) -> bytes:
            if isinstance(found := self._read_locally(oid), Tree):
                return found.stored.data
            raise MissingObject(oid)

        room = _FOLLOW_EXPANDED_BYTES
        try:
            for row in rows:
                for stored in read_back(row.pack, earlier_tree):
                    if (room := room - len(stored.data)) < 0:
                        return False
                    if stored.kind in (TREE, COMMIT, BLOB):
                        self._keep(stored if stored.kind == BLOB else parse(stored))
                self.depths.update(row.depths())
        except MissingObject:
            return False
        return True

    def _read_locally(self, oid: str) -> Remembered | None:
        found = self.resources.memory.get((self.id, oid))
        if found is None and (stored := self._packs.read(oid)):
            self._keep(found := parse(stored))
        return found

    def _keep(self, each: Remembered) -> None:
        if isinstance(each, GitObject) and len(each.data) > SMALL_BLOB_BYTES:
            return
        with suppress(ValueError):  # Larger than the whole memory budget.
            self.resources.memory[self.id, each.oid] = each
