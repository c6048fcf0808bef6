"""A worker's connections: how many there may be, and how long a client may keep one waiting."""

import asyncio
import fcntl
import logging
import resource
import sys
import termios
from typing import Any, cast

from monotrunk.server.http import BoundedHttp
from monotrunk.web.request import SLOWEST_BYTES_PER_SECOND

log = logging.getLogger(__name__)

# Longer than the 60 s for which proxies usually keep an idle connection: they must close first.
KEEP_ALIVE_SECONDS = 75
_LINGER_SECONDS = 2
_MOST_LINGERING = 32
# For the database, the object store, packs and git. A connection may need a file too.
_OTHER_DESCRIPTORS = 512
_DESCRIPTORS_EACH = 2
# Whatever is read may have to be held, so reads shrink as connections multiply.
_ALL_READS_BYTES = 8 * 1024 * 1024
_LEAST_READ_BYTES, _MOST_READ_BYTES = 8 * 1024, 256 * 1024


def affordable_connections(wanted: int) -> int:
    """Raises this process's limit on open files as far as is needed and allowed."""
    needed = wanted * _DESCRIPTORS_EACH + _OTHER_DESCRIPTORS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    limit = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    affordable = min(wanted, max(limit - _OTHER_DESCRIPTORS, limit // 4) // _DESCRIPTORS_EACH)
    if affordable < wanted:
        log.warning(
            f"the limit of {limit} open files allows {affordable} connections; "
            f"raise it to {needed} to reach server.max_connections"
        )
    return affordable


class Connections:
    def __init__(self, most: int, patience: float) -> None:
        self.patience = patience
        self.open: set[ClientConnection] = set()
        self._most = most
        self._buffer = memoryview(bytearray(_MOST_READ_BYTES))

    def accept(self, **options: Any) -> "ClientConnection":
        """What uvicorn calls in place of its protocol's class."""
        return ClientConnection(self, BoundedHttp(**options))

    async def watch(self) -> None:
        """One clock for all, so that a request sets no timer.

        It counts ticks, not time: a pause of this process is not held against its clients.
        """
        tick = min(self.patience / 4, 0.5)
        while True:
            await asyncio.sleep(tick)
            for connection in list(self.open):
                connection.check(tick)

    def read_buffer(self) -> memoryview:
        return self._buffer[: max(_ALL_READS_BYTES // (len(self.open) or 1), _LEAST_READ_BYTES)]

    def admit(self, newcomer: "ClientConnection") -> None:
        """When all places are taken, the client that has dawdled longest gives up its own."""
        has_place = len(self.open) < self._most
        if not has_place and (idlest := max(self.open, key=lambda each: each.waited)).waited:
            idlest.drop()
            has_place = True
        self.open.add(newcomer)
        if not has_place:
            newcomer.http.refuse(503, "Service unavailable: too many connections")
            if len(self.open) > self._most + _MOST_LINGERING:
                newcomer.drop()


class ClientConnection(asyncio.BufferedProtocol):
    def __init__(self, connections: Connections, http: BoundedHttp) -> None:
        self.http = http
        self.waited = 0.0  # Seconds for which the next move has been the client's.
        self._connections = connections
        self._buffer = memoryview(b"")
        self._stage: object = None
        self._received = 0
        self._queued = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.http.connection_made(cast(asyncio.Transport, transport))
        self._connections.admit(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._connections.open.discard(self)
        self.http.connection_lost(exc)

    def get_buffer(self, sizehint: int) -> memoryview:
        self._buffer = self._connections.read_buffer()
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self._received += nbytes
        if not (self.http.is_in_body or self.http.framing_bytes or self.http.is_answering):
            self.waited = 0  # A request begins.
        self.http.data_received(bytes(self._buffer[:nbytes]))

    def pause_writing(self) -> None:
        self.http.pause_writing()

    def resume_writing(self) -> None:
        self.waited = 0
        self.http.resume_writing()

    def drop(self) -> None:
        self._connections.open.discard(self)
        self.http.transport.abort()

    def check(self, tick: float) -> None:
        http, patience = self.http, self._connections.patience
        unsent = http.transport.get_write_buffer_size()
        received, self._received = self._received, 0
        stage = (http.heads_read, http.is_in_body, http.is_answering, http.is_refused, unsent)
        self.waited, self._stage = self.waited + tick if stage == self._stage else 0, stage
        queued, self._queued = self._queued, _queued_in_kernel(http.transport) if unsent else 0
        if unsent:
            # The kernel takes no more until megabytes have gone, so only it sees a slow reader.
            taken = max(queued - self._queued, 0)
            self.waited = max(self.waited - taken / SLOWEST_BYTES_PER_SECOND, 0)
            if self.waited > patience:
                self.drop()
        elif http.is_refused:
            if self.waited > _LINGER_SECONDS:
                self.drop()
        elif http.is_in_body and not http.flow.read_paused:
            self.waited = max(self.waited - received / SLOWEST_BYTES_PER_SECOND, 0)
            # A handler that is reading gives its own 408. This is the rest of a refused body.
            if self.waited > patience and not http.is_answering:
                self.drop()
        elif http.is_answering:
            self.waited = 0
        elif http.framing_bytes:
            if self.waited > patience:
                http.refuse(408, f"the request's headers took over {patience:g} seconds")
        elif self.waited > (KEEP_ALIVE_SECONDS if http.heads_read else patience):
            http.transport.close()


def _queued_in_kernel(transport: asyncio.Transport) -> int:
    """Bytes that the peer has yet to take, or 0 on a system that does not tell."""
    try:
        count = fcntl.ioctl(transport.get_extra_info("socket").fileno(), termios.TIOCOUTQ, bytes(4))
    except (OSError, ValueError):
        return 0
    return int.from_bytes(count, sys.byteorder)
