"""Statuses as they are stored: the latest of each owner for each context."""

from monotrunk.storage.database import Connection, Database, Row
from monotrunk.web.scalars import format_time
from monotrunk_models.statuses import CommitStatus


async def statuses_of(queries: Database | Connection, path: str, commit: str) -> list[CommitStatus]:
    """Newest first. It authorizes nothing."""
    return [shown(row) for row in await queries.fetch("monorepo/status_list", path, commit)]


def shown(row: Row) -> CommitStatus:
    return {
        "context": row["context"],
        "state": row["state"],
        "owner": row["owner"],
        "url": row["url"],
        "description": row["description"],
        "time": format_time(row["posted_at"]),
    }
