"""One command's input and output, with an end to every wait for the client."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable

import asyncssh

from monotrunk.ssh.window import NarrowedWindow

# Each is encrypted in one turn of the event loop, which other requests have to wait out.
_PIECE_BYTES = 64 * 1024
_UNREAD_BYTES = 256 * 1024


class ClientGone(Exception):
    """It hung up, or stayed silent for too long."""


class Channel(asyncssh.SSHServerSession[bytes]):
    _channel: asyncssh.SSHServerChannel[bytes]
    _opened_at: float
    _window: NarrowedWindow

    def __init__(
        self, start: Callable[["Channel"], None], socket_has_room: asyncio.Event, patience: float
    ) -> None:
        self.waiting_since: float | None = None  # While the next move is the client's.
        self._start = start
        self._socket_has_room = socket_has_room
        self._patience = patience
        self._unread: deque[bytes] = deque()
        self._unread_bytes = 0
        self._has_input, self._has_room = asyncio.Event(), asyncio.Event()
        self._has_room.set()
        self._is_input_over = self._is_closed = False

    @property
    def command(self) -> str:
        return self._channel.get_command() or ""

    @property
    def git_protocol(self) -> str:
        return self._channel.get_environment_bytes().get(b"GIT_PROTOCOL", b"").decode("latin-1")

    @property
    def local_host(self) -> str:
        return str(self._channel.get_extra_info("sockname")[0])

    async def chunks(self) -> AsyncIterator[bytes]:
        while True:
            while not (self._unread or self._is_input_over):
                self._has_input.clear()
                await self._wait(self._has_input.wait)
            if self._is_closed and not self._unread:
                raise ClientGone
            if not self._unread:
                return
            chunk = b"".join(self._unread)
            self._unread.clear()
            self._unread_bytes = 0
            self._channel.resume_reading()
            yield chunk

    async def write(self, data: bytes) -> None:
        for start in range(0, len(data), _PIECE_BYTES):
            try:
                self._channel.write(data[start : start + _PIECE_BYTES])
            except BrokenPipeError:
                raise ClientGone from None
            await asyncio.sleep(0)
            for room in (self._has_room, self._socket_has_room):
                if not room.is_set():
                    await self._wait(room.wait)
            if self._is_closed:
                raise ClientGone

    async def finish(self, complaint: str | None) -> None:
        """Returns once the client has taken all the output."""
        try:
            if complaint is not None:
                self._channel.write_stderr(f"monotrunk: {complaint}\n".encode(errors="replace"))
        except BrokenPipeError:
            return
        self._channel.exit(int(complaint is not None))
        await self._wait(self._channel.wait_closed)

    async def _wait(self, event: Callable[[], Awaitable[object]]) -> None:
        self.waiting_since = time.monotonic()
        try:
            async with asyncio.timeout(self._patience):
                with self._window.widening_if_stuck():
                    await event()
        except TimeoutError:
            self._channel.get_connection().abort()
            raise ClientGone from None
        finally:
            self.waiting_since = None

    # The rest is called by asyncssh.

    def connection_made(self, chan: asyncssh.SSHServerChannel[bytes]) -> None:
        self._channel, self._opened_at = chan, time.monotonic()

    def shell_requested(self) -> bool:
        return True  # So that it can be told who it is, and that there is none.

    def exec_requested(self, command: str) -> bool:
        return True

    def session_started(self) -> None:
        # The command answers the channel's opening. TCP's own figure would end at a proxy.
        self._window = NarrowedWindow(self._channel, time.monotonic() - self._opened_at)
        self._start(self)

    def data_received(self, data: bytes, datatype: asyncssh.DataType) -> None:
        self._unread.append(data)
        self._unread_bytes += len(data)
        if self._unread_bytes > _UNREAD_BYTES:
            self._channel.pause_reading()
        self._has_input.set()

    def eof_received(self) -> bool:
        self._is_input_over = True
        self._has_input.set()
        return True  # The output stays open.

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_closed = self._is_input_over = True
        self._has_input.set()
        self._has_room.set()

    def pause_writing(self) -> None:
        self._has_room.clear()

    def resume_writing(self) -> None:
        self._has_room.set()
