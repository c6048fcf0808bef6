"""All the repositories of one process."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from cachetools import LRUCache

from monotrunk.git.checksums import Checksums
from monotrunk.git.disk import open_scratch
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.process import Git
from monotrunk.git.repository import GitResources, Memory, Remembered, Repository
from monotrunk.git.tree import Tree
from monotrunk.storage.collector import Collector
from monotrunk.storage.database import Database
from monotrunk.storage.objects import ObjectStore

_ID = re.compile(r"[1-9][0-9]*")
_MEMORY_BYTES = 80 * 1024 * 1024


class GitStore:
    def __init__(self, resources: GitResources) -> None:
        self.resources = resources
        self._repositories: dict[int, Repository] = {}
        self.monorepo = self.repository(MONOREPO_ID)

    def repository(self, repo_id: int) -> Repository:
        if repo_id not in self._repositories:
            self._repositories[repo_id] = Repository(repo_id, self.resources)
        return self._repositories[repo_id]

    async def drop(self, repo_id: int) -> None:
        """Removes this node's copy of a repository that no longer exists."""
        repository = self.repository(repo_id)
        await repository.cache.drop()
        repository.forget()
        self._repositories.pop(repo_id, None)

    async def drop_removed(self) -> None:
        """Catches up on removals that another process or node made."""
        names = (path.name for path in (self.resources.cache_root / "git").glob("*"))
        cached = {int(name) for name in names if _ID.fullmatch(name) and int(name) < 2**63}
        ids = list((cached | self._repositories.keys()) - {MONOREPO_ID})
        if ids:
            live = await self.resources.database.fetch("git/repository_list_live", ids)
            for repo_id in set(ids) - {row["id"] for row in live}:
                await self.drop(repo_id)

    def close_files(self) -> None:
        """Open packs hold descriptors, and the disk space of files that were since replaced."""
        for repository in self._repositories.values():
            repository.close_files()


@asynccontextmanager
async def open_git_store(
    database: Database, objects: ObjectStore, cache_root: Path, max_processes: int
) -> AsyncIterator[GitStore]:
    git = Git(max_processes)
    collector = Collector(database, objects)
    async with open_scratch(cache_root) as scratch:
        memory: Memory = LRUCache(_MEMORY_BYTES, _weight)
        store = GitStore(
            GitResources(
                database, objects, collector, git, scratch, cache_root, memory, Checksums()
            )
        )
        try:
            yield store
        finally:
            store.close_files()


def _weight(parsed: Remembered) -> int:
    """Roughly the bytes that an object takes in memory, with its place in the cache."""
    if isinstance(parsed, Tree):
        return 800 + 5 * len(parsed.stored.data)
    return 800 + len(parsed.data)
