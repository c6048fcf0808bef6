"""Git's pkt-lines in a stream that has no other boundaries."""

import re
from collections.abc import AsyncIterator

from monotrunk.git.protocol import FLUSH, ProtocolError

_LENGTH = re.compile(rb"[0-9a-fA-F]{4}")
_HEADER_BYTES = 4


class PacketReader:
    """Packets come whole, with their four digits of length."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()

    async def peek(self, count: int) -> bytes:
        """Fewer only at the end of the stream."""
        while len(self._buffer) < count and (chunk := await anext(self._chunks, None)) is not None:
            self._buffer += chunk
        return bytes(self._buffer[:count])

    async def has_request(self) -> bool:
        """A client that wants nothing more hangs up, or sends a lone flush."""
        return await self.peek(_HEADER_BYTES) not in (b"", FLUSH)

    async def packet(self) -> bytes:
        header = await self.peek(_HEADER_BYTES)
        if not _LENGTH.fullmatch(header):
            raise ProtocolError("malformed pkt-line")
        length = max(int(header, 16), _HEADER_BYTES)  # The lowest numbers are markers.
        if len(packet := await self.peek(length)) < length:
            raise ProtocolError("malformed pkt-line")
        del self._buffer[:length]
        return packet

    async def section(self) -> AsyncIterator[bytes]:
        """Up to and with a flush."""
        packet = b""
        while packet != FLUSH:
            yield (packet := await self.packet())

    async def rest(self) -> AsyncIterator[bytes]:
        if self._buffer:
            held, self._buffer = bytes(self._buffer), bytearray()
            yield held
        async for chunk in self._chunks:
            yield chunk


def payload(packet: bytes) -> bytes:
    return packet[_HEADER_BYTES:].removesuffix(b"\n")
