"""How much of a worker's time the index may take."""

from asyncio import sleep
from collections.abc import Awaitable, Callable
from time import monotonic, process_time

# Of a processor. With less than this going on between steps, the index works without rest.
_BUSY = 0.15
_LEAST_SHARE = 0.04
# Lets a few events or a commit through at once, however busy the worker is.
_BURST_SECONDS = 0.05
# Most rushes, such as a first upload, are over by then.
_PATIENCE_SECONDS = 30
_MAX_REST_SECONDS = 5
_GLANCE_SECONDS = 0.01
# A client that is uploading leaves gaps, in which a glance would take the worker for idle.
_LOOK_SECONDS = 0.25
_LOOKS_TO_BE_QUIET = 8


class Pace:
    """Steps get little time in a rush of requests, and more under a light load that lasts."""

    def __init__(self) -> None:
        self._allowance = _BURST_SECONDS
        self._share = _LEAST_SHARE
        self._counted_at = monotonic()
        self._busy_since: float | None = None
        self._idle_looks = 0

    @property
    def is_quiet(self) -> bool:
        """Whether requests have stayed away for so many steps that longer ones may be risked."""
        return self._idle_looks >= _LOOKS_TO_BE_QUIET

    async def take(self, step: Callable[[], Awaitable[bool]]) -> bool:
        while self._allowance_now() < 0:
            await self._look()
        started = monotonic()
        try:
            return await step()
        finally:
            deepest = -_MAX_REST_SECONDS * self._share
            self._allowance = max(self._allowance_now() - (monotonic() - started), deepest)

    def _allowance_now(self) -> float:
        now = monotonic()
        passed, self._counted_at = now - self._counted_at, now
        if passed > _PATIENCE_SECONDS:  # There was no work, so what was last seen is out of date.
            self._share, self._busy_since, self._idle_looks = _LEAST_SHARE, None, 0
        self._allowance = min(self._allowance + passed * self._share, _BURST_SECONDS)
        return self._allowance

    async def _look(self) -> None:
        """Rests, and sees what else the worker does. Idle time makes up for all that was taken."""
        started, used = monotonic(), process_time()
        await sleep(_GLANCE_SECONDS if self._busy_since is None else _LOOK_SECONDS)
        load = (process_time() - used) / (monotonic() - started)
        self._idle_looks = self._idle_looks + 1 if load < _BUSY else 0
        if load < _BUSY:
            self._allowance, self._share, self._busy_since = _BURST_SECONDS, _LEAST_SHARE, None
        elif self._busy_since is None:
            self._busy_since = started
        elif started - self._busy_since > _PATIENCE_SECONDS:
            # Squared, since requests also wait for PostgreSQL, which the steps keep busy too.
            self._share = max(max(1 - load, 0) ** 2 / 2, _LEAST_SHARE)
