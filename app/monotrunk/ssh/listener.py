"""A worker's SSH connections: how many there may be, and how they end."""

import asyncio
import logging
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import asyncssh

from monotrunk.ssh.connection import SshClient, SshConnection
from monotrunk.ssh.host_key import load_host_key
from monotrunk.ssh.service import SshService
from monotrunk.storage.chores import in_background

log = logging.getLogger(__name__)

_BACKLOG = 1024
_DAWDLING_SECONDS = 1
_TICK_SECONDS = 1
# The client's order decides, so only what is quick is offered: all of it runs on the event loop.
_KEY_EXCHANGES = ["mlkem768x25519-sha256", "curve25519-sha256*", "ecdh-sha2-nistp256"]
_CIPHERS = ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com"]


class _SshClients:
    def __init__(self, service: SshService) -> None:
        self._service = service
        self._settings = service.monorepo.config.server
        self._open: set[SshClient] = set()

    def accept(self) -> SshClient:
        return SshClient(self._service, self._open, self._make_room)

    async def watch(self) -> None:
        """A command times its own waits. This is for connections that run none."""
        patience = self._settings.ssh_idle_seconds
        while True:
            await asyncio.sleep(min(patience / 4, _TICK_SECONDS))
            for client in self._idle_for(patience):
                if not client.commands:
                    client.drop()

    async def finish(self) -> None:
        """Gives the commands under way the time that requests get."""
        for client in [each for each in self._open if not each.commands]:
            client.drop()
        if tasks := self._tasks():
            await asyncio.wait(tasks, timeout=self._settings.shutdown_timeout_seconds)
        tasks = self._tasks()
        for client in list(self._open):
            client.drop()
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _make_room(self) -> bool:
        """When all places are taken, whoever has dawdled longest loses one: strangers first."""
        if len(self._open) < self._settings.ssh_max_connections:
            return True
        dawdlers = self._idle_for(_DAWDLING_SECONDS)
        if dawdlers:
            min(dawdlers, key=lambda each: (each.is_logged_in, each.idle_since)).drop()
        return bool(dawdlers)

    def _idle_for(self, seconds: float) -> list[SshClient]:
        latest = time.monotonic() - seconds
        return [each for each in self._open if (since := each.idle_since) and since <= latest]

    def _tasks(self) -> list[asyncio.Task[None]]:
        return [task for client in self._open for task in client.commands]


@asynccontextmanager
async def serve_ssh(
    service: SshService, listener: socket.socket, stopping: asyncio.Event
) -> AsyncIterator[None]:
    """Takes no more connections once `stopping` is set, and ends with its last command."""
    clients, key = _SshClients(service), await load_host_key(service.monorepo.database)
    options = asyncssh.SSHServerConnectionOptions(
        server_factory=clients.accept,
        server_host_keys=[key],
        server_version="monotrunk",
        kex_algs=",".join(_KEY_EXCHANGES),
        encryption_algs=_CIPHERS,
        compression_algs=None,
        login_timeout=service.monorepo.config.server.body_timeout_seconds,
        # An agent offers its keys one by one.
        max_auth_tries=20,
        accept_env=["GIT_PROTOCOL"],
        encoding=None,
        gss_host=None,
        allow_pty=False,
        line_editor=False,
        agent_forwarding=False,
        x11_forwarding=False,
    )
    server = await asyncio.get_running_loop().create_server(
        lambda: SshConnection(options), sock=listener, backlog=_BACKLOG
    )
    log.info("serving SSH", extra={"host_key": key.get_fingerprint()})

    async def stop_when_told() -> None:
        await stopping.wait()
        server.close()
        await clients.finish()

    stop = asyncio.create_task(stop_when_told())
    try:
        async with in_background("ssh connections", clients.watch):
            yield
    finally:
        stopping.set()
        await stop
