"""What every object store promises."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from monotrunk.errors import Unavailable

READ_SIZE = 1024 * 1024


class ObjectMissing(Exception):
    """No object has this key."""


class ObjectUnreadable(Unavailable):
    """The disk refuses to give this one object. Others may be sound."""


class ObjectStore(Protocol):
    """Keys are relative, slash-separated and chosen by the server.

    Every method raises `Unavailable` when the store cannot be reached or is full.
    """

    async def put(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        """Stores the bytes durably, all or nothing. An error from `chunks` passes through."""

    def open(self, key: str, start: int = 0) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """Streams an object from byte `start`. Raises `ObjectMissing` on entry, before any byte."""

    async def copy(self, source: str, target: str) -> None:
        """Like `put`, from another object. Raises `ObjectMissing`."""

    async def delete(self, key: str) -> None:
        """Removes the object, if there is one."""

    async def ping(self) -> None:
        """Returns if the store answers."""

    def keys(self, prefix: str) -> AsyncIterator[str]:
        """The keys that start with `prefix`, in no promised order."""


async def regroup(chunks: AsyncIterable[bytes], size: int) -> AsyncGenerator[bytes, None]:
    """The same bytes in pieces of exactly `size`, then a last one that is shorter or empty."""
    pending = bytearray()
    async for chunk in chunks:
        pending += chunk
        while len(pending) >= size:
            yield bytes(memoryview(pending)[:size])
            del pending[:size]
    yield bytes(pending)
