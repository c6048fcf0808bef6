"""Keeps the index of sessions and the claims of commits up to date, giving way to requests."""

from functools import partial
from typing import NoReturn

from monotrunk.capture.index.indexer import index_some, queue_backlog
from monotrunk.capture.tenant import Tenant
from monotrunk.provenance.index.claiming import match_some, take_notices, trace_moves
from monotrunk.provenance.index.following import follow_landings, walk_on
from monotrunk.provenance.index.pace import Pace
from monotrunk.provenance.index.rounds import begin_round, in_turn
from monotrunk.provenance.service import Provenance
from monotrunk.storage.chores import repeat

_POLL_SECONDS = 0.4
_SESSIONS_WHEN_QUIET = 4


async def queue_what_is_stored(provenance: Provenance) -> None:
    """Before the first request, so that the status never passes an upgrade's backlog over."""
    await queue_backlog(provenance.tenant)
    await begin_round(provenance)


async def keep_up(provenance: Provenance) -> NoReturn:
    await repeat("provenance", partial(_catch_up, provenance, Pace()), _POLL_SECONDS)


async def _catch_up(provenance: Provenance, pace: Pace) -> None:
    tenant, has_worked = provenance.tenant, True
    while has_worked:
        work = await tenant.database.fetch_one("provenance/round_find_work", *tenant.scope)
        if work is None:
            await queue_what_is_stored(provenance)  # A failover has lost that.
            return
        steps = (
            (work["has_sessions"], partial(_index_sessions, tenant, pace)),
            (work["has_walks"], partial(in_turn, provenance, walk_on)),
            # A forced push must not be followed before the commits that it drops.
            (
                work["has_landings"] and not work["has_walks"],
                partial(in_turn, provenance, follow_landings),
            ),
            (work["has_notices"], partial(in_turn, provenance, take_notices)),
            (work["has_commits"], partial(match_some, provenance)),
            (work["has_moves"], partial(in_turn, provenance, trace_moves)),
        )
        has_worked = any([await pace.take(step) for is_waiting, step in steps if is_waiting])


async def _index_sessions(tenant: Tenant, pace: Pace) -> bool:
    return await index_some(tenant, _SESSIONS_WHEN_QUIET if pace.is_quiet else 1)
