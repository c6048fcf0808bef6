"""Keeps OpenSSH from being sent much more than it can pass on.

It offers a window of 2 MiB, and holds what Git has not read yet in a buffer that it grows by
copying the whole for each packet. Filling that window costs it as much processor time as indexing
a pack of 10,000 objects costs Git. So the part that the distance does not need stays unused.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import asyncssh

# OpenSSH reopens its window once 96 KiB are used. Other clients wait until half of it is.
_CLIENT = "SSH-2.0-OpenSSH_"
_LEAST_BYTES = 256 * 1024
_BYTES_PER_SECOND = 200_000_000
_STUCK_SECONDS = 0.5


class NarrowedWindow:
    def __init__(self, channel: asyncssh.SSHServerChannel[bytes], round_trip: float) -> None:
        self._channel = channel
        self._withheld = 0
        if channel.get_extra_info("client_version", "").startswith(_CLIENT):
            needed = _LEAST_BYTES + int(round_trip * _BYTES_PER_SECOND)
            self._withheld = max(channel._send_window - needed, 0)
            channel._send_window -= self._withheld

    @contextmanager
    def widening_if_stuck(self) -> Iterator[None]:
        """For a wait on the client, which may be a variant that wants more before it answers."""
        timer = asyncio.get_running_loop().call_later(_STUCK_SECONDS, self._widen)
        try:
            yield
        finally:
            timer.cancel()

    def _widen(self) -> None:
        if self._withheld and self._channel.get_write_buffer_size():
            self._channel._send_window += self._withheld
            self._withheld = 0
            self._channel._flush_send_buf()
