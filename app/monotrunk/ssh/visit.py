"""What a command has to work with."""

from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property

from monotrunk.auth.caller import Caller
from monotrunk.monorepo.service import Monorepo
from monotrunk.ssh.channel import Channel
from monotrunk.ssh.packets import PacketReader
from monotrunk.web.budget import Share


@dataclass
class SshVisit:
    monorepo: Monorepo
    caller: Caller
    key_id: int | None
    channel: Channel
    share: Share
    server_url: str  # Where the client finds this server's HTTP side.
    require_key: Callable[[], Awaitable[object]]

    @cached_property
    def sent(self) -> PacketReader:
        return PacketReader(self.channel.chunks())

    async def with_live_key(self, request: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
        """Fails at its end if the key has ended. A client can keep one command open for good."""
        async for chunk in request:
            yield chunk
        await self.require_key()
