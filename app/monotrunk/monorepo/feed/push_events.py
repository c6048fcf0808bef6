"""The `repo.push` webhooks: the server follows its own feed, and queues what it finds.

Comparing trees, and finding where a branch forked, would hold the writer. Here they do not, and
a crash still loses nothing: the mark moves in the transaction that queues the webhooks.
"""

import asyncio
from collections import defaultdict
from collections.abc import Set

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.feed import landings
from monotrunk.monorepo.feed.items import Viewpoint
from monotrunk.monorepo.feed.landings import JournalMark, Vicinity
from monotrunk.monorepo.service import Monorepo
from monotrunk.storage.database import Connection, Row
from monotrunk_models.feed import FeedItem

_POLL_SECONDS = 0.2
_ROWS_AT_ONCE = 200


class PushRelay:
    def __init__(self, monorepo: Monorepo) -> None:
        self._database = monorepo.database
        self._outbox = monorepo.outbox
        self._targets: dict[str, set[str]] = defaultdict(set)  # By path.
        for target in self._outbox.targets:
            for path in target.git_paths if "repo.push" in target.events else ():
                if "\0" not in path:  # The first release took any text here.
                    self._targets[paths.from_root(path)].add(target.id)
        self._viewpoints = {path: Viewpoint(monorepo, Caller(), path) for path in self._targets}
        self._vicinity = Vicinity(self._targets)

    @property
    def has_targets(self) -> bool:
        return bool(self._targets)

    async def prepare(self) -> None:
        """Before the first write. What landed while there was no target is never sent."""
        if self.has_targets:
            mark = await landings.last_mark(self._database)
            await self._database.execute("monorepo/push_relay_begin", *self._outbox.scope, *mark)
        else:
            await self._database.execute("monorepo/push_relay_end", *self._outbox.scope)

    async def run(self) -> None:
        while True:
            if not await self._relay_some():
                await asyncio.sleep(_POLL_SECONDS)

    async def _relay_some(self) -> bool:
        """Whether more are waiting."""
        database, scope = self._database, self._outbox.scope
        stored = await database.fetch_one("monorepo/push_relay_get", *scope)
        if stored is None:  # A node that still has the former configuration has started.
            await self.prepare()
            return True
        mark = JournalMark(*stored)
        rows, end, is_last = await landings.read_after(
            database, self._vicinity, mark, _ROWS_AT_ONCE
        )
        if end == mark:
            return False
        due: dict[tuple[str, frozenset[str]], list[FeedItem]] = defaultdict(list)
        for row in rows:
            for item, targets in await self._items_for(row):
                due[item["path"] or paths.ROOT, frozenset(targets)].append(item)
        async with database.transaction() as transaction:
            if not await transaction.fetch("monorepo/push_relay_advance", *scope, mark.id, *end):
                return False
            for (path, audience), items in due.items():
                await self._queue(transaction, audience, path, items)
        if due:
            self._outbox.wake_senders()
        return not is_last

    async def _items_for(self, landing: Row) -> list[tuple[FeedItem, set[str]]]:
        """Paths that see the same item share one event."""
        found: list[tuple[FeedItem, set[str]]] = []
        for path, viewpoint in self._viewpoints.items():
            if item := await viewpoint.item_for(landing):
                if same := next((targets for other, targets in found if other == item), None):
                    same.update(self._targets[path])
                else:
                    found.append((item, set(self._targets[path])))
        return found

    async def _queue(
        self, transaction: Connection, targets: Set[str], path: str, items: list[FeedItem]
    ) -> None:
        await self._outbox.enqueue(
            transaction, lambda target: target.id in targets, "monorepo", "repo.push", path, items
        )
