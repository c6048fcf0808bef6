"""Background work on Git storage: compaction, this node's cache, garbage and old receipts."""

import asyncio
import logging
import time
from contextlib import suppress

from cachetools import TTLCache
from prometheus_client import Gauge

from monotrunk.git import registry
from monotrunk.git.bitmaps import BitmapBuilder
from monotrunk.git.cache import UnreadableLog
from monotrunk.git.commit_graphs import GraphBuilder
from monotrunk.git.compaction import ObjectsLost, compact
from monotrunk.git.disk import try_lock
from monotrunk.git.pack_log import MONOREPO_ID, START, PackVanished, RepositoryRemoved
from monotrunk.git.process import GitFailed
from monotrunk.git.store import GitStore
from monotrunk.git.subsets import evict_idle_subsets
from monotrunk.monorepo.edits import receipts
from monotrunk.storage.chores import in_background, repeat

log = logging.getLogger(__name__)

_CACHE_LAG = Gauge(
    "monotrunk_cache_lag_entries",
    "Log positions that the disk cache was behind when last checked",
    multiprocess_mode="livemostrecent",
)

_PAUSE_SECONDS = 1
_REST_SECONDS = 600
_COMPACT_AFTER_BYTES = 32 * 1024 * 1024
# A log that has gone quiet is compacted at this fraction of the usual size.
_QUIET_DIVISOR = 8


class Housekeeping:
    def __init__(self, git: GitStore, compact_after_entries: int) -> None:
        self._git = git
        self._resources = git.resources
        self._compact_after_entries = compact_after_entries
        self._last_heads: dict[int, int] = {}
        self._last_position = START
        self._next_eviction = 0.0
        self._bitmaps = BitmapBuilder(git.monorepo)
        self._graphs = GraphBuilder(git)
        self._resting: TTLCache[int, None] = TTLCache(1024, _REST_SECONDS)

    async def run(self) -> None:
        # Apart from the rest, so that readers need not wait for a long compaction.
        async with in_background("commit-graphs", self._build_graphs):
            await asyncio.sleep(_PAUSE_SECONDS)
            await repeat("housekeeping", self._tidy, _PAUSE_SECONDS)

    async def _build_graphs(self) -> None:
        while True:
            await self._graphs.serve_next()

    async def _tidy(self) -> None:
        self._git.close_files()
        await self._git.drop_removed()
        # One worker does the node's share.
        with try_lock(self._resources.cache_root / "locks" / "housekeeping") as is_mine:
            if is_mine:
                await self._tidy_node()

    async def _tidy_node(self) -> None:
        # First, so that a log that cannot be compacted does not also pile up garbage.
        while await self._resources.collector.collect():
            pass
        if time.monotonic() >= self._next_eviction:
            self._next_eviction = time.monotonic() + _REST_SECONDS
            await asyncio.to_thread(evict_idle_subsets, self._resources.cache_root)
            await receipts.delete_expired(self._resources.database)
        for repo_id in await self._due_for_compaction():
            if repo_id not in self._resting:
                await self._compact(repo_id)
        monorepo = self._git.monorepo
        head = await registry.head(self._resources.database, MONOREPO_ID)
        _CACHE_LAG.set(max(head.seq - monorepo.cache.position().seq, 0))
        await monorepo.catch_up(head)
        await monorepo.cache.adopt_compacted()
        is_quiet, self._last_position = head == self._last_position, head
        if is_quiet:
            await self._bitmaps.refresh()

    async def _compact(self, repo_id: int) -> None:
        repository = self._git.repository(repo_id)
        try:
            with suppress(RepositoryRemoved, PackVanished):
                await compact(repository)
                await repository.cache.adopt_compacted()
        except (GitFailed, ObjectsLost, UnreadableLog):
            # One damaged log must neither hold up the others nor be ground through every second.
            log.exception("compaction failed; run admin check", extra={"repo_id": repo_id})
            self._resting[repo_id] = None

    async def _due_for_compaction(self) -> list[int]:
        rows = await registry.list_uncompacted(self._resources.database)
        due = []
        for row in rows:
            is_quiet = self._last_heads.get(row.repo_id) == row.head_seq
            fullness = max(
                row.entries / self._compact_after_entries,
                row.size_bytes / _COMPACT_AFTER_BYTES,
            )
            if fullness * (_QUIET_DIVISOR if is_quiet else 1) >= 1:
                due.append(row.repo_id)
        self._last_heads = {row.repo_id: row.head_seq for row in rows}
        return due
