"""Refs as they were last committed. A writer asks its `Batch` instead."""

from collections.abc import Sequence

from monotrunk.storage.database import Database


async def resolve(database: Database, repo_id: int, scope: str, name: str) -> str | None:
    oid: str | None = await database.fetch_value("git/ref_resolve", repo_id, scope, name)
    return oid


async def find(
    database: Database, repo_id: int, scopes: Sequence[str], name: str
) -> dict[str, str]:
    """The scopes that have a ref of this name, in sorted order, with its value."""
    rows = await database.fetch("git/ref_find", repo_id, scopes, name)
    return dict(sorted((row["scope"], row["oid"]) for row in rows))


async def list_all(database: Database) -> list[tuple[int, str, str, str]]:
    """Repository, scope, name and value."""
    rows = await database.fetch("git/ref_list_all")
    return [(repo_id, scope, name, oid) for repo_id, scope, name, oid in rows]


async def list_within(database: Database, repo_id: int, scope: str) -> list[tuple[str, str, str]]:
    """Scope, name and value, for a directory below the root and those below it."""
    rows = await database.fetch("git/ref_list_within", repo_id, scope)
    return [(scope, name, oid) for scope, name, oid in rows]


async def heads_and_named(
    database: Database, repo_id: int, scopes: Sequence[str], names: Sequence[str]
) -> dict[str, dict[str, str]]:
    """By scope and name: all branches and change lists, and the targets of the refs in `names`."""
    found: dict[str, dict[str, str]] = {scope: {} for scope in scopes}
    for scope, name, oid in await database.fetch("git/ref_list_heads", repo_id, scopes, names):
        found[scope][name] = oid
    return found
