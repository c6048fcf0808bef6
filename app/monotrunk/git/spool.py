"""Keeps a slow client from holding a git process that others are waiting for."""

import asyncio
import os
import shutil
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import ExitStack, aclosing, asynccontextmanager, suppress
from pathlib import Path

from monotrunk.storage.temporary_files import temporary_file

_BLOCK_BYTES = 256 * 1024
_POLL_SECONDS = 0.1
# What clients have yet to read never takes the last of the disk. Git then waits for them.
_KEPT_FREE_SHARE, _KEPT_FREE_BYTES = 0.1, 8 * 1024**3


class _Spool:
    """Hands chunks over one at a time. Under pressure, those that must wait go to a file."""

    def __init__(self, directory: Path, is_pressed: Callable[[], bool], files: ExitStack) -> None:
        self._directory = directory
        self._is_pressed = is_pressed
        self._files = files
        self._descriptor: int | None = None
        self._held = b""
        self._written = self._read = 0
        self._filled, self._emptied = asyncio.Event(), asyncio.Event()

    async def fill(self, source: AsyncGenerator[bytes]) -> None:
        try:
            async with aclosing(source):
                async for chunk in source:
                    await self._put(chunk)
                    self._filled.set()
        finally:
            self._filled.set()

    async def chunks(self, filling: asyncio.Task[None]) -> AsyncIterator[bytes]:
        while True:
            if chunk := self._take():
                self._emptied.set()
                yield chunk
            elif filling.done():
                filling.result()
                return
            else:
                self._filled.clear()
                await self._filled.wait()

    async def _put(self, chunk: bytes) -> None:
        while self._held or self._read < self._written:
            if self._is_pressed() and self._spill(chunk):
                return
            self._emptied.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await self._emptied.wait()
        self._held = chunk

    def _spill(self, chunk: bytes) -> bool:
        with suppress(OSError):
            disk = shutil.disk_usage(self._directory)
            if disk.free < min(_KEPT_FREE_SHARE * disk.total, _KEPT_FREE_BYTES):
                return False
            if self._descriptor is None:
                file = self._files.enter_context(temporary_file(self._directory))
                self._descriptor = file.fileno()
            if os.pwrite(self._descriptor, chunk, self._written) == len(chunk):
                self._written += len(chunk)
                return True
        return False

    def _take(self) -> bytes:
        chunk, self._held = self._held, b""
        if not chunk and self._descriptor is not None:
            size = min(self._written - self._read, _BLOCK_BYTES)
            chunk = os.pread(self._descriptor, size, self._read)
            self._read += len(chunk)
        return chunk


@asynccontextmanager
async def spooled(
    source: AsyncGenerator[bytes], directory: Path, is_pressed: Callable[[], bool]
) -> AsyncIterator[AsyncIterator[bytes]]:
    """The same chunks. While `is_pressed()`, the source is read as fast as it can go."""
    with ExitStack() as files:
        spool = _Spool(directory, is_pressed, files)
        filling = asyncio.create_task(spool.fill(source))
        try:
            yield spool.chunks(filling)
        finally:
            filling.cancel()
            await asyncio.gather(filling, return_exceptions=True)
