"""What a way in hands to the transport: an address, a protocol version and a stream of bytes."""

from collections.abc import AsyncIterable, AsyncIterator
from typing import Literal

from monotrunk.monorepo import paths
from monotrunk.web.errors import BodyTooLarge

ProtocolVersion = Literal[0, 2]


def protocol_version(parameters: str) -> ProtocolVersion:
    """From what a client sends as `Git-Protocol`. Version 1 is served as 0."""
    return 2 if "version=2" in parameters.split(":") else 0


def repository_path(address: str) -> str:
    """The monorepo path in the path of a clone URL."""
    path = address.removesuffix("/").removesuffix(".git") or paths.ROOT
    fault = paths.character_fault(path) or paths.spelling_fault(path) or paths.limit_fault(path)
    paths.refuse(path, fault)
    return path


async def capped(chunks: AsyncIterable[bytes], limit: int) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        if (size := size + len(chunk)) > limit:
            raise BodyTooLarge(limit)
        yield chunk
