"""Immutable objects by key, on a local disk or in an S3 bucket."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.config import Config
from monotrunk.storage.objects.local import LocalStore
from monotrunk.storage.objects.store import ObjectMissing, ObjectStore, ObjectUnreadable

__all__ = ["LocalStore", "ObjectMissing", "ObjectStore", "ObjectUnreadable", "open_object_store"]


@asynccontextmanager
async def open_object_store(config: Config) -> AsyncIterator[ObjectStore]:
    settings = config.object_storage
    if settings.storage_type == "local":
        yield LocalStore(settings.local.root_dir)
        return
    # Imported here because botocore is slow to load and most installations never need it.
    from monotrunk.storage.objects.s3 import open_s3_store

    async with open_s3_store(settings) as store:
        yield store
