"""`git-upload-pack`: a clone or a fetch, as a series of the requests that HTTP would carry."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager

from dulwich.protocol import pkt_line

from monotrunk.git.protocol import FLUSH, ProtocolError, service_header
from monotrunk.monorepo.transport import advertising, fetching
from monotrunk.monorepo.transport.wire import ProtocolVersion, capped, protocol_version
from monotrunk.ssh.packets import PacketReader, payload
from monotrunk.ssh.visit import SshVisit
from monotrunk.web.budget import Spool

_SERVICE = "git-upload-pack"
# Forgetting a common commit only makes the pack larger.
_MAX_COMMON = 10_000


async def upload_pack(visit: SshVisit, address: str) -> None:
    version = protocol_version(visit.channel.git_protocol)
    refs = await advertising.advertise(visit.monorepo, visit.caller, address, _SERVICE, version)
    if version == 2:
        await visit.channel.write(refs)
        while await visit.sent.has_request():
            await _answer_command(visit, address)
        return
    await visit.channel.write(_for_one_connection(refs))
    if await visit.sent.has_request():
        with Spool(visit.share) as wants:
            await _Negotiation(visit, address, wants).run()


async def _answer_command(visit: SshVisit, address: str) -> None:
    """Each command of version 2 stands by itself."""
    tail = b""
    async with _fetch(visit, address, 2, visit.sent.section()) as answer:
        async for chunk in answer:
            await visit.channel.write(chunk)
            tail = (tail + chunk[-len(FLUSH) :])[-len(FLUSH) :]
    if tail != FLUSH:  # The client would wait for the rest, and the server for the client.
        raise ProtocolError("the fetch was refused or broke off")


class _Negotiation:
    """Version 0, whose client expects the server to remember what has been said.

    Each round is asked with the wants and the common commits again, as a client does over HTTP,
    and what the client has already heard is taken out of the answer.
    """

    def __init__(self, visit: SshVisit, address: str, wants: Spool) -> None:
        self._visit = visit
        self._address = address
        self._wants = wants
        self._common: dict[bytes, None] = {}
        self._is_done = self._acks_many = False

    async def run(self) -> None:
        is_deepening = False
        async for packet in capped(self._visit.sent.section(), fetching.MAX_REQUEST_BYTES):
            self._wants.write(packet)
            is_deepening |= payload(packet).startswith(b"deepen")
            self._acks_many |= payload(packet).startswith(b"want") and b" multi_ack" in packet
        if is_deepening:  # The client waits for its new boundary before it says what it has.
            async with _fetch(self._visit, self._address, 0, self._said_before()) as answer:
                async for chunk in answer:
                    await self._visit.channel.write(chunk)
        while not self._is_done and await self._visit.sent.peek(1):
            async with _fetch(self._visit, self._address, 0, self._round()) as answer:
                await self._pass_on(PacketReader(answer))

    async def _said_before(self) -> AsyncIterator[bytes]:
        for piece in self._wants.pieces():
            yield piece
        yield b"".join(pkt_line(b"have %b\n" % oid) for oid in self._common)

    async def _round(self) -> AsyncIterator[bytes]:
        async for piece in self._said_before():
            yield piece
        packet = b""
        while packet != FLUSH and not self._is_done:
            packet = await self._visit.sent.packet()
            self._is_done = payload(packet) == b"done"
            yield packet

    async def _pass_on(self, answer: PacketReader) -> None:
        heard, news = set(self._common), []
        while (head := await answer.peek(8))[:4] == FLUSH or head[4:] in (b"shal", b"unsh"):
            await answer.packet()
        while (await answer.peek(8))[4:] in (b"ACK ", b"NAK\n"):
            packet = await answer.packet()
            _, oid, status, *_ = *payload(packet).split(), b"", b""
            is_last_word = self._acks_many and not status
            if oid not in heard or is_last_word:
                news.append(packet)
            if oid and status != b"ready" and len(self._common) < _MAX_COMMON:
                self._common[oid] = None
        await self._visit.channel.write(b"".join(news))
        async for chunk in answer.rest():
            await self._visit.channel.write(chunk)


@asynccontextmanager
async def _fetch(
    visit: SshVisit, address: str, version: ProtocolVersion, request: AsyncIterable[bytes]
) -> AsyncIterator[AsyncIterator[bytes]]:
    request = visit.with_live_key(request)
    with Spool(visit.share) as spool:
        fetch = fetching.fetch(visit.monorepo, visit.caller, address, version, request, spool)
        async with fetch as answer:
            yield _once(answer) if isinstance(answer, bytes) else answer


async def _once(content: bytes) -> AsyncIterator[bytes]:
    yield content


def _for_one_connection(refs: bytes) -> bytes:
    """Without what only HTTP has: a heading, and the offer to send the pack before `done`."""
    refs = refs.removeprefix(service_header(_SERVICE))
    length = int(refs[:4], 16)
    if not length:
        return refs
    return pkt_line(refs[4:length].replace(b" no-done", b"")) + refs[length:]
