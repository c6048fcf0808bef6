"""Keeps committed objects from being deleted while a backup or a check reads them."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from monotrunk.errors import Unavailable
from monotrunk.storage.database import Connection, Database

# Short, so that a killed process holds up deletion only briefly.
_LIFETIME = timedelta(minutes=2)
_RENEWAL_SECONDS = 15
_RELEASE_SECONDS = 5  # It runs out by itself anyway.


async def is_held(queries: Database | Connection) -> bool:
    return bool(await queries.fetch_value("storage/backup_lease_is_held"))


@asynccontextmanager
async def hold_objects(database: Database) -> AsyncIterator[None]:
    """Raises `Unavailable` on leaving if the lease lapsed at any point."""
    lease_id = uuid.uuid4()

    async def renew() -> bool:
        return bool(await database.fetch("storage/backup_lease_renew", lease_id, _LIFETIME))

    async def keep_renewing() -> None:
        while True:
            await asyncio.sleep(_RENEWAL_SECONDS)
            with suppress(Unavailable):
                await renew()

    await database.execute("storage/backup_lease_take", lease_id, _LIFETIME)
    renewing = asyncio.create_task(keep_renewing())
    try:
        yield
        if not await renew():
            raise Unavailable("the lease on stored objects lapsed")
    finally:
        renewing.cancel()
        await asyncio.wait([renewing])
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(_RELEASE_SECONDS):
                await database.execute("storage/backup_lease_release", lease_id)
