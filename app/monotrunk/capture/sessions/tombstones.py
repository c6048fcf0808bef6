"""Closing a session to writes, and erasing what it holds."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.cleanup import sweep
from monotrunk.capture.index.indexer import erase_index
from monotrunk.capture.sessions.families import descendants
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.tenant import Tenant
from monotrunk.errors import UserError
from monotrunk.storage.database import Connection
from monotrunk.web.refusals import Forbidden
from monotrunk_models.capture import SessionErased


async def find_named(tenant: Tenant, name: str) -> int:
    rows = await tenant.database.fetch("capture/session_find_named", *tenant.scope, name)
    if not rows:
        raise UserError(
            "No capture in this deployment and tenant has that session id; "
            "`monotrunk capture list` shows the ids."
        )
    if len(rows) > 1:
        ids = ", ".join(str(row["id"]) for row in rows)
        raise UserError(f"Several captures have that session id; give one of {ids}.")
    return int(rows[0]["id"])


async def tombstone(tenant: Tenant, capture_id: int) -> None:
    async with tenant.database.transaction() as transaction:
        if await transaction.fetch_one("capture/session_lock", *tenant.scope, capture_id) is None:
            raise UserError(
                f"There is no capture {capture_id} in this deployment and tenant; "
                "`monotrunk capture list` shows the ids."
            )
        await transaction.execute("capture/tombstone_insert", capture_id)


async def erase_for(tenant: Tenant, caller: Caller, capture_id: int) -> SessionErased:
    session = await readable_session(tenant, caller, capture_id)
    if caller.token_id is None or caller.is_delegated:
        raise Forbidden("only a token that an admin issued may erase")
    if not caller.is_admin and session["producer_id"] != caller.name:
        raise Forbidden("only the session's owner or an admin may erase it")
    if not all(map(caller.covers_repo, (await descendants(tenant, capture_id)).values())):
        raise Forbidden("one of the session's sub-agents worked outside this token's paths")
    return await erase_family(tenant, capture_id, caller.name)


async def erase_family(tenant: Tenant, capture_id: int, actor: str) -> SessionErased:
    """Tombstones and empties a session and its sub-agents. It is safe to repeat."""
    erased: list[int] = []
    waiting = [capture_id]
    while waiting:
        for member in waiting:
            await tombstone(tenant, member)
            async with tenant.database.transaction() as transaction:
                await transaction.execute("capture/session_lock", *tenant.scope, member)
                await empty(tenant, transaction, member, actor)
        erased += waiting
        # Looked for afterwards: one that arrives later still finds that its parent is erased.
        waiting = sorted((await descendants(tenant, capture_id)).keys() - erased)
    left = sum(entry["capture_id"] in erased for entry in await sweep(tenant))
    return {"capture_ids": erased, "waiting_objects": left}


async def empty(tenant: Tenant, transaction: Connection, capture_id: int, actor: str) -> None:
    """Deletes the rows of a locked, tombstoned session, and writes down its objects for a sweep."""
    await transaction.execute("capture/lease_abort_open", capture_id, tenant.raw_prefix)
    blobs = await transaction.fetch("capture/blob_lock_referenced", capture_id)
    await transaction.execute("capture/session_erase_records", capture_id)
    await erase_index(tenant, transaction, capture_id)
    while await transaction.fetch_value("capture/event_erase_some", capture_id):
        pass
    await transaction.execute(
        "capture/blob_release_unreferenced", capture_id, [blob["id"] for blob in blobs]
    )
    if await transaction.fetch_value("capture/tombstone_mark_erased", capture_id):
        await transaction.execute("capture/audit_insert", *tenant.scope, capture_id, actor, "erase")
