"""Ends the waits that a silent peer would make endless: a frozen node's, or the database's.

PostgreSQL's own timeouts miss a client that stops in the middle of a statement or of its result.
So every process watches the others, and any role may end its own sessions.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncpg

from monotrunk.errors import Unavailable
from monotrunk.storage.database import Database, Endpoint

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 1
# Longer than a frozen waiter stays in a lock's queue: two of the lock statements' short turns.
_BLOCKER_SECONDS = 7
# For one that nobody queues behind. It still holds back vacuum, or a lock that others only try.
_BYSTANDER_SECONDS = 300
_DATABASE_SECONDS = 10


@asynccontextmanager
async def keep_watch(endpoint: Endpoint) -> AsyncIterator[None]:
    # A pool of its own, since the others may be full of those who wait.
    async with endpoint.open_pool(0, 1) as database:
        watchdog = _Watchdog(database)
        watching = asyncio.create_task(watchdog.run())
        try:
            yield
        finally:
            watching.cancel()
            await asyncio.wait([watching])
            watchdog.stop_alarm()


class _Watchdog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._alarm: asyncio.TimerHandle | None = None
        # By a session's id and its progress, so that any sign of life starts the count again.
        self._silent_since: dict[tuple[object, ...], float] = {}

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._alarm = self._alarm or loop.call_later(_DATABASE_SECONDS, self._give_up)
            try:
                await self._end_frozen_sessions()
            except Unavailable as outage:
                self._silent_since.clear()
                if isinstance(outage.__cause__, TimeoutError):
                    continue  # Even a refusal would have been an answer.
            except asyncpg.PostgresError as error:
                self._silent_since.clear()
                log.warning("cannot end frozen sessions", extra={"cause": type(error).__name__})
            self.stop_alarm()

    def stop_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    def _give_up(self) -> None:
        self._alarm = None
        log.warning("the database has gone silent; dropping its connections")
        self._database.endpoint.drop_connections()

    async def _end_frozen_sessions(self) -> None:
        sessions = await self._database.fetch("storage/backend_list_silent")
        now, before, self._silent_since = time.monotonic(), self._silent_since, {}
        for pid, changed_at, copied_bytes, is_blocking in sessions:
            progress = (pid, changed_at, copied_bytes)
            since = self._silent_since[progress] = before.get(progress, now)
            if now - since < (_BLOCKER_SECONDS if is_blocking else _BYSTANDER_SECONDS):
                continue
            if await self._database.fetch_value("storage/backend_end_silent", pid, changed_at):
                log.warning("ended a frozen node's transaction", extra={"backend": pid})
