"""One repository as a process sees it: trees and commits in memory, over the disk cache."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.git.cache import Cache
from monotrunk.git.disk import Scratch
from monotrunk.git.log import (
    MONOREPO_ID,
    Diverged,
    Log,
    PackVanished,
    Position,
    RepositoryRemoved,
    joined,
)
from monotrunk.git.objects import COMMIT, EMPTY_TREE_ID, TREE, Commit, GitObject
from monotrunk.git.packs import PackDirectory, trees_and_commits
from monotrunk.git.process import Git, Priority
from monotrunk.git.tree import EMPTY_TREE, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.storage.collector import Collector
from monotrunk.storage.database import Connection, Database
from monotrunk.storage.objects import ObjectStore

Parsed = Tree | Commit
Memory = LRUCache[tuple[int, str], Parsed]

# Another process's writes are read straight from their rows up to this size.
_FOLLOW_BYTES = 4 * 1024 * 1024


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
class Resources:
    """What all the repositories of a process share."""

    database: Database
    objects: ObjectStore
    collector: Collector
    git: Git
    scratch: Scratch
    cache_root: Path
    memory: Memory

    @contextmanager
    def workspace(self, priority: Priority, borrowed: Path | None = None) -> Iterator[Workspace]:
        with self.scratch.directory() as path:
            yield Workspace(self.git, path, borrowed, priority)


def parse(stored: GitObject) -> Parsed:
    if stored.kind == TREE:
        return Tree(stored)
    if stored.kind == COMMIT:
        return Commit.read(stored.oid, stored.data)
    raise MissingObject(stored.oid)


class Reader:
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


class Repository(Reader):
    def __init__(self, repo_id: int, resources: Resources) -> None:
        self.id = repo_id
        self.resources = resources
        self.log = Log(repo_id, resources.database, resources.objects)
        self.cache = Cache(resources.cache_root, self.log, resources.workspace)
        self._packs = PackDirectory(self.cache.pack_directory)
        # What memory holds is of this log's history, up to here.
        self._known: Position | None = None
        self._loading = asyncio.Lock()

    async def read(self, oid: str) -> Parsed:
        if (found := self._read_locally(oid)) is not None:
            return found
        async with self._loading:
            for load in (self.synchronize, self.catch_up):
                if (found := self._read_locally(oid)) is not None:
                    return found
                await load()
        if (found := self._read_locally(oid)) is None:
            raise MissingObject(oid)
        return found

    async def has_commit(self, oid: str) -> bool:
        """For ids from a client, which may name nothing, or a blob too large to read."""
        if known := self.resources.memory.get((self.id, oid)):
            return isinstance(known, Commit)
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
        await self.catch_up(head)
        with self.resources.workspace(priority, self.cache.objects) as workspace:
            yield workspace

    async def catch_up(self, head: Position | None = None) -> None:
        priority = Priority.WRITER if self.id == MONOREPO_ID else Priority.REQUEST
        await self.cache.catch_up(priority, head)

    async def synchronize(self) -> None:
        """Makes everything committed so far readable, however long that takes."""
        if not await self._follow(self.log):
            await self.catch_up()
            self._known = self.cache.position()

    async def follow_quickly(self, transaction: Connection, head: Position) -> bool:
        """Like `synchronize`, for a writer that holds the lock. False if it would be slow."""
        if self._known == head:
            return True
        return await self._follow(Log(self.id, transaction, self.resources.objects))

    def remember(self, objects: Iterable[Parsed], head: Position) -> None:
        """Takes in what this process has just committed."""
        for each in objects:
            self._keep(each)
        self._known = head

    def forget(self) -> None:
        self._known = None
        self.close_files()
        memory = self.resources.memory
        for key in [key for key in memory if key[0] == self.id]:
            del memory[key]

    def close_files(self) -> None:
        self._packs.close()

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
            packs = await log.read_rows(spans[0])
        except Diverged:
            self.forget()
            return False
        except PackVanished:
            return False
        for pack in packs:
            for stored in trees_and_commits(pack):
                self._keep(parse(stored))
        if self._known == known:
            self._known = Position(spans[0].hi, spans[0].stamp)
        return True

    def _read_locally(self, oid: str) -> Parsed | None:
        found = self.resources.memory.get((self.id, oid))
        if found is None and (stored := self._packs.read(oid)):
            self._keep(found := parse(stored))
        return found

    def _keep(self, parsed: Parsed) -> None:
        with suppress(ValueError):  # Larger than the whole memory budget.
            self.resources.memory[self.id, parsed.oid] = parsed
