"""Queues in memory for what would otherwise queue in the database, each holding a connection."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from monotrunk.errors import Unavailable
from monotrunk.storage.connection import LOCK_SECONDS


class Turns:
    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, key: Hashable) -> AsyncIterator[None]:
        lock = self._locks.setdefault(key, asyncio.Lock())
        try:
            async with asyncio.timeout(LOCK_SECONDS):
                await lock.acquire()
        except TimeoutError:
            raise Unavailable("earlier writes to the same place have not finished") from None
        try:
            yield
        finally:
            lock.release()
