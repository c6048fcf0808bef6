"""Trying again, for work that is too long to be lost to a hiccup. Requests answer 503 instead."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from monotrunk.errors import Unavailable

log = logging.getLogger(__name__)

T = TypeVar("T")

_PAUSES_SECONDS = (0.1, 0.2, 0.5, 1, 2, 4, 8, 15, 30)


class Hiccup(Unavailable):
    """An outage that may end by itself, unlike refused credentials or a full disk."""


class Throttled(Hiccup):
    """The store is there, and asks to be called again later."""


class Backoff:
    def __init__(self) -> None:
        self._pauses = iter(_PAUSES_SECONDS)

    async def pause(self, hiccup: Hiccup) -> None:
        """Waits longer each time. Raises the hiccup once it has lasted about a minute."""
        seconds = next(self._pauses, None)
        if seconds is None:
            raise hiccup
        if seconds >= 1:
            log.warning("trying again", extra={"cause": str(hiccup)})
        await asyncio.sleep(seconds * random.uniform(0.8, 1.2))


async def persist(attempt: Callable[[], Awaitable[T]], through: type[Hiccup] = Hiccup) -> T:
    """`attempt` must be safe to repeat."""
    backoff = Backoff()
    while True:
        try:
            return await attempt()
        except through as hiccup:
            await backoff.pause(hiccup)
