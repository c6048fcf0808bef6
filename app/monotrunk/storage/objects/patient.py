"""An object store that rides out hiccups, for commands that read or write all of it."""

from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

from monotrunk.storage.objects.store import ObjectStore
from monotrunk.storage.retries import Backoff, Hiccup, persist


class PatientStore:
    def __init__(self, store: ObjectStore) -> None:
        self._store = store

    async def put(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        """Tried once, since only the caller can produce the chunks again."""
        await self._store.put(key, chunks)

    @asynccontextmanager
    async def open(self, key: str, start: int = 0) -> AsyncIterator[AsyncIterator[bytes]]:
        async with aclosing(self._resuming(key, start)) as chunks:
            await anext(chunks)
            yield chunks

    async def copy(self, source: str, target: str) -> None:
        await persist(partial(self._store.copy, source, target))

    async def delete(self, key: str) -> None:
        await persist(partial(self._store.delete, key))

    async def ping(self) -> None:
        await persist(self._store.ping)

    def keys(self, prefix: str) -> AsyncIterator[str]:
        """Tried once, since a listing has no order to resume in."""
        return self._store.keys(prefix)

    async def _resuming(self, key: str, position: int) -> AsyncGenerator[bytes, None]:
        """Yields an empty chunk whenever it has opened the object."""
        backoff = Backoff()
        while True:
            try:
                async with self._store.open(key, position) as chunks:
                    yield b""
                    async for chunk in chunks:
                        position, backoff = position + len(chunk), Backoff()
                        yield chunk
                return
            except Hiccup as hiccup:
                await backoff.pause(hiccup)
