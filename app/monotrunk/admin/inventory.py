"""The objects that the database refers to, and working through them a few at a time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import NamedTuple, TypeVar

from monotrunk.capture.tenant import stored_at
from monotrunk.errors import UserError
from monotrunk.storage.database import Connection, Database

Item = TypeVar("Item")
# Told how many more bytes are done.
Advance = Callable[[int], None]

_AT_ONCE = 8


class StoredObject(NamedTuple):
    key: str
    size: int
    digest: str | None  # Packs have none: each ends in its own checksum.


async def require_tables(database: Database) -> None:
    """A command that made them would find nothing wrong, and would bar a restore."""
    if not await database.for_maintenance().fetch("admin/table_list"):
        raise UserError("This installation is empty; check --config and --data-dir.")


async def blob_pages(queries: Database | Connection) -> AsyncIterator[list[StoredObject]]:
    after = 0
    while rows := await queries.fetch("admin/blob_list", after):
        yield [
            StoredObject(stored_at(row["object_key"]), row["size_bytes"], row["digest"])
            for row in rows
        ]
        after = rows[-1]["id"]


async def packs(queries: Connection) -> list[StoredObject]:
    rows = await queries.fetch("admin/pack_list")
    return [StoredObject(row["object_key"], row["size_bytes"], None) for row in rows]


async def for_each(items: Iterable[Item], work: Callable[[Item], Awaitable[None]]) -> None:
    """Overlaps the store's round trips. The first failure stops the rest, and is raised as is."""
    remaining = iter(items)

    async def worker() -> None:
        for item in remaining:
            await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(_AT_ONCE):
                workers.create_task(worker())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
