"""Objects as files under one directory."""

import asyncio
import errno
import fcntl
import os
import uuid
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from monotrunk.errors import Unavailable
from monotrunk.storage.objects.store import READ_SIZE, ObjectMissing, ObjectUnreadable

_INCOMING = ".incoming"
_BATCH_BYTES, _BATCH_CHUNKS = 1024 * 1024, 1024


class LocalStore:
    """A file gets its key only once it is whole and flushed, and never changes afterwards."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._incoming = root / _INCOMING
        _make_directory(self._incoming)
        self._remove_abandoned()

    async def put(self, key: str, chunks: AsyncIterable[bytes]) -> None:
        target = self._path(key)
        with self._temporary_name() as temporary:
            await _fill(temporary, chunks)
            await asyncio.to_thread(_publish, temporary, target)

    @asynccontextmanager
    async def open(self, key: str, start: int = 0) -> AsyncIterator[AsyncIterator[bytes]]:
        with _disk_faults(reading_object=True), _must_exist(key):
            file = self._path(key).open("rb")
        with file:
            file.seek(start)
            async with aclosing(_read(file)) as chunks:
                yield chunks

    async def copy(self, source: str, target: str) -> None:
        with self._temporary_name(linked_to=source) as temporary:
            await asyncio.to_thread(_publish, temporary, self._path(target))

    async def delete(self, key: str) -> None:
        await asyncio.to_thread(_remove, self._path(key))

    async def ping(self) -> None:
        with _disk_faults():
            await asyncio.to_thread(self._incoming.stat)

    async def keys(self, prefix: str) -> AsyncIterator[str]:
        walk = os.walk(self._root / prefix.rpartition("/")[0], onerror=_refuse_to_skip)
        while entry := await asyncio.to_thread(lambda: next(walk, None)):
            directory, _, names = entry
            if Path(directory) != self._incoming:
                for name in names:
                    key = Path(directory, name).relative_to(self._root).as_posix()
                    if key.startswith(prefix):
                        yield key

    def _path(self, key: str) -> Path:
        if any(part in ("", ".", "..", _INCOMING) for part in key.split("/")):
            raise ValueError("not a plain object key")
        return self._root / key

    @contextmanager
    def _temporary_name(self, linked_to: str | None = None) -> Iterator[Path]:
        """A new file, empty or sharing an object's bytes, that is removed unless published."""
        path = self._incoming / uuid.uuid4().hex
        with _disk_faults():
            directory = os.open(self._incoming, os.O_RDONLY)
        try:
            with _disk_faults():
                # Tells a process that is starting that the files here are not abandoned.
                fcntl.flock(directory, fcntl.LOCK_SH)
                if linked_to is None:
                    path.touch(mode=0o600)
                else:
                    with _must_exist(linked_to):
                        path.hardlink_to(self._path(linked_to))
            yield path
        finally:
            with suppress(OSError):
                path.unlink()
            os.close(directory)

    def _remove_abandoned(self) -> None:
        directory = os.open(self._incoming, os.O_RDONLY)
        try:
            with suppress(BlockingIOError):
                fcntl.flock(directory, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for path in self._incoming.iterdir():
                    path.unlink()
        finally:
            os.close(directory)


@contextmanager
def _disk_faults(*, reading_object: bool = False) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if reading_object and error.errno in (errno.EACCES, errno.EIO):
            raise ObjectUnreadable("an object's file cannot be read") from error
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Unavailable("the object store's disk is full") from error
        raise Unavailable("the object store's directory cannot be used") from error


@contextmanager
def _must_exist(key: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        raise ObjectMissing(key) from None


async def _read(file: BinaryIO) -> AsyncGenerator[bytes, None]:
    while True:
        with _disk_faults(reading_object=True):
            chunk = await asyncio.to_thread(file.read, READ_SIZE)
        if not chunk:
            return
        yield chunk


async def _fill(path: Path, chunks: AsyncIterable[bytes]) -> None:
    """One batch is written while the next gathers."""
    loop = asyncio.get_running_loop()
    writing: asyncio.Future[None] | None = None
    batch: list[bytes] = []
    size = 0
    try:
        async for chunk in chunks:
            batch.append(chunk)
            if (size := size + len(chunk)) >= _BATCH_BYTES or len(batch) >= _BATCH_CHUNKS:
                if writing:
                    await writing
                writing, batch, size = loop.run_in_executor(None, _append, path, batch), [], 0
        if writing:
            await writing
    finally:
        if writing and not (writing.cancel() or writing.cancelled()):
            writing.exception()  # If `chunks` failed, that is the error to tell.
    await asyncio.to_thread(_append, path, batch)


@_disk_faults()
def _append(path: Path, batch: list[bytes]) -> None:
    # Never creates: a write that outlives its cancelled request must not bring the file back.
    with path.open("r+b") as file:
        file.seek(0, os.SEEK_END)
        file.writelines(batch)


@_disk_faults()
def _publish(temporary: Path, target: Path) -> None:
    flush_to_disk(temporary)
    _make_directory(target.parent)
    temporary.replace(target)
    flush_to_disk(target.parent)


@_disk_faults()
def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.unlink()
        flush_to_disk(path.parent)


@_disk_faults()
def _refuse_to_skip(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def _make_directory(path: Path) -> None:
    if not path.is_dir():
        _make_directory(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        flush_to_disk(path.parent)


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
