"""The kinds of response, and how each copes with a client that is slow to read."""

import asyncio
from collections.abc import AsyncIterable, Mapping

import orjson
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from monotrunk.web.budget import PIECE_BYTES, Spool
from monotrunk.web.request import ApiRequest


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(body), status, headers, "application/json")


def within_budget(request: ApiRequest, response: Response) -> Response:
    """A large body would otherwise sit in the socket's buffer, uncounted, until it was read."""
    is_large = len(getattr(response, "body", b"")) > PIECE_BYTES
    if not is_large or request.method == "HEAD":
        return response
    spool = request.resources.enter_context(Spool(request.share))
    spool.write(bytes(response.body))
    return _Spooled(response, spool)


class _Spooled(Response):
    def __init__(self, original: Response, spool: Spool) -> None:
        self.status_code, self.raw_headers = original.status_code, original.raw_headers
        self._spool = spool

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await send(_start(self))
        for piece in self._spool.pieces():
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})


def _start(response: Response) -> Message:
    status, headers = response.status_code, response.raw_headers
    return {"type": "http.response.start", "status": status, "headers": headers}


class Stream(StreamingResponse):
    """A streamed body that stops when its client leaves, or is dropped for not reading.

    Whatever feeds it belongs in `request.resources`, so that it ends with the request.
    """

    def __init__(
        self,
        chunks: AsyncIterable[bytes],
        media_type: str = "application/octet-stream",
        headers: Mapping[str, str] | None = None,
        status: int = 200,
    ) -> None:
        super().__init__(chunks, status, headers, media_type)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "HEAD":
            await send(_start(self))
            await send({"type": "http.response.body"})
            return

        sending = asyncio.ensure_future(self.stream_response(send))
        leaving = asyncio.ensure_future(self.listen_for_disconnect(receive))
        try:
            await asyncio.wait([sending, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            sending.cancel()
            leaving.cancel()
            await asyncio.wait([sending, leaving])
        if sending.cancelled():
            raise ClientDisconnect
        sending.result()
