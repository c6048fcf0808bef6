"""One process at a time works on a tenant's commits, each step in one transaction."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import NamedTuple

from monotrunk.provenance.commit_times import BEFORE_CLOSING
from monotrunk.provenance.matching.rules import MATCHER_VERSION
from monotrunk.provenance.service import Provenance
from monotrunk.storage.chores import put_off
from monotrunk.storage.database import Connection, Row

STEP_SECONDS = 0.2


class HeldRound(NamedTuple):
    provenance: Provenance
    transaction: Connection
    landing_id: int

    async def fetch(self, query: str, *arguments: object) -> list[Row]:
        """For a query whose first parameters are the deployment and the tenant."""
        return await self.transaction.fetch(query, *self.provenance.tenant.scope, *arguments)


async def begin_round(provenance: Provenance) -> None:
    tenant = provenance.tenant
    database = tenant.database.for_maintenance()
    await database.execute("provenance/round_begin", *tenant.scope, MATCHER_VERSION, BEFORE_CLOSING)


async def in_turn(provenance: Provenance, step: Callable[[HeldRound], Awaitable[None]]) -> bool:
    """False if another process is at work."""
    tenant = provenance.tenant
    async with tenant.database.transaction() as transaction:
        held = await transaction.fetch_one(
            "provenance/round_try_lock", *tenant.scope, MATCHER_VERSION
        )
        if held:
            await step(HeldRound(provenance, transaction, held["landing_id"]))
            await transaction.execute("provenance/notice_finish", *tenant.scope)
    return held is not None


def put_off_commit(error: Exception, commit: str | None) -> timedelta:
    return put_off("a commit could not be indexed, and will be tried again", error, commit=commit)
