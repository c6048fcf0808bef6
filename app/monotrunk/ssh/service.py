"""Runs each command for whoever holds the connection's key, and logs how it ended."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from prometheus_client import Counter

from monotrunk.auth.caller import ANONYMOUS
from monotrunk.auth.keyring import Keyring
from monotrunk.auth.ssh_keys import KeyHolder, find_holder
from monotrunk.errors import Unavailable
from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.protocol import ProtocolError
from monotrunk.monorepo.service import Monorepo
from monotrunk.ssh.channel import Channel, ClientGone
from monotrunk.ssh.commands import parse_command
from monotrunk.ssh.visit import SshVisit
from monotrunk.web.budget import BodyBudget
from monotrunk.web.errors import ApiError

log = logging.getLogger(__name__)

_COMMANDS = Counter("monotrunk_ssh_commands", "SSH commands answered", ["command", "status"])
_CLIENT_LEFT = 499


@dataclass(frozen=True)
class SshService:
    monorepo: Monorepo
    keyring: Keyring
    budget: BodyBudget
    http_port: int

    @property
    def needs_key(self) -> bool:
        """A client that is let in without a key offers none, and so could never push."""
        git = self.monorepo.config.git
        return git.ssh_receive_pack or not git.anonymous_access

    async def holder_of(self, fingerprint: str) -> KeyHolder | None:
        return await find_holder(self.keyring, self.monorepo.database, fingerprint)

    async def serve(self, channel: Channel, fingerprint: str | None) -> None:
        started, status, complaint = time.perf_counter(), 200, None
        fields = {"command": "unknown"}
        try:
            command = parse_command(channel.command)
            fields = {"command": command.name, "path": command.address[:512]}
            visit = await self._visit(channel, fingerprint)
            fields |= {"owner": visit.caller.name} if visit.caller.has_token else {}
            await command.run(visit, command.address)
        except ClientGone:
            status, complaint = _CLIENT_LEFT, "the connection has ended"
        except Exception as error:
            refusal = _refusal(error)
            status, complaint = refusal.status, refusal.message
        _COMMANDS.labels(fields["command"], status).inc()
        ms = round((time.perf_counter() - started) * 1000, 1)
        log.info("ssh command", extra={**fields, "status": status, "ms": ms})
        with suppress(ClientGone):
            await channel.finish(complaint)

    async def _visit(self, channel: Channel, fingerprint: str | None) -> SshVisit:
        require_key = partial(self._live_holder, fingerprint)
        holder, server_url = await require_key(), self._server_url(channel)
        share = self.budget.with_token if holder.caller.has_token else self.budget.without_token
        return SshVisit(self.monorepo, *holder, channel, share, server_url, require_key)

    async def _live_holder(self, fingerprint: str | None) -> KeyHolder:
        holder = await self.holder_of(fingerprint) if fingerprint else KeyHolder(ANONYMOUS, None)
        if holder is None:
            raise ApiError(401, "this key was removed, or its token has ended")
        return holder

    def _server_url(self, channel: Channel) -> str:
        if configured := self.monorepo.config.server.public_url:
            return configured.removesuffix("/")
        host = channel.local_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.http_port}"


def _refusal(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, ProtocolError):
        return ApiError(400, str(error))
    if isinstance(error, RepositoryRemoved):
        return ApiError(404, "the ImportRepo was removed")
    if isinstance(error, Unavailable):
        log.warning("ssh command hit an outage", extra={"cause": str(error)})
        return ApiError(503, "Service unavailable; a push may have landed, so fetch and try again")
    log.error("ssh command failed", exc_info=error)
    return ApiError(500, "Internal server error")
