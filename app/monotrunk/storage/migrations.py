"""Brings a database up to this release's schema."""

import logging
from pathlib import Path

import asyncpg

from monotrunk.data_files import MIGRATIONS
from monotrunk.errors import UserError
from monotrunk.storage.database import MAINTENANCE_SECONDS, Connection, Database, outages
from monotrunk.storage.retries import persist

log = logging.getLogger(__name__)


def migration_files() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in sorted(MIGRATIONS.glob("*.sql"))}


async def migrate(database: Database) -> None:
    """Applies what is missing, all or nothing. Nodes that start together take turns."""

    async def attempt() -> None:
        async with database.for_maintenance().transaction() as transaction:
            await apply_migrations(transaction)

    await persist(attempt)


async def apply_migrations(transaction: Connection, up_to: int | None = None) -> None:
    files = migration_files()
    with outages():
        encoding = transaction.driver.get_settings().server_encoding
    if encoding != "UTF8":
        raise UserError(f"The database's encoding is {encoding}; create one with encoding UTF8.")
    await transaction.execute("storage/migration_lock", seconds=MAINTENANCE_SECONDS)
    try:
        await transaction.execute("storage/migration_table_create")
    except asyncpg.InsufficientPrivilegeError:
        raise UserError(
            "The user in database.db_url may not create tables; make it the database's owner."
        ) from None
    applied = {row["version"] for row in await transaction.fetch("storage/migration_list")}
    if unknown := applied - files.keys():
        raise UserError(
            f"The database has schema version {max(unknown)}, newer than this monotrunk "
            f"knows ({max(files)}): upgrade monotrunk."
        )
    for version, path in files.items():
        if version in applied or (up_to is not None and version > up_to):
            continue
        script = path.read_text(encoding="utf-8")
        async with transaction.raw() as driver:
            await driver.execute(script, timeout=MAINTENANCE_SECONDS)
        await transaction.execute("storage/migration_record", version, path.stem)
        log.debug("applied migration", extra={"migration": path.stem})
