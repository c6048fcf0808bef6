"""Commit-graphs, with which a log or a blame passes most commits without reading their trees.

A graph states facts about commits by id, so it stays true however the log moves on or is compacted:
git walks the newer commits without it. It is built for a repository whose history is being read,
and only those reads use it. Nothing that is stored depends on it.
"""

import asyncio
import time
from contextlib import suppress

from cachetools import LRUCache

from monotrunk.git.disk import sync_files, try_lock
from monotrunk.git.invocation import git
from monotrunk.git.pack_log import Position, RepositoryRemoved
from monotrunk.git.process import Priority
from monotrunk.git.repository import Repository
from monotrunk.git.store import GitStore

# A history that fits in less is walked in about the time that git takes to start.
_SHORT_BYTES = 256 * 1024
# Building visits every commit, so it may take only this share of the time.
_TIME_SHARE = 0.05
_PAUSE_SECONDS = 1


class GraphBuilder:
    def __init__(self, store: GitStore) -> None:
        self._store = store
        self._resources = store.resources
        # By repository: the log's head at the last build, and the checksum of what came of it.
        self._built: LRUCache[int, tuple[Position, bytes | None]] = LRUCache(4096)

    async def serve_next(self) -> None:
        """Waits until a reader asks for a graph, and builds it unless it is current."""
        repository = self._store.repository(await self._resources.graph_requests.get())
        started = time.monotonic()
        try:
            with (
                suppress(RepositoryRemoved),
                try_lock(self._resources.cache_root / "locks" / "commit-graph") as is_mine,
            ):
                if is_mine and repository.cache.size() >= _SHORT_BYTES:
                    await self._refresh(repository)
        finally:
            pause = max((time.monotonic() - started) / _TIME_SHARE, _PAUSE_SECONDS)
            repository.cache.graph.next_request = started + pause

    async def _refresh(self, repository: Repository) -> None:
        head = (await repository.snapshot("/")).head
        if self._built.get(repository.id) != (head, await repository.cache.graph.checksum()):
            self._built[repository.id] = head, await self._build(repository)

    async def _build(self, repository: Repository) -> bytes | None:
        cache = repository.cache
        rows = await self._resources.database.fetch("git/ref_list_ids", repository.id)
        async with repository.workspace(priority=Priority.BACKGROUND) as workspace:
            confirm = cache.guard()
            workspace.set_refs({f"refs/{number}": oid for number, (oid,) in enumerate(rows)})
            workspace.configure("core.commitGraph", "true")
            # Git 2.39 cannot read back the second version's numbers for some far-off dates.
            workspace.configure("commitGraph.generationVersion", "1")
            await workspace.run(
                git("commit-graph write", "--reachable", "--changed-paths", "--no-progress")
            )
            built = workspace.path / "objects" / "info" / cache.graph.file.name
            if not built.exists():  # No ref leads to a commit.
                return None
            checksum = await self._resources.checksums.of_new_file(built)
            await asyncio.to_thread(sync_files, built)
            await cache.install_graph(built, confirm)
        return checksum
