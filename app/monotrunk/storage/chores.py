"""The one loop for background work, which no failure ends."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

from monotrunk.errors import Unavailable

log = logging.getLogger(__name__)

Chore = Callable[[], Awaitable[object]]

_RESTART_SECONDS = 1


async def repeat(name: str, chore: Chore, pause_seconds: float) -> NoReturn:
    """Does the chore now, and again after each pause, until cancelled. `name` is for the log."""
    while True:
        try:
            await chore()
        except Unavailable as outage:
            log.warning("%s hit an outage", name, extra={"cause": str(outage)})
        except Exception:
            log.exception("%s failed", name)
        await asyncio.sleep(pause_seconds)


@asynccontextmanager
async def in_background(work: Chore) -> AsyncIterator[None]:
    """Keeps `work` running until the block ends, starting it again if it stops."""
    task = asyncio.create_task(repeat("background work", work, _RESTART_SECONDS))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
