"""The node's disk, which several processes share: file locks and scratch space."""

import asyncio
import itertools
import os
import shutil
import tempfile
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import IO

from monotrunk.errors import Unavailable
from monotrunk.storage.file_lock import open_lock

_BLOCK_BYTES = 1024 * 1024


@contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Takes an exclusive lock if nobody holds it. The lock dies with the process."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_lock(path) as file:
        yield file.try_exclusive()


@asynccontextmanager
async def lock(path: Path) -> AsyncIterator[None]:
    # Polls, because a thread blocked in flock could not be cancelled.
    while True:
        with try_lock(path) as is_held:
            if is_held:
                yield
                return
        await asyncio.sleep(0.003)


class Scratch:
    """This process's temporary directories. What a killed process left is cleared by the next."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._names = itertools.count()

    @contextmanager
    def directory(self) -> Iterator[Path]:
        path = self._directory / str(next(self._names))
        try:
            path.mkdir(parents=True)
            yield path
        except OSError as error:
            raise Unavailable(f"cache directory: {error.strerror}") from error
        finally:
            shutil.rmtree(path, ignore_errors=True)


@asynccontextmanager
async def open_scratch(cache: Path) -> AsyncIterator[Scratch]:
    root = cache / "tmp"
    with ExitStack() as stack:
        async with lock(cache / "locks" / "tmp"):
            root.mkdir(exist_ok=True)
            for other in root.iterdir():
                with try_lock(other / "owner") as is_abandoned:
                    if is_abandoned:
                        shutil.rmtree(other, ignore_errors=True)
            own = Path(tempfile.mkdtemp(dir=root))
            stack.enter_context(try_lock(own / "owner"))
        stack.callback(shutil.rmtree, own, ignore_errors=True)
        yield Scratch(own)


async def write_chunks(file: IO[bytes], chunks: AsyncIterable[bytes]) -> None:
    """Large bodies are written off the event loop, where the kernel may throttle them."""
    pending = bytearray()
    async for chunk in chunks:
        pending += chunk
        if len(pending) >= _BLOCK_BYTES:
            await asyncio.to_thread(file.write, pending)
            pending.clear()
    file.write(pending)
    file.flush()


async def read_chunks(path: Path) -> AsyncIterator[bytes]:
    with path.open("rb") as file:
        while chunk := await asyncio.to_thread(file.read, _BLOCK_BYTES):
            yield chunk


def sync_files(*paths: Path) -> None:
    for path in paths:
        with path.open("rb") as file:
            os.fsync(file.fileno())
