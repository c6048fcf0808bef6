"""What a command has to work with."""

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

    @cached_property
    def sent(self) -> PacketReader:
        return PacketReader(self.channel.chunks())
