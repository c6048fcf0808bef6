"""A request whose body is bounded in size and in time."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Protocol
from urllib.parse import parse_qsl, unquote_to_bytes

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope

from monotrunk.web.budget import BodyBudget, Room, Share, Spool, json_weight
from monotrunk.web.contract import Operation
from monotrunk.web.errors import ApiError, BadEncoding, BodyStalled, BodyTooLarge

SLOWEST_BYTES_PER_SECOND = 512
_PREFIX = re.compile(r"(/[A-Za-z0-9._~%@+-]+)+")


class Principal(Protocol):
    """All that this layer needs to know of a caller."""

    @property
    def name(self) -> str: ...

    @property
    def has_token(self) -> bool:
        """Decides whose share of the budget a body counts against. It authorizes nothing."""


class ApiRequest(Request):
    operation: Operation  # Routes outside the contract have none.
    raw_segments: Mapping[str, str]
    principal: Principal
    identify: Callable[["ApiRequest"], Awaitable[Principal]]  # What found the principal.
    owner: str | None = None  # Of its token, for the log.
    was_asked_who = False
    # In place of its route's, for a refusal that looks different to each visitor.
    render_error: Callable[[ApiError], Response] | None = None

    def __init__(
        self,
        scope: Scope,
        receive: Receive,
        body_timeout: float,
        budget: BodyBudget,
        stopping: asyncio.Event,
    ) -> None:
        super().__init__(scope, receive)
        self._budget = budget
        self._has_whole_body = False
        self._stopping = stopping
        self._admission: tuple[Room, int] | None = None
        self.body_timeout = body_timeout
        # Closed once the response is sent, so what a stream reads from can live here.
        self.resources = AsyncExitStack()

    def header(self, name: bytes) -> bytes:
        """The first of this name, or nothing. For what each request asks, as `headers` is slow."""
        fields: list[tuple[bytes, bytes]] = self.scope["headers"]
        for each, value in fields:
            if each == name:
                return value
        return b""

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

    @cached_property
    def share(self) -> Share:
        return self._budget.with_token if self.principal.has_token else self._budget.without_token

    @property
    def proxy_prefix(self) -> str:
        """The sub-path under which a proxy says that it offers this server, or nothing."""
        prefix = self.headers.get("x-forwarded-prefix", "").removesuffix("/")
        return prefix if _PREFIX.fullmatch(prefix) else ""

    @property
    def server_url(self) -> str:
        """As the client addressed this server, without a final slash."""
        url = self.base_url
        if self.headers.get("x-forwarded-proto") == "https":
            url = url.replace(scheme="https")
        return str(url).removesuffix("/") + self.proxy_prefix

    async def linger(self, seconds: float) -> None:
        """Sleeps, until the client leaves or the server begins to stop. It discards the body."""

        async def departure() -> None:
            while (await self.receive())["type"] != "http.disconnect":
                pass

        ends = [asyncio.create_task(departure()), asyncio.create_task(self._stopping.wait())]
        try:
            await asyncio.wait(ends, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in ends:
                each.cancel()

    @property
    def announced_bytes(self) -> int:
        # The parser has seen to it that the number fits 64 bits, but not to its leading zeros.
        return int(self.header(b"content-length").lstrip(b"0") or 0)

    async def chunks(self, limit: int) -> AsyncIterator[bytes]:
        """The body, piece by piece. A body of exactly `limit` bytes passes."""
        if self.announced_bytes > limit:
            raise BodyTooLarge(limit)
        clock = asyncio.get_running_loop().time
        received, patience = 0, self.body_timeout
        while not self._has_whole_body:
            deadline = clock() + patience
            try:
                async with asyncio.timeout_at(deadline):
                    message = await self.receive()
            except TimeoutError:
                raise BodyStalled(self.body_timeout) from None
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            chunk, self._has_whole_body = message["body"], not message["more_body"]
            # Waiting uses patience up and bytes earn it back, so a drip ends as silence does.
            earned = len(chunk) / SLOWEST_BYTES_PER_SECOND
            patience = min(max(deadline - clock(), 0) + earned, self.body_timeout)
            received += len(chunk)
            if received > limit:
                raise BodyTooLarge(limit)
            if chunk:
                yield chunk

    async def read(self, limit: int) -> bytes:
        """The whole of a JSON body, which counts against the budget until `release_body`."""
        weight = 0
        with Spool(self.share, self.announced_bytes) as spool:
            async for chunk in self.chunks(limit):
                spool.write(chunk)
                weight += json_weight(chunk)
            self._admission = await self.share.admit(weight)
            return await spool.read()

    def release_body(self) -> None:
        if self._admission:
            (room, amount), self._admission = self._admission, None
            room.give_back(amount)
