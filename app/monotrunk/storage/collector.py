"""The one deleter of objects, and the `storage_garbage` list of those that nothing refers to."""

from collections.abc import AsyncIterable
from datetime import timedelta

from monotrunk.errors import Unavailable
from monotrunk.storage import backup_lease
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

    async def end_grace(self, prefix: str) -> None:
        """Makes the retired objects under a prefix due at once."""
        await self._database.execute("storage/garbage_end_grace", prefix)

    async def has_due(self, prefix: str) -> bool:
        return bool(await self._database.fetch_value("storage/garbage_any_due", prefix))

    async def collect(self, prefix: str = "") -> bool:
        """Deletes one due object. False if there is none, or a backup is running."""
        async with self._database.transaction() as transaction:
            key = await transaction.fetch_value("storage/garbage_lock_due", prefix)
            if key is None or not await self.delete(transaction, key):
                return False
            await transaction.execute("storage/garbage_strike_off", key)
        return True

    async def delete(self, transaction: Connection, key: str) -> bool:
        """Deletes an object, unless a backup is running.

        The transaction has already seen that nothing refers to it, and holds a lock that keeps it
        so. A backup that starts later therefore does not want it.
        """
        if await backup_lease.is_held(transaction):
            return False
        await self._objects.delete(key)
        return True

    async def delete_staged(self, key: str) -> None:
        """Deletes an object under a key that the inventory never lists, so no backup wants it."""
        await self._objects.delete(key)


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
