"""Erasing the sessions that have been idle for `retention_days`.

Idleness goes by the database's clock and the receipts of writes, never by a client's clock.
"""

from datetime import timedelta

from monotrunk.capture.sessions.families import descendants, root_of
from monotrunk.capture.sessions.tombstones import empty
from monotrunk.capture.tenant import Tenant

ACTOR = "retention"
PAGE_ROWS = 200


async def erase_idle(tenant: Tenant, idle_for: timedelta) -> None:
    """Any number of nodes may run this. The upkeep sweep deletes the objects."""
    after = 0
    while rows := await tenant.database.fetch(
        "capture/session_list_idle", *tenant.scope, idle_for, after, PAGE_ROWS
    ):
        after = rows[-1]["id"]
        settled: set[int] = set()
        for row in rows:
            if row["id"] not in settled:
                root = await root_of(tenant, row["id"])
                family = [root, *await descendants(tenant, root)]
                await _erase_if_idle(tenant, family, idle_for)
                settled.update(family)


async def _erase_if_idle(tenant: Tenant, family: list[int], idle_for: timedelta) -> None:
    """One member in use keeps them all. The parent goes first, and once it is gone the rest do."""
    for member in family:
        async with tenant.database.transaction() as transaction:
            await transaction.execute("capture/session_lock", *tenant.scope, member)
            if member == family[0] and await transaction.fetch_value(
                "capture/receipt_exists_recent", *tenant.scope, family, idle_for
            ):
                return
            await transaction.execute("capture/tombstone_insert", member)
            await empty(tenant, transaction, member, ACTOR)
