"""Deletes objects that nothing refers to, working from the `storage_garbage` table."""

from collections.abc import AsyncIterable
from datetime import timedelta

from monotrunk.errors import Unavailable
from monotrunk.storage.database import Connection, Database
from monotrunk.storage.objects import ObjectStore

# How long an upload may take to reach its commit before it counts as abandoned.
_UPLOAD_LIFETIME = timedelta(hours=6)


class Collector:
    def __init__(self, database: Database, objects: ObjectStore) -> None:
        self._database = database
        self._objects = objects

    async def upload(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        """Stores an object under a new key. It is garbage until a transaction calls `keep`."""
        await self._database.execute("storage/garbage_schedule", [key], _UPLOAD_LIFETIME)
        await self._objects.put(key, chunks)

    async def set_aside(self, key: str, chunks: AsyncIterable[bytes], grace: timedelta) -> None:
        """Stores a copy of something that is about to be replaced, for `retire`'s purpose."""
        await self.upload(key, chunks)
        await self._database.execute("storage/garbage_retire", [key], grace)

    async def abandon(self, key: str) -> None:
        """Hastens the end of an upload, unless a transaction has kept it."""
        await self._database.execute("storage/garbage_hasten", key)

    async def collect(self, prefix: str = "") -> bool:
        """Deletes one due object. False if there is none, or a backup is running."""
        async with self._database.transaction() as transaction:
            key = await transaction.fetch_value("storage/garbage_take_due", prefix)
            if key is not None:
                await self._objects.delete(key)
        return key is not None


async def keep(transaction: Connection, keys: list[str]) -> None:
    """Makes uploads permanent, in the transaction that starts to refer to them."""
    if len(await transaction.fetch("storage/garbage_rescue", keys)) != len(keys):
        raise Unavailable("an upload expired before its commit")


async def retire(transaction: Connection, keys: list[str], grace: timedelta) -> None:
    """Like `discard`, for replaced objects, which stay for a while in case of a mistake."""
    await transaction.execute("storage/garbage_retire", keys, grace)


async def discard(transaction: Connection, keys: list[str]) -> None:
    """Hands objects to the collector, in the transaction that stops referring to them."""
    await transaction.execute("storage/garbage_schedule", keys, timedelta())
