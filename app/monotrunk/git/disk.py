"""The node's disk, which several processes share: file locks and scratch space."""

import asyncio
import itertools
import os
import shutil
import tempfile
import threading
import time
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO

from monotrunk.errors import Unavailable
from monotrunk.storage.file_lock import open_lock
from monotrunk.storage.temporary_files import temporary_file

_BLOCK_BYTES = 1024 * 1024
_REUSE_SECONDS = 0.25
_OWNER = "owner"
_WAIT_SECONDS = 120
_STILL_BUSY = "the cache directory is still being filled"


def remove(path: Path) -> None:
    """Whatever it is, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()


def make_directory(path: Path) -> None:
    """With its parents, and in the place of any stray file."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        for each in (path, *path.parents):
            if each.is_file():
                remove(each)
        path.mkdir(parents=True, exist_ok=True)


@contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Takes an exclusive lock if nobody holds it. The lock dies with the process."""
    if not path.is_file():
        make_directory(path.parent)
        if path.is_dir():
            remove(path)
    with open_lock(path) as file:
        yield file.try_exclusive()


@asynccontextmanager
async def lock(path: Path) -> AsyncIterator[None]:
    # Polls, because a thread blocked in flock could not be cancelled.
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        with try_lock(path) as is_held:
            if is_held:
                yield
                return
        await asyncio.sleep(0.003)
    raise Unavailable(_STILL_BUSY)


@asynccontextmanager
async def take_turn(turn: asyncio.Lock) -> AsyncIterator[None]:
    """Like `lock`, among the tasks of one process."""
    try:
        async with asyncio.timeout(_WAIT_SECONDS):
            await turn.acquire()
    except TimeoutError:
        raise Unavailable(_STILL_BUSY) from None
    try:
        yield
    finally:
        turn.release()


class Scratch:
    """This process's temporary directories. What a killed process left is cleared by the next."""

    def __init__(self, directory: Path, locks: ExitStack) -> None:
        self._directory = directory
        self._locks = locks
        self._names = itertools.count()
        self._idle: dict[Path, asyncio.TimerHandle] = {}

    @contextmanager
    def file(self) -> Iterator[IO[bytes]]:
        with self._claimed(self._directory), temporary_file(self._directory) as file:
            yield file

    @contextmanager
    def directory(self) -> Iterator[Path]:
        """It may hold what its last user left, if that one met no failure.

        Removing directories would take a third of the time that a worker spends on a small push.
        """
        loop = asyncio.get_running_loop()
        if self._idle:
            path, removal = self._idle.popitem()
            removal.cancel()
        else:
            path = self._directory / str(next(self._names))
        try:
            with self._claimed(path):
                yield path
        except BaseException:
            _start_removing(path)
            raise
        self._idle[path] = loop.call_later(_REUSE_SECONDS, self._remove_idle, path)

    @contextmanager
    def _claimed(self, path: Path) -> Iterator[None]:
        try:
            make_directory(path)
            if not (self._directory / _OWNER).is_file():  # Or others would take it for abandoned.
                self._locks.enter_context(try_lock(self._directory / _OWNER))
            yield
        except OSError as error:
            raise Unavailable(f"cache directory: {error.strerror}") from error

    def _remove_idle(self, path: Path) -> None:
        del self._idle[path]
        _start_removing(path)


def _start_removing(path: Path) -> None:
    """What a large push left can take half a second."""
    threading.Thread(target=remove, args=(path,)).start()


@asynccontextmanager
async def open_scratch(cache: Path) -> AsyncIterator[Scratch]:
    root = cache / "tmp"
    with ExitStack() as stack:
        async with lock(cache / "locks" / "tmp"):
            make_directory(root)
            for other in root.iterdir():
                with try_lock(other / _OWNER) as is_abandoned:
                    if is_abandoned:
                        shutil.rmtree(other, ignore_errors=True)
            own = Path(tempfile.mkdtemp(dir=root))
            stack.enter_context(try_lock(own / _OWNER))
        stack.callback(shutil.rmtree, own, ignore_errors=True)
        yield Scratch(own, stack)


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
