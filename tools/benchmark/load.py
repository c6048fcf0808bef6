"""A closed-loop HTTP load generator.

It shares two cores with the server, so it is a bare protocol on uvloop: a general client such as
httpx would cost more for each request than the server does.
"""

import asyncio
import itertools
import statistics
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, cast

import httptools
import orjson
import uvloop

from tools.benchmark.results import CheckFailed


class RequestFailed(CheckFailed):
    pass


class Connection(asyncio.Protocol):
    """One kept-alive connection, with one request at a time."""

    def __init__(self, port: int, token: str) -> None:
        self._headers = (
            f"Host: 127.0.0.1:{port}\r\nAuthorization: Bearer {token}\r\n"
            "Content-Type: application/json\r\n"
        )
        self._parser = httptools.HttpResponseParser(cast(Any, self))
        self._pieces: list[bytes] = []
        self._reply: asyncio.Future[int] = asyncio.Future()

    async def request(self, method: str, path: str, body: object = b"") -> bytes:
        """The body of a successful reply. A `body` that is not bytes is sent as JSON."""
        content = body if isinstance(body, bytes) else orjson.dumps(body)
        head = f"{method} {path} HTTP/1.1\r\n{self._headers}Content-Length: {len(content)}\r\n\r\n"
        self._pieces, self._reply = [], asyncio.Future()
        self.transport.writelines([head.encode(), content])
        status = await self._reply
        reply = b"".join(self._pieces)
        if not 200 <= status < 300:
            raise RequestFailed(f"{method} {path} answered {status}: {reply[:200]!r}")
        return reply

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        if not self._reply.done():
            self._reply.set_result(0)

    def data_received(self, data: bytes) -> None:
        self._parser.feed_data(data)

    def on_body(self, piece: bytes) -> None:
        self._pieces.append(piece)

    def on_message_complete(self) -> None:
        self._reply.set_result(self._parser.get_status_code())


# Gets a connection and a number that no other step of the same `Load` gets.
Step = Callable[[Connection, int], Awaitable[object]]


@dataclass
class Sample:
    """The steps that succeeded in one round."""

    seconds: float = 0
    latencies: list[float] = field(default_factory=list)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    @property
    def median_ms(self) -> float:
        return statistics.median(self.latencies) * 1000


class Load:
    def __init__(self, port: int, token: str, step: Step, may_fail: bool = False) -> None:
        """With `may_fail`, a refused request only goes uncounted. That is for peers."""
        self._port = port
        self._token = token
        self._step = step
        self._may_fail = may_fail
        self._numbers = itertools.count()
        self.done: list[int] = []

    def for_seconds(self, seconds: float, clients: int = 1) -> Sample:
        deadline = time.perf_counter() + seconds
        return self.until(lambda: time.perf_counter() > deadline, clients)

    def times(self, count: int, clients: int = 1) -> Sample:
        started = itertools.count()
        return self.until(lambda: next(started) >= count, clients)

    def until(self, is_over: Callable[[], bool], clients: int = 1, pause: float = 0) -> Sample:
        """Steps in flight at the end are waited for, and that time counts."""
        sample = Sample()

        async def client() -> None:
            _, connection = await asyncio.get_running_loop().create_connection(
                lambda: Connection(self._port, self._token), "127.0.0.1", self._port
            )
            try:
                while not is_over():
                    await self._take_step(connection, sample)
                    if pause:
                        await asyncio.sleep(pause)
            finally:
                connection.transport.close()

        async def all_clients() -> None:
            start = time.perf_counter()
            await asyncio.gather(*(client() for _ in range(clients)))
            sample.seconds = time.perf_counter() - start

        uvloop.run(all_clients())
        return sample

    async def _take_step(self, connection: Connection, sample: Sample) -> None:
        number, start = next(self._numbers), time.perf_counter()
        try:
            await self._step(connection, number)
        except RequestFailed:
            if not self._may_fail or connection.transport.is_closing():
                raise
        else:
            sample.latencies.append(time.perf_counter() - start)
            self.done.append(number)


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000
