"""Answers a push, and keeps its connection alive if that takes long."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from starlette.responses import Response

from monotrunk.monorepo.transport import progress
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream

_MEDIA_TYPE = "application/x-git-receive-pack-result"
# The second asks nginx to pass each piece on at once.
_HEADERS = {"cache-control": "no-cache, max-age=0, must-revalidate", "x-accel-buffering": "no"}


async def answer_push(request: ApiRequest, push: Push, work: Coroutine[Any, Any, None]) -> Response:
    """The status is held back at first, so that a quick failure still gets its own."""
    task = asyncio.create_task(work)
    await progress.wait_quietly(push, task)
    if task.done():
        task.result()
        return Response(push.report(), 200, _HEADERS, _MEDIA_TYPE)
    request.resources.push_async_callback(progress.see_through, task)
    return Stream(progress.report_slowly(push, task), _MEDIA_TYPE, _HEADERS)
