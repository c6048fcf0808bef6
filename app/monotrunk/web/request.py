"""A request whose body is bounded in size and in time."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack
from functools import cached_property
from urllib.parse import parse_qsl, unquote_to_bytes

from starlette.requests import Request
from starlette.types import Receive, Scope

from monotrunk.web.contract import Operation
from monotrunk.web.errors import BadEncoding, BodyStalled, BodyTooLarge


class ApiRequest(Request):
    operation: Operation  # Routes outside the contract have none.
    raw_segments: Mapping[str, str]

    def __init__(self, scope: Scope, receive: Receive, body_timeout: float) -> None:
        super().__init__(scope, receive)
        self.body_timeout = body_timeout
        # Closed once the response is sent, so what a stream reads from can live here.
        self.resources = AsyncExitStack()

    def segment(self, name: str) -> str:
        """A path parameter, percent-decoded exactly once."""
        try:
            return unquote_to_bytes(self.raw_segments[name].encode("latin-1")).decode()
        except UnicodeDecodeError:
            raise BadEncoding(name) from None

    @cached_property
    def query(self) -> dict[str, str]:
        text = self.scope["query_string"].decode(errors="replace")
        return dict(parse_qsl(text, keep_blank_values=True))

    async def chunks(self, limit: int) -> AsyncIterator[bytes]:
        """The body, piece by piece. A body of exactly `limit` bytes passes."""
        if int(self.headers.get("content-length", 0)) > limit:
            raise BodyTooLarge(limit)
        stream = self.stream()
        received = 0
        while True:
            try:
                async with asyncio.timeout(self.body_timeout):
                    chunk = await anext(stream, None)
            except TimeoutError:
                raise BodyStalled(self.body_timeout) from None
            if chunk is None:
                return
            received += len(chunk)
            if received > limit:
                raise BodyTooLarge(limit)
            if chunk:
                yield chunk

    async def read(self, limit: int) -> bytes:
        return b"".join([chunk async for chunk in self.chunks(limit)])
