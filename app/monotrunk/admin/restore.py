"""`admin restore`: objects first, then the whole database in one transaction.

Until that commits the installation is still empty, so an interrupted restore is simply run again.
"""

import asyncio
from collections.abc import AsyncIterator
from io import BufferedIOBase, BytesIO

from monotrunk.admin.archive import Archive, DamagedBackup
from monotrunk.admin.emptiness import require_no_tables
from monotrunk.admin.transfers import Advance, for_each
from monotrunk.compression import zstd
from monotrunk.errors import UserError
from monotrunk.storage.database import MAINTENANCE_SECONDS, Connection
from monotrunk.storage.inventory import KINDS
from monotrunk.storage.migrations import apply_migrations, migration_files
from monotrunk.storage.objects import ObjectStore
from monotrunk.storage.objects.hashing import Measured
from monotrunk.storage.resources import Resources
from monotrunk.storage.retries import persist
from monotrunk_models.backup import BackupManifest, BackupObject

_READ_BYTES = 1024 * 1024
# Tells the leftovers of an interrupted restore from the store that the backup was taken of.
_UNFINISHED = "restore/unfinished"


async def restore(resources: Resources, archive: Archive, advance: Advance) -> BackupManifest:
    manifest = await asyncio.to_thread(archive.read_manifest)
    if manifest["schema_version"] not in migration_files():
        raise UserError("The backup is newer than this monotrunk; upgrade monotrunk.")
    resources = resources.for_maintenance()
    store = resources.objects
    await require_no_tables(resources.database)
    await persist(lambda: _require_no_other_objects(store, archive))
    await persist(lambda: store.put(_UNFINISHED, _chunks(BytesIO(), advance)))

    async def upload(entry: BackupObject) -> None:
        await persist(lambda: store.put(entry["key"], _verified(archive, entry, advance)))

    await for_each(archive.objects(), upload)
    await persist(lambda: _load_database(resources, archive, manifest, advance))
    return manifest


async def _load_database(
    resources: Resources, archive: Archive, manifest: BackupManifest, advance: Advance
) -> None:
    async with resources.database.transaction() as transaction:
        await transaction.execute("storage/migration_lock")
        await require_no_tables(transaction)
        await apply_migrations(transaction, up_to=manifest["schema_version"])
        await _load_tables(transaction, archive, manifest, advance)
        await apply_migrations(transaction)
        await transaction.execute("admin/table_analyze_all", seconds=MAINTENANCE_SECONDS)
        # Before the commit, so that no installation in use ever has it.
        await resources.objects.delete(_UNFINISHED)


async def _require_no_other_objects(store: ObjectStore, archive: Archive) -> None:
    """Two installations in one store would delete each other's objects."""
    is_resumed = bool([key async for key in store.keys(_UNFINISHED)])
    for kind in KINDS:
        async for key in store.keys(kind.prefix):
            if not (is_resumed and archive.object_file(key).is_file()):
                raise UserError(
                    "The object store holds another installation's objects; "
                    "restore into an empty bucket or directory."
                )


async def _verified(
    archive: Archive, entry: BackupObject, advance: Advance
) -> AsyncIterator[bytes]:
    """Fails before its end if the file is damaged, so that the store never publishes it."""
    path = archive.object_file(entry["key"])
    with path.open("rb") as file:
        content = Measured(_chunks(file, advance))
        async for chunk in content:
            yield chunk
    if content.digest != entry["digest"]:
        raise DamagedBackup(path)


async def _load_tables(
    transaction: Connection, archive: Archive, manifest: BackupManifest, advance: Advance
) -> None:
    await transaction.execute("admin/table_empty_all")
    for table in manifest["tables"]:
        with zstd.open(archive.table_file(table["name"]), "rb") as file:
            async with transaction.raw() as driver:
                await driver.copy_to_table(
                    table["name"],
                    columns=table["columns"],
                    source=_chunks(file, advance),
                    timeout=MAINTENANCE_SECONDS,
                )
    sequences = manifest["sequences"]
    await transaction.execute("admin/sequence_set", [*sequences], [*sequences.values()])


async def _chunks(file: BufferedIOBase, advance: Advance) -> AsyncIterator[bytes]:
    while chunk := file.read(_READ_BYTES):
        advance(len(chunk))
        yield chunk
