"""Keeps the index of sessions and the claims of commits up to date, giving way to requests."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NoReturn

from monotrunk.capture.index.indexer import index_some, queue_backlog
from monotrunk.provenance.index.claiming import match_some, take_notices, trace_moves
from monotrunk.provenance.index.following import follow_landings, walk_on
from monotrunk.provenance.index.rounds import begin_round, in_turn
from monotrunk.provenance.service import Provenance
from monotrunk.storage.chores import repeat

_POLL_SECONDS = 0.4


async def queue_what_is_stored(provenance: Provenance) -> None:
    """Before the first request, so that the status never passes an upgrade's backlog over."""
    await queue_backlog(provenance.tenant)
    await begin_round(provenance)


async def keep_up(provenance: Provenance) -> NoReturn:
    await repeat("provenance", partial(_catch_up, provenance, _Pace()), _POLL_SECONDS)


async def _catch_up(provenance: Provenance, pace: "_Pace") -> None:
    tenant, has_worked = provenance.tenant, True
    while has_worked:
        work = await tenant.database.fetch_one("provenance/round_find_work", *tenant.scope)
        if work is None:
            await queue_what_is_stored(provenance)  # A failover has lost that.
            return
        steps = (
            (work["has_sessions"], partial(index_some, tenant)),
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


class _Pace:
    """While requests keep the process busy, steps get a tenth of its time, after a short burst."""

    _SHARE = 0.1
    _BURST_SECONDS = 0.4
    _MAX_REST_SECONDS = 5
    _GLANCE_SECONDS = 0.02
    # A client that is uploading leaves gaps, in which a glance would take the worker for idle.
    _LOOK_SECONDS = 0.25
    _BUSY = 0.15  # Of a processor.

    def __init__(self) -> None:
        self._allowance = self._BURST_SECONDS
        self._counted_at = time.monotonic()
        self._was_busy = False

    async def take(self, step: Callable[[], Awaitable[bool]]) -> bool:
        while self._allowance_now() < 0 and await self._is_busy():
            await asyncio.sleep(min(-self._allowance / self._SHARE, _POLL_SECONDS))
        started = time.monotonic()
        try:
            return await step()
        finally:
            deepest = -self._MAX_REST_SECONDS * self._SHARE
            self._allowance = max(self._allowance_now() - (time.monotonic() - started), deepest)

    def _allowance_now(self) -> float:
        now = time.monotonic()
        earned, self._counted_at = (now - self._counted_at) * self._SHARE, now
        self._allowance = min(self._allowance + earned, self._BURST_SECONDS)
        return self._allowance

    async def _is_busy(self) -> bool:
        """Idle time makes up for all that was taken."""
        started, used = time.monotonic(), time.process_time()
        await asyncio.sleep(self._LOOK_SECONDS if self._was_busy else self._GLANCE_SECONDS)
        self._was_busy = time.process_time() - used > self._BUSY * (time.monotonic() - started)
        if not self._was_busy:
            self._allowance = 0
        return self._was_busy
