"""Whether an installation is empty, which a restore demands and the other commands refuse."""

from monotrunk.errors import UserError
from monotrunk.storage.database import Connection, Database


async def require_tables(database: Database) -> None:
    """A command that made them would find nothing wrong, and would bar a restore."""
    if not await database.for_maintenance().fetch("admin/table_list"):
        raise UserError("This installation is empty; check --config and --data-dir.")


async def require_no_tables(queries: Database | Connection) -> None:
    if await queries.fetch("admin/table_list"):
        raise UserError(
            "The database is not empty; restore into a new database or data directory, "
            "before the server's first start there."
        )
