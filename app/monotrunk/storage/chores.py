"""The one loop for background work, which no failure ends."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta
from typing import NoReturn

from monotrunk.errors import Unavailable

log = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[object]]

_RESTART_SECONDS = 1
_AFTER_AN_OUTAGE = timedelta(seconds=2)
_AFTER_A_FAULT = timedelta(seconds=30)


async def repeat(name: str, chore: Chore, pause_seconds: float) -> NoReturn:
    """Does the chore now, and again after each pause, until cancelled. `name` is for the log."""
    while True:
        try:
            await chore()
        except Unavailable as outage:
            log.warning(
                "background work hit an outage", extra={"chore": name, "cause": str(outage)}
            )
        except Exception:
            log.exception("background work failed", extra={"chore": name})
        await asyncio.sleep(pause_seconds)


def put_off(message: str, error: Exception, **where: object) -> timedelta:
    """Logs why one item of a queue failed, and says how long it should wait."""
    if isinstance(error, Unavailable):
        log.warning(message, extra=where | {"cause": str(error)})
        return _AFTER_AN_OUTAGE
    # Only its kind, since its message may quote a transcript.
    log.error(message, extra=where | {"cause": type(error).__name__})
    return _AFTER_A_FAULT


@asynccontextmanager
async def in_background(name: str, work: Chore) -> AsyncIterator[None]:
    """Keeps `work` running until the block ends, starting it again if it stops."""
    task = asyncio.create_task(repeat(name, work, _RESTART_SECONDS))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
