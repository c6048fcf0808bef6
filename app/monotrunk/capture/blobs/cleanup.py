"""Deleting objects. Each deletion is written down first, so that any node can finish it."""

from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.storage.collector import Collector
from monotrunk.storage.database import Row


async def delete_staged(tenant: Tenant, lease_id: str) -> None:
    await _collector(tenant).delete_staged(stored_at(tenant.staging_key(lease_id)))
    await tenant.database.execute("capture/lease_mark_cleaned", *tenant.scope, lease_id)


async def sweep(tenant: Tenant) -> list[Row]:
    """Ends overdue leases and carries out pending deletions. Returns those that have to wait."""
    database = tenant.database
    await database.execute("capture/lease_expire_overdue", *tenant.scope, tenant.raw_prefix)
    for lease in await database.fetch("capture/lease_list_uncleaned", *tenant.scope):
        await delete_staged(tenant, lease["lease_id"])
    pending = await database.fetch("capture/deletion_list_pending", *tenant.scope)
    return [entry for entry in pending if not await _settle(tenant, entry)]


async def _settle(tenant: Tenant, entry: Row) -> bool:
    """Deletes a ledger entry's object, unless the same content has been committed since."""
    async with tenant.database.transaction() as transaction:
        # Held through the deletion, so that a finalize of this content claims before or after it.
        await transaction.execute("capture/digest_lock", entry["object_key"])
        [use] = await transaction.fetch("capture/digest_get_use", *tenant.scope, entry["digest"])
        if not use["is_committed"]:
            key = stored_at(entry["object_key"])
            if use["is_claimed"] or not await _collector(tenant).delete(transaction, key):
                return False
        outcome = "kept" if use["is_committed"] else "deleted"
        await transaction.execute("capture/deletion_settle", *tenant.scope, entry["id"], outcome)
    return True


def _collector(tenant: Tenant) -> Collector:
    return Collector(tenant.database, tenant.objects)
