"""Public keys for SSH. Each stands for one issued token, and has its rights and its end."""

import asyncio
import base64
import hashlib
from typing import NamedTuple

from monotrunk.auth import tokens
from monotrunk.auth.caller import Caller
from monotrunk.auth.keyring import Keyring
from monotrunk.storage.database import Connection, Database, Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest, NotFound, StateConflict
from monotrunk.web.scalars import format_time
from monotrunk_models.auth import SshKey, SshKeyPage

_MAX_KEYS = 100
_LEAST_RSA_BITS = 2048
_MAX_LABEL_CHARACTERS = 256


class KeyHolder(NamedTuple):
    caller: Caller
    key_id: int | None  # None where no key was needed.


def fingerprint_of(public_data: bytes) -> str:
    """As `ssh-keygen -l` prints it."""
    return "SHA256:" + base64.b64encode(hashlib.sha256(public_data).digest()).decode().rstrip("=")


async def find_holder(keyring: Keyring, database: Database, fingerprint: str) -> KeyHolder | None:
    row = await database.fetch_one("auth/ssh_key_find", fingerprint)
    if row and (caller := await keyring.holder(row["secret_hash"])).has_token:
        return KeyHolder(caller, row["id"])
    return None


async def add_key(database: Database, caller: Caller, token_id: int, line: str) -> SshKey:
    """`line` has the shape that the contract demands. Adding a key again changes nothing."""
    algorithm, encoded, *comment = line.split(None, 2)
    fingerprint = fingerprint_of(await asyncio.to_thread(_public_data, algorithm, encoded))
    label = "".join(comment).strip()[:_MAX_LABEL_CHARACTERS]
    async with tokens.managing(database, caller, token_id) as (transaction, _):
        if known := await transaction.fetch_one("auth/ssh_key_find", fingerprint):
            if known["token_id"] != token_id:
                raise await _taken(transaction, caller, known["token_id"])
            return _key(known)
        if len(await transaction.fetch("auth/ssh_key_list", token_id, 0, _MAX_KEYS)) >= _MAX_KEYS:
            raise StateConflict(f"this token has {_MAX_KEYS} keys; remove some")
        await transaction.execute("auth/ssh_key_release", fingerprint)
        (row,) = await transaction.fetch(
            "auth/ssh_key_insert", token_id, fingerprint, algorithm, label, caller.name
        )
    return _key(row)


async def list_keys(
    database: Database, caller: Caller, token_id: int, page: PageRequest
) -> SshKeyPage:
    await tokens.visible_token(database, tokens.require_token(caller), token_id)
    rows = await database.fetch("auth/ssh_key_list", token_id, page.after, page.rows_to_fetch)
    rows, next_cursor = page.cut(rows)
    return {"items": list(map(_key, rows)), "next_cursor": next_cursor}


async def remove_key(database: Database, caller: Caller, token_id: int, key_id: int) -> None:
    async with tokens.managing(database, caller, token_id) as (transaction, _):
        if not await transaction.fetch("auth/ssh_key_delete", token_id, key_id, caller.name):
            raise NotFound


async def _taken(transaction: Connection, caller: Caller, token_id: int) -> StateConflict:
    """Anyone can add anyone's public key, so an admin must be able to find where it went."""
    try:
        await tokens.visible_token(transaction, caller, token_id)
    except NotFound:
        return StateConflict("this key belongs to another owner's token; an admin can remove it")
    return StateConflict(f"this key belongs to token {token_id}; remove it there first")


def _public_data(algorithm: str, encoded: str) -> bytes:
    import asyncssh  # It is slow to load, and most processes never need it.

    try:
        key = asyncssh.import_public_key(f"{algorithm} {encoded}")
    except ValueError:
        raise BadRequest("key: not a valid public key; send the whole of a .pub file") from None
    if algorithm == "ssh-rsa" and getattr(key.pyca_key, "key_size", 0) < _LEAST_RSA_BITS:
        raise BadRequest(f"key: an RSA key needs at least {_LEAST_RSA_BITS} bits")
    return key.public_data


def _key(row: Row) -> SshKey:
    return {
        "id": row["id"],
        "token_id": row["token_id"],
        "fingerprint": row["fingerprint"],
        "algorithm": row["algorithm"],
        "label": row["label"],
        "created_at": format_time(row["created_at"]),
    }
