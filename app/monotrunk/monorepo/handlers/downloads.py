"""Answers with stored content, or with the range of it that was asked for."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager

from starlette.responses import Response

from monotrunk.web import downloads
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk.web.router import ErrorRenderer

# Given None, it opens the whole.
PartOpener = Callable[[range | None], AbstractAsyncContextManager[AsyncIterator[bytes]]]


async def answer_download(
    request: ApiRequest,
    size: int,
    open_part: PartOpener,
    headers: dict[str, str],
    render_error: ErrorRenderer,
) -> Response:
    part = downloads.wanted_range(request.headers, headers["etag"], size)
    if part is not None and not part:
        refusal = render_error(ApiError(416, f"the range lies outside the file's {size} bytes"))
        refusal.headers["content-range"] = f"bytes */{size}"
        return refusal
    chunks = await request.resources.enter_async_context(open_part(part))
    headers = headers | {"accept-ranges": "bytes", "content-length": str(size)}
    if part is None:
        return Stream(chunks, headers=headers)
    headers["content-length"] = str(len(part))
    headers["content-range"] = f"bytes {part[0]}-{part[-1]}/{size}"
    return Stream(chunks, headers=headers, status=206)
