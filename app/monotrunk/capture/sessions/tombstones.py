"""Closing a session to writes, and erasing what it holds."""

from monotrunk.capture.blobs.cleanup import sweep
from monotrunk.capture.tenant import Tenant
from monotrunk.errors import UserError


async def tombstone(tenant: Tenant, capture_id: int) -> None:
    async with tenant.database.transaction() as transaction:
        if await transaction.fetch_one("capture/session_lock", *tenant.scope, capture_id) is None:
            raise UserError(
                f"There is no capture {capture_id} in this deployment and tenant; "
                "`monotrunk capture list` shows the ids."
            )
        await transaction.execute("capture/tombstone_insert", capture_id)


async def erase(tenant: Tenant, capture_id: int) -> int:
    """Tombstones and empties a session. Returns how many objects are left for a later sweep.

    It is safe to repeat. The rows go in one transaction, which also writes down the objects.
    """
    await tombstone(tenant, capture_id)
    async with tenant.database.transaction() as transaction:
        await transaction.execute("capture/session_lock", *tenant.scope, capture_id)
        await transaction.execute("capture/lease_abort_open", capture_id, tenant.raw_prefix)
        blobs = await transaction.fetch("capture/blob_lock_referenced", capture_id)
        await transaction.execute("capture/session_erase_records", capture_id)
        while await transaction.fetch_value("capture/event_erase_some", capture_id):
            pass
        await transaction.execute(
            "capture/blob_release_unreferenced", capture_id, [blob["id"] for blob in blobs]
        )
    return sum(entry["capture_id"] == capture_id for entry in await sweep(tenant))
