"""Answers a push, and keeps its connection alive if that takes long."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any

from starlette.responses import Response

from monotrunk.errors import Unavailable
from monotrunk.git import protocol
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream

_QUIET_SECONDS = 2
_MEDIA_TYPE = "application/x-git-receive-pack-result"
# The second asks nginx to pass each piece on at once.
_HEADERS = {"cache-control": "no-cache, max-age=0, must-revalidate", "x-accel-buffering": "no"}


async def answer_push(request: ApiRequest, push: Push, work: Coroutine[Any, Any, None]) -> Response:
    """The status is held back at first, so that a quick failure still gets its own."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task], timeout=_QUIET_SECONDS if push.request.has_side_band else None)
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.wait([task])
        raise
    if task.done():
        task.result()
        return Response(push.report(), 200, _HEADERS, _MEDIA_TYPE)
    request.resources.push_async_callback(_see_through, task)
    return Stream(_progress(push, task), _MEDIA_TYPE, _HEADERS)


async def _progress(push: Push, task: asyncio.Task[None]) -> AsyncIterator[bytes]:
    is_quiet = "quiet" in push.request.capabilities
    yield protocol.KEEP_ALIVE if is_quiet else protocol.remark("Checking and storing the push...")
    while not (await asyncio.wait([task], timeout=_QUIET_SECONDS))[0]:
        yield protocol.KEEP_ALIVE
    error = task.exception()
    yield protocol.fatal(_failure_text(error)) if error else push.report()


async def _see_through(task: asyncio.Task[None]) -> None:
    """A queued write needs its objects even if the client has left. The router logs a failure."""
    with suppress(ApiError):
        await task


def _failure_text(error: BaseException) -> str:
    if isinstance(error, ApiError):
        return f"error: {error.status} {error.message}"
    if isinstance(error, Unavailable):
        return "error: 503 Service unavailable; the push may have landed, so fetch and try again"
    return "error: 500 Internal server error"
