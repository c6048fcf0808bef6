"""One client: its login, its commands, and how long it may do nothing."""

import asyncio
import logging
import socket
import sys
import time
from collections.abc import Callable

import asyncssh
from asyncssh.constants import MSG_IGNORE
from asyncssh.packet import SSHPacketLogger

from monotrunk.auth.ssh_keys import fingerprint_of
from monotrunk.errors import Unavailable
from monotrunk.ssh.channel import Channel
from monotrunk.ssh.service import SshService

log = logging.getLogger(__name__)

# Commands stop writing long before. Only answers to a client that asks on and on get this far.
_MAX_UNSENT_BYTES = 8 * 1024 * 1024
_MAX_DEFERRED_PACKETS = 10_000


class SshConnection(asyncssh.SSHServerConnection):
    """Tells when output piles up. asyncssh heeds only the client's window, of up to 4 GiB."""

    def __init__(self, options: asyncssh.SSHServerConnectionOptions) -> None:
        super().__init__(asyncio.get_running_loop(), options)
        self.has_room = asyncio.Event()
        self._is_socket_full = False
        self._look_for_room()

    def send_packet(
        self, pkttype: int, *args: bytes, handler: SSHPacketLogger | None = None
    ) -> None:
        # asyncssh sends one before every packet, which only a CBC cipher would need.
        if pkttype != MSG_IGNORE:
            super().send_packet(pkttype, *args, handler=handler)
            self._look_for_room()
            if not self.has_room.is_set() and self._is_swamped():
                self.abort()

    def data_received(self, data: bytes, datatype: asyncssh.DataType = None) -> None:
        # OpenSSH holds a small packet back until the last one is acknowledged, which otherwise
        # takes 40 ms each time. The option does not last.
        if sys.platform == "linux" and (peer := self.get_extra_info("socket")):
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        super().data_received(data, datatype)

    def pause_writing(self) -> None:
        self._is_socket_full = True
        self._look_for_room()

    def resume_writing(self) -> None:
        self._is_socket_full = False
        self._look_for_room()

    def _is_swamped(self) -> bool:
        unsent = self._transport.get_write_buffer_size() if self._transport else 0
        return unsent > _MAX_UNSENT_BYTES or len(self._deferred_packets) > _MAX_DEFERRED_PACKETS

    def _look_for_room(self) -> None:
        """Packets are deferred for as long as the client takes to agree on new keys."""
        if (self._is_socket_full or self._deferred_packets) and not self.is_closed():
            self.has_room.clear()
        else:
            self.has_room.set()


class SshClient(asyncssh.SSHServer):
    """Forwarding of every kind stays refused, as it is in the base class."""

    _connection: SshConnection

    def __init__(
        self, service: SshService, clients: set["SshClient"], admit: Callable[[], bool]
    ) -> None:
        self.commands: dict[asyncio.Task[None], Channel] = {}
        self.is_logged_in = False
        self._service = service
        self._clients = clients
        self._admit = admit
        self._patience = service.monorepo.config.server.ssh_idle_seconds
        self._fingerprint: str | None = None
        self._last_busy = time.monotonic()
        self._is_open = True

    @property
    def idle_since(self) -> float | None:
        """None while the server is at work for it."""
        waits = [channel.waiting_since for channel in self.commands.values()]
        return None if None in waits else max(filter(None, waits), default=self._last_busy)

    def drop(self) -> None:
        self._connection.abort()
        self._end()

    def _end(self) -> None:
        self._is_open = False
        self._connection.has_room.set()
        if not self.commands:
            self._clients.discard(self)

    def _start(self, channel: Channel) -> None:
        task = asyncio.create_task(self._service.serve(channel, self._fingerprint))
        self.commands[task] = channel
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        del self.commands[task]
        self._last_busy = time.monotonic()
        if not self._is_open:
            self._end()

    # The rest is called by asyncssh.

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        assert isinstance(conn, SshConnection)
        self._connection = conn
        if self._admit():
            self._clients.add(self)
        else:
            self.drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()

    def begin_auth(self, username: str) -> bool:
        return self._service.needs_key

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        """Also asked about keys that a client only offers. A newer attempt cancels this one."""
        fingerprint = fingerprint_of(key.public_data)
        try:
            holder = await self._service.holder_of(fingerprint)
        except Unavailable as outage:
            log.warning("ssh login hit an outage", extra={"cause": str(outage)})
            # Not a refusal, which would have its user doubt the key.
            raise asyncssh.ServiceNotAvailable("Service unavailable") from None
        if not self.is_logged_in:
            self._fingerprint = fingerprint
        return holder is not None

    def auth_completed(self) -> None:
        self.is_logged_in, self._last_busy = True, time.monotonic()

    def session_requested(self) -> Channel:
        return Channel(self._start, self._connection.has_room, self._patience)
