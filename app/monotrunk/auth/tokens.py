"""Issuing, listing and revoking tokens."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from monotrunk.auth.caller import Caller
from monotrunk.auth.errors import NoValidToken
from monotrunk.auth.grants import parse_grant, require_narrower, unenforced
from monotrunk.auth.token_secrets import digest, new_secret
from monotrunk.config import Config
from monotrunk.storage.database import Connection, Database, Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import Forbidden, NotFound, StateConflict
from monotrunk.web.scalars import format_optional_time, format_time
from monotrunk_models.auth import CallerRights, IssuedToken, SessionAccess, Token, TokenPage

# Whoever runs an admin command. It has the database, and so needs no token.
OPERATOR = Caller("admin", is_admin=True)

_MAX_DELEGATED = 1000


def require_token(caller: Caller) -> Caller:
    if not (caller.has_token or caller.is_admin):
        raise NoValidToken
    return caller


def require_manager(caller: Caller) -> Caller:
    if require_token(caller).token_id is None and not caller.is_admin:
        raise Forbidden(
            "a configured token cannot issue or revoke tokens; "
            "on the server, `monotrunk admin token create` makes one that can"
        )
    return caller


def require_admin(caller: Caller) -> Caller:
    if not require_token(caller).is_admin:
        raise Forbidden("only an admin may do this")
    return caller


async def issue(
    config: Config, database: Database, caller: Caller, fields: Mapping[str, object]
) -> IssuedToken:
    """`fields` are those of a `TokenRequest`, and are checked here."""
    require_manager(caller)
    grant, secret = parse_grant(fields), new_secret()
    async with _changing(database, caller) as (transaction, issuer):
        issuer_ids = []
        if issuer and not caller.is_admin:
            require_narrower(grant, issuer)
            count = await transaction.fetch_value("auth/token_count_delegated", grant.owner)
            if count >= _MAX_DELEGATED:
                raise StateConflict(
                    f"this owner's tokens have issued {_MAX_DELEGATED} that are live; revoke some"
                )
            issuer_ids = [*issuer["issuer_ids"], issuer["id"]]
        (row,) = await transaction.fetch(
            "auth/token_insert",
            digest(secret.encode()),
            grant.owner,
            grant.label,
            grant.read,
            grant.write,
            grant.sessions,
            grant.is_admin,
            issuer_ids,
            grant.expires_at,
            caller.name,
        )
    return {**_token(row, caller), "token": secret, "warnings": list(unenforced(grant, config))}


async def list_tokens(
    database: Database, caller: Caller, owner: str | None, page: PageRequest
) -> TokenPage:
    if not require_token(caller).is_admin:
        if owner not in (None, caller.name):
            return {"items": [], "next_cursor": None}
        owner = caller.name
    async with database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        rows = await transaction.fetch("auth/token_list", owner, page.after, page.rows_to_fetch)
    rows, next_cursor = page.cut(rows)
    return {"items": [_token(row, caller) for row in rows], "next_cursor": next_cursor}


async def visible_token(queries: Database | Connection, caller: Caller, token_id: int) -> Row:
    token = await queries.fetch_one("auth/token_get", token_id)
    if token is None or not (caller.is_admin or token["owner"] == caller.name):
        raise NotFound
    return token


@asynccontextmanager
async def managing(
    database: Database, caller: Caller, token_id: int
) -> AsyncIterator[tuple[Connection, Row]]:
    """A transaction in which to change a live token that the caller is in charge of."""
    require_manager(caller)
    async with _changing(database, caller) as (transaction, _):
        token = await visible_token(transaction, caller, token_id)
        if not (caller.is_admin or caller.token_id in (token_id, *token["issuer_ids"])):
            raise Forbidden("a token manages only itself and those that it issued")
        yield transaction, token


async def revoke(database: Database, caller: Caller, token_id: int) -> None:
    async with managing(database, caller, token_id) as (transaction, token):
        await transaction.execute("auth/token_revoke", token["owner"], token_id, caller.name)


async def revoke_owner(database: Database, caller: Caller, owner: str) -> None:
    require_admin(caller)
    async with _changing(database, caller) as (transaction, _):
        if not await transaction.fetch("auth/token_revoke", owner, None, caller.name):
            raise NotFound


async def rights_of(database: Database, caller: Caller) -> CallerRights:
    row = await _own_row(database, require_token(caller))
    sessions: SessionAccess = "all" if caller.read_all else "own"
    return {
        "owner": caller.name,
        "id": caller.token_id,
        "label": row["label"] if row else "",
        "read": list(caller.read) if caller.uses_code else [],
        "write": list(caller.paths),
        "sessions": sessions if caller.uses_sessions else "none",
        "session_repos": [each.removesuffix("/") or "/" for each in caller.prefixes],
        "admin": caller.is_admin,
        "expires_at": format_optional_time(row["expires_at"]) if row else None,
        "issuer_id": _issuer_id(row) if row else None,
    }


@asynccontextmanager
async def _changing(
    database: Database, caller: Caller
) -> AsyncIterator[tuple[Connection, Row | None]]:
    """With the caller's token as it now stands: the keyring may not have heard of its end."""
    async with database.transaction() as transaction:
        await transaction.execute("auth/token_lock")
        yield transaction, await _own_row(transaction, caller)


async def _own_row(queries: Database | Connection, caller: Caller) -> Row | None:
    if caller.token_id is None:
        return None
    row = await queries.fetch_one("auth/token_get", caller.token_id)
    if row is None:
        raise NoValidToken
    return row


def _issuer_id(row: Row) -> int | None:
    return row["issuer_ids"][-1] if row["issuer_ids"] else None


def _token(row: Row, viewer: Caller) -> Token:
    def visible(scopes: list[str]) -> list[str]:
        return [each for each in scopes if viewer.may_read(each) or viewer.leads_to_a_scope(each)]

    return {
        "id": row["id"],
        "owner": row["owner"],
        "label": row["label"],
        "read": visible(row["read_paths"]),
        "write": visible(row["write_paths"]),
        "sessions": row["sessions"],
        "admin": row["is_admin"],
        "expires_at": format_optional_time(row["expires_at"]),
        "issuer_id": _issuer_id(row),
        "created_at": format_time(row["created_at"]),
        "last_used_at": format_optional_time(row["last_used_at"]),
    }
