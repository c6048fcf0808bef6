"""Tells whole files from damaged ones. Each of Git's pack files ends in the SHA-1 of the rest."""

import asyncio
import hashlib
import os
import stat
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from cachetools import LRUCache

from monotrunk.errors import Unavailable
from monotrunk.git.disk import read_chunks

CHECKSUM_BYTES = 20
# Git takes a pack to exist once its index does, so that comes last and goes first.
PACK_SUFFIXES = (".pack", ".rev", ".idx")

_BLOCK_BYTES = 256 * 1024
# A new hard link moves a file's ctime too. Larger files are not read again just for that.
_CTIME_BYTES = 64 * 1024 * 1024


class Damaged(Unavailable):
    def __init__(self) -> None:
        super().__init__("a file in the cache directory was damaged while in use")


class _Version(NamedTuple):
    """Changes whenever anything writes to a file."""

    inode: int
    size: int
    mtime: int
    ctime: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        ctime = status.st_ctime_ns if status.st_size < _CTIME_BYTES else 0
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, ctime)


class Checksums:
    """Reads each version of a file once, so that asking again costs a `stat`."""

    def __init__(self) -> None:
        self._known: LRUCache[_Version, bytes] = LRUCache(16384)
        self._reading: dict[_Version, asyncio.Task[bytes | None]] = {}

    async def of(self, file: Path) -> bytes | None:
        """The checksum that the file ends in. None if it is missing, or does not match it."""
        try:
            status = file.lstat()
        except OSError:
            return None
        version = _Version.of(status)
        if known := self._known.get(version):
            return known
        if not stat.S_ISREG(status.st_mode):
            return None
        if version.size <= _BLOCK_BYTES:
            checksum = _verify(file)
        else:
            if version not in self._reading:
                self._reading[version] = asyncio.create_task(asyncio.to_thread(_verify, file))
                self._reading[version].add_done_callback(lambda _: self._reading.pop(version))
            checksum = await asyncio.shield(self._reading[version])
        if checksum:
            self._known[version] = checksum
        return checksum

    async def of_pack(self, pack: Path) -> bytes | None:
        """The checksums of a pack and of its two indexes, joined."""
        return await self.of_all(map(pack.with_suffix, PACK_SUFFIXES))

    async def of_all(self, files: Iterable[Path]) -> bytes | None:
        checksums = [await self.of(file) for file in files]
        return b"".join(filter(None, checksums)) if all(checksums) else None

    async def of_new_pack(self, pack: Path) -> bytes:
        """Like `of_pack`, for one that git has just indexed."""
        return b"".join([await self.of_new_file(pack.with_suffix(each)) for each in PACK_SUFFIXES])

    async def of_new_file(self, file: Path) -> bytes:
        # File times are coarse, and would not show a write in the next few milliseconds.
        with suppress(OSError):
            os.utime(file, (0, 0))
        if checksum := await self.of(file):
            return checksum
        raise Damaged

    def forget(self, files: Iterable[Path]) -> None:
        """Has them read again: a failing disk changes bytes without changing times."""
        for file in files:
            with suppress(OSError):
                self._known.pop(_Version.of(file.lstat()), None)


async def verified_chunks(file: Path, checksum: bytes) -> AsyncIterator[bytes]:
    """Fails before its end unless the file is whole, so that no store publishes it."""
    digest, tail = hashlib.sha1(), b""
    async for chunk in read_chunks(file):
        pending = tail + chunk
        tail = pending[-CHECKSUM_BYTES:]
        await asyncio.to_thread(digest.update, memoryview(pending)[:-CHECKSUM_BYTES])
        yield chunk
    if not tail == digest.digest() == checksum:
        raise Damaged


def verified_bytes(file: Path) -> bytes:
    content = file.read_bytes()
    if hashlib.sha1(memoryview(content)[:-CHECKSUM_BYTES]).digest() != content[-CHECKSUM_BYTES:]:
        raise Damaged
    return content


def _verify(path: Path) -> bytes | None:
    digest = hashlib.sha1()
    with suppress(OSError), path.open("rb", buffering=0) as file:
        left = os.fstat(file.fileno()).st_size - CHECKSUM_BYTES
        while left > 0 and (block := file.read(min(left, _BLOCK_BYTES))):
            digest.update(block)
            left -= len(block)
        if file.read(CHECKSUM_BYTES + 1) == digest.digest():
            return digest.digest()
    return None
