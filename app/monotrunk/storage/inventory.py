"""The objects that the database refers to. Backup, check and restore know of no others.

A new kind of object joins `KINDS`.
"""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from monotrunk.storage.database import Connection, Database


class StoredObject(NamedTuple):
    key: str
    size: int
    digest: str | None  # Packs have none: each ends in its own checksum.


class ObjectKind(NamedTuple):
    name: str  # What a fault calls one.
    prefix: str  # Every key of this kind starts with it.
    pages: Callable[[Database | Connection], AsyncIterator[list[StoredObject]]]
    has_digests: bool = True


async def _pack_pages(queries: Database | Connection) -> AsyncIterator[list[StoredObject]]:
    rows = await queries.fetch("admin/pack_list")
    yield [StoredObject(row["object_key"], row["size_bytes"], None) for row in rows]


async def _blob_pages(queries: Database | Connection) -> AsyncIterator[list[StoredObject]]:
    after = 0
    while rows := await queries.fetch("admin/blob_list", after):
        yield [
            StoredObject(BLOBS.prefix + row["object_key"], row["size_bytes"], row["digest"])
            for row in rows
        ]
        after = rows[-1]["id"]


async def _lfs_pages(queries: Database | Connection) -> AsyncIterator[list[StoredObject]]:
    after = ""
    while rows := await queries.fetch("admin/lfs_object_list", after):
        yield [StoredObject(key, size, f"sha256:{oid}") for oid, key, size in rows]
        after = rows[-1]["oid"]


PACKS = ObjectKind("pack", "git/", _pack_pages, has_digests=False)
BLOBS = ObjectKind("blob", "agent/", _blob_pages)
LFS_OBJECTS = ObjectKind("LFS object", "lfs/", _lfs_pages)
KINDS = (PACKS, BLOBS, LFS_OBJECTS)
