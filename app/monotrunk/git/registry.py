"""Which repositories there are: making one, and taking one away in steps."""

from typing import NamedTuple

from monotrunk.git.pack_log import Position
from monotrunk.storage.database import Connection, Database


class Uncompacted(NamedTuple):
    repo_id: int
    head_seq: int
    entries: int
    size_bytes: int


async def create(transaction: Connection, repo_id: int) -> None:
    await transaction.execute("git/repository_create", repo_id)


async def set_default_branch(transaction: Connection, repo_id: int, ref: str) -> None:
    await transaction.execute("git/repository_set_default_branch", repo_id, ref)


async def head(database: Database, repo_id: int) -> Position:
    (row,) = await database.fetch("git/repository_get", repo_id)
    return Position(row["head_seq"], row["head_stamp"])


async def list_uncompacted(database: Database) -> list[Uncompacted]:
    rows = await database.fetch("git/repository_list_uncompacted")
    return [Uncompacted(*(row[field] for field in Uncompacted._fields)) for row in rows]


async def mark_removed(transaction: Connection, repo_id: int) -> None:
    await transaction.execute("git/repository_mark_removed", repo_id)
    await transaction.execute("git/ref_delete_all", repo_id)


async def delete_entries(transaction: Connection, repo_id: int, limit: int) -> list[str | None]:
    """Of a removed repository's log. Returns the object key of each, if it had one."""
    return [key for (key,) in await transaction.fetch("git/log_entry_delete_some", repo_id, limit)]


async def delete(transaction: Connection, repo_id: int) -> None:
    await transaction.execute("git/repository_delete", repo_id)
