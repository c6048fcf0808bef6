"""`admin backup`: the tables as of one snapshot, then the objects which that snapshot refers to.

Objects never change, and the lease stops their deletion, so they can be copied at leisure. Tables
go through COPY and not pg_dump, which would have to be installed in the server's own version.
"""

import asyncio
import hashlib
import shutil
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from graphlib import TopologicalSorter
from importlib.metadata import version
from pathlib import Path

import orjson

from monotrunk.admin.archive import FORMAT, Archive, disk_faults, new_file, sha256_of
from monotrunk.admin.emptiness import require_tables
from monotrunk.admin.transfers import Advance, for_each
from monotrunk.compression import zstd
from monotrunk.errors import UserError
from monotrunk.storage.backup_lease import hold_objects
from monotrunk.storage.database import MAINTENANCE_SECONDS, Connection, Database
from monotrunk.storage.inventory import KINDS, StoredObject
from monotrunk.storage.migrations import migration_files
from monotrunk.storage.objects import ObjectMissing, ObjectStore, ObjectUnreadable
from monotrunk.storage.objects.hashing import Measured
from monotrunk.storage.objects.store import READ_SIZE
from monotrunk.storage.resources import Resources
from monotrunk.storage.retries import persist
from monotrunk_models.backup import BackupObject, BackupTable

# A restore makes the first for itself, and must not inherit this very backup's lease.
_NOT_COPIED = {"storage_migration", "storage_backup_lease"}


@dataclass(frozen=True)
class BackupResult:
    tables: int
    objects: int
    # Damage in the installation. It does not stop the backup, which saves everything else.
    faults: list[str]


@dataclass(frozen=True)
class _Snapshot:
    created_at: datetime
    schema_version: int
    tables: list[BackupTable]
    sequences: dict[str, int]
    objects: list[StoredObject]


async def back_up(resources: Resources, archive: Archive, advance: Advance) -> BackupResult:
    resources = resources.for_maintenance()
    database = resources.database
    await require_tables(database)
    archive.create()
    async with hold_objects(database):
        saved = await persist(partial(_save_snapshot, database, archive, advance))
        faults = await _copy_objects(resources.objects, saved.objects, archive, advance)
    await archive.seal(
        {
            "format": FORMAT,
            "created_at": saved.created_at.isoformat(),
            "written_by": version("monotrunk"),
            "schema_version": saved.schema_version,
            "tables": saved.tables,
            "sequences": saved.sequences,
            "objects_sha256": sha256_of(archive.index_file),
        }
    )
    return BackupResult(len(saved.tables), len(saved.objects), faults)


async def _save_snapshot(database: Database, archive: Archive, advance: Advance) -> _Snapshot:
    # A snapshot ends with its connection, so what an earlier attempt copied is of no use.
    shutil.rmtree(archive.table_directory, ignore_errors=True)
    created_at = datetime.now(UTC)
    async with database.transaction("repeatable_read") as snapshot:
        schema_version = (await snapshot.fetch("storage/migration_list"))[-1]["version"]
        if schema_version not in migration_files():
            raise UserError("The database is newer than this monotrunk; upgrade monotrunk.")
        tables = await _copy_tables(snapshot, archive, advance)
        rows = await snapshot.fetch("admin/sequence_list")
        sequences = {row["sequencename"]: row["last_value"] for row in rows}
        objects = [each for kind in KINDS async for page in kind.pages(snapshot) for each in page]
    return _Snapshot(created_at, schema_version, tables, sequences, objects)


async def _copy_tables(
    snapshot: Connection, archive: Archive, advance: Advance
) -> list[BackupTable]:
    rows = {row["table_name"]: row for row in await snapshot.fetch("admin/table_list")}
    order = TopologicalSorter({name: row["refers_to"] for name, row in rows.items()})
    return [
        await _copy_table(snapshot, name, rows[name]["column_names"], archive, advance)
        for name in order.static_order()
        if name not in _NOT_COPIED
    ]


async def _copy_table(
    snapshot: Connection, name: str, columns: list[str], archive: Archive, advance: Advance
) -> BackupTable:
    compressor = zstd.ZstdCompressor()
    async with new_file(archive.table_file(name)) as file:

        async def write(chunk: bytes) -> None:
            # Named here, or `outages` would take a full disk for the database's fault.
            with disk_faults(archive.table_file(name)):
                file.write(compressor.compress(chunk))
            advance(len(chunk))

        async with snapshot.raw() as driver:
            await driver.copy_from_table(
                name, columns=columns, output=write, timeout=MAINTENANCE_SECONDS
            )
        file.write(compressor.flush())
    # In a thread, so that the snapshot's heartbeat and the lease's renewal go on.
    sha256 = await asyncio.to_thread(sha256_of, archive.table_file(name))
    return {"name": name, "columns": columns, "sha256": sha256}


async def _copy_objects(
    store: ObjectStore, objects: list[StoredObject], archive: Archive, advance: Advance
) -> list[str]:
    faults = []

    async def copy(stored: StoredObject) -> None:
        try:
            async with (
                store.open(stored.key) as chunks,
                new_file(archive.object_file(stored.key)) as file,
            ):
                content = Measured(chunks)
                async for chunk in content:
                    file.write(chunk)
                    advance(len(chunk))
        except ObjectMissing:
            faults.append(f"object {stored.key} is missing")
            return
        except ObjectUnreadable:
            faults.append(f"object {stored.key} cannot be read")
            return
        if not await _is_sound(stored, content, archive.object_file(stored.key)):
            faults.append(f"object {stored.key} is corrupt")
        entry: BackupObject = {"key": stored.key, "digest": content.digest}
        index.write(orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE))

    async with new_file(archive.index_file) as index:
        await for_each(objects, copy)
    return faults


async def _is_sound(stored: StoredObject, content: Measured, copy: Path) -> bool:
    if content.size != stored.size:
        return False
    if stored.digest is not None:
        return stored.digest == content.digest
    return await asyncio.to_thread(_ends_in_its_checksum, copy, stored.size)


def _ends_in_its_checksum(pack: Path, size: int) -> bool:
    checksum = hashlib.sha1(usedforsecurity=False)
    left = size - checksum.digest_size
    with pack.open("rb") as file:
        while left > 0 and (chunk := file.read(min(left, READ_SIZE))):
            checksum.update(chunk)
            left -= len(chunk)
        return file.read() == checksum.digest()
