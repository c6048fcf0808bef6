"""Tickets carry an SSH key's rights over to HTTP, for Git LFS at one path and for nothing else."""

import secrets
from dataclasses import replace
from datetime import timedelta

from monotrunk.auth.caller import Caller
from monotrunk.auth.errors import DeadToken
from monotrunk.auth.token_cache import holder_of
from monotrunk.auth.token_secrets import digest
from monotrunk.storage.database import Database

# The client asks for another after this long. Transfers that it has queued go on with the old one.
RENEW_AFTER = timedelta(hours=1)
_LIFETIME = timedelta(hours=12)
_SCHEME = "Ticket "


async def issue_ticket(database: Database, key_id: int, path: str, *, may_write: bool) -> str:
    """The value for an `Authorization` header."""
    ticket = _SCHEME + secrets.token_hex(24)
    fields = digest(ticket.encode()), key_id, path, may_write, _LIFETIME
    if not await database.fetch("auth/ssh_ticket_insert", *fields):
        raise DeadToken
    return ticket


def is_ticket(authorization: str) -> bool:
    return authorization.startswith(_SCHEME)


async def redeem(database: Database, ticket: str, path: str) -> Caller:
    row = await database.fetch_one("auth/ssh_ticket_find", digest(ticket.encode()), path)
    if row is None:
        raise DeadToken
    return holder_of(row) if row["may_write"] else replace(holder_of(row), paths=())
