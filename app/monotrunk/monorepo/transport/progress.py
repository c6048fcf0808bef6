"""What a pushing client hears while its push is settled, whatever carries it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from monotrunk.errors import Unavailable
from monotrunk.git import protocol
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.web.errors import ApiError

_QUIET_SECONDS = 2


async def wait_quietly(push: Push, task: asyncio.Task[None]) -> None:
    """Until the push is settled, or its client has to be kept alive."""
    try:
        await asyncio.wait([task], timeout=_QUIET_SECONDS if push.request.has_side_band else None)
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise


async def report_slowly(push: Push, task: asyncio.Task[None]) -> AsyncIterator[bytes]:
    is_quiet = "quiet" in push.request.capabilities
    yield protocol.KEEP_ALIVE if is_quiet else protocol.remark("Checking and storing the push...")
    while not (await asyncio.wait([task], timeout=_QUIET_SECONDS))[0]:
        yield protocol.KEEP_ALIVE
    error = task.exception()
    yield protocol.fatal(_failure_text(error)) if error else push.report()


async def see_through(task: asyncio.Task[None]) -> None:
    """A queued write needs its objects even if the client has left. The caller logs a failure."""
    with suppress(ApiError):
        await task


def _failure_text(error: BaseException) -> str:
    if isinstance(error, ApiError):
        return f"error: {error.status} {error.message}"
    if isinstance(error, Unavailable):
        return "error: 503 Service unavailable; the push may have landed, so fetch and try again"
    return "error: 500 Internal server error"
