"""The two kinds of response that handlers build."""

import asyncio
from collections.abc import AsyncIterable, Mapping

import orjson
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from monotrunk.web.request import ApiRequest


def json_response(
    body: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(body), status, headers, "application/json")


class Stream(StreamingResponse):
    """A streamed body that stops when its client leaves or stops reading.

    Whatever feeds it belongs in `request.resources`, so that it ends with the request.
    """

    def __init__(
        self,
        request: ApiRequest,
        chunks: AsyncIterable[bytes],
        media_type: str = "application/octet-stream",
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(chunks, 200, headers, media_type)
        self._patience = request.body_timeout

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            try:
                async with asyncio.timeout(self._patience):
                    await send(message)
            except TimeoutError:
                raise ClientDisconnect from None

        sending = asyncio.ensure_future(self.stream_response(send_in_time))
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
