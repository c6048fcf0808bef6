"""`git-receive-pack`: a push. Over SSH nothing but its own content says where it ends."""

import asyncio
import hashlib
from collections.abc import AsyncIterator

from monotrunk.git.objects import ZERO_ID
from monotrunk.git.protocol import FLUSH, service_header
from monotrunk.monorepo.transport import advertising, progress, receiving
from monotrunk.ssh.packets import PacketReader, payload
from monotrunk.ssh.visit import SshVisit
from monotrunk.web.errors import ApiError

_SERVICE = "git-receive-pack"
_CHECKSUM_BYTES = 20


def require_pushing(visit: SshVisit) -> None:
    if not visit.monorepo.config.git.ssh_receive_pack:
        raise ApiError(403, "SSH receive-pack is disabled; push over HTTP (git.ssh_receive_pack)")


async def receive_pack(visit: SshVisit, address: str) -> None:
    require_pushing(visit)
    monorepo, caller, channel = visit.monorepo, visit.caller, visit.channel
    refs = await advertising.advertise(monorepo, caller, address, _SERVICE, 0)
    await channel.write(refs.removeprefix(service_header(_SERVICE)))
    if not await visit.sent.has_request():
        return
    sent = visit.with_live_key(_whole_push(visit.sent))
    push, settle = await receiving.receive(monorepo, caller, address, sent, visit.server_url)
    task = asyncio.create_task(settle())
    await progress.wait_quietly(push, task)
    if task.done():
        task.result()
        await channel.write(push.report())
        return
    try:
        async for piece in progress.report_slowly(push, task):
            await channel.write(piece)
    finally:
        await progress.see_through(task)


async def _whole_push(sent: PacketReader) -> AsyncIterator[bytes]:
    has_options = has_pack = False
    async for packet in sent.section():
        command, _, capabilities = payload(packet).partition(b"\0")
        if packet != FLUSH and not command.startswith(b"shallow "):
            has_options |= b"push-options" in capabilities.split()
            has_pack |= command[41:81] != ZERO_ID.encode()
        yield packet
    if has_options:
        async for packet in sent.section():
            yield packet
    if has_pack:
        async for chunk in _pack(sent.rest()):
            yield chunk


async def _pack(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Only some clients close their side after it. It ends in the checksum of all that came before.

    Nothing follows a pack, so its end is that of a chunk, and no object has to be inflated.
    """
    checksum, tail = hashlib.sha1(usedforsecurity=False), b""
    async for chunk in chunks:
        yield chunk
        unhashed = tail + chunk
        checksum.update(memoryview(unhashed)[:-_CHECKSUM_BYTES])
        tail = unhashed[-_CHECKSUM_BYTES:]
        if checksum.digest() == tail:
            return
