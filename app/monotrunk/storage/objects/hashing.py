"""Hashing a stream as it passes, without holding up the event loop."""

import asyncio
import hashlib
from collections.abc import AsyncIterable, AsyncIterator

# Enough that handing it to a thread costs little beside hashing it.
_HANDOVER_BYTES = 1024 * 1024


class Measured:
    """Passes chunks through. Once they are exhausted, it knows their size and digest."""

    def __init__(self, chunks: AsyncIterable[bytes]) -> None:
        self._chunks = chunks
        self._hash = hashlib.sha256()
        self.size = 0

    @property
    def digest(self) -> str:
        return f"sha256:{self._hash.hexdigest()}"

    async def __aiter__(self) -> AsyncIterator[bytes]:
        loop = asyncio.get_running_loop()
        hashing: asyncio.Future[None] | None = None
        unhashed: list[bytes] = []
        handed_over = 0
        async for chunk in self._chunks:
            unhashed.append(chunk)
            self.size += len(chunk)
            if self.size - handed_over >= _HANDOVER_BYTES:
                if hashing:
                    await hashing
                # Not awaited yet: it runs while the consumer writes and more bytes arrive.
                hashing = loop.run_in_executor(None, self._update, unhashed)
                unhashed, handed_over = [], self.size
            yield chunk
        if hashing:
            await hashing
        self._update(unhashed)

    def _update(self, chunks: list[bytes]) -> None:
        for chunk in chunks:
            self._hash.update(chunk)
