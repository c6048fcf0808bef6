"""Reads objects by id from indexed packs, in this process, and believes none of their bytes.

dulwich's reader maps files into memory, where one that is cut short kills the process. Nor does it
check an object against its id, or stop at a size.
"""

import io
import os
import struct
import zlib
from bisect import bisect_left
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache
from dulwich.errors import ApplyDeltaError
from dulwich.pack import OFS_DELTA, REF_DELTA, apply_delta

from monotrunk.git.checksums import verified_bytes
from monotrunk.git.objects import GitObject

_ID_BYTES = 20
_FANOUT = struct.Struct(">8x256I")
_LARGE_OFFSET = 1 << 31
_MAX_HEADER_BYTES = 40
_READ_BYTES = 256 * 1024
_BASE_CACHE_BYTES = 4 * 1024 * 1024
_UNLIMITED = 2**62
# A limited read also gives up on a chain of deltas that adds up to this many times its limit.
_CHAIN_FACTOR = 16
_SIGNS_OF_DAMAGE = (OSError, ValueError, LookupError, struct.error, zlib.error, ApplyDeltaError)


class TooLarge(Exception):
    """The object is there, but is for git to read."""


class EntryHeader(NamedTuple):
    kind: int
    size: int  # Of the content, or of the delta.
    base: int | bytes | None  # A delta's: how far back in the pack it is, or its id.
    length: int

    @classmethod
    def read(cls, data: bytes | memoryview) -> "EntryHeader":
        kind, size, at = data[0] >> 4 & 7, data[0] & 15, 1
        while data[at - 1] & 128:
            size |= (data[at] & 127) << (7 * at - 3)
            at += 1
        if kind == REF_DELTA:
            return cls(kind, size, bytes(data[at : at + _ID_BYTES]), at + _ID_BYTES)
        if kind != OFS_DELTA:
            return cls(kind, size, None, at)
        distance = data[at] & 127
        while data[at] & 128:
            at += 1
            distance = (distance + 1) << 7 | data[at] & 127
        return cls(kind, size, distance, at + 1)


def indexed_ids(pack: Path) -> set[bytes]:
    index = verified_bytes(pack.with_suffix(".idx"))
    end = _FANOUT.size + _ID_BYTES * _FANOUT.unpack_from(index)[-1]
    return {index[at : at + _ID_BYTES] for at in range(_FANOUT.size, end, _ID_BYTES)}


class _Pack:
    def __init__(self, index: Path) -> None:
        with index.open("rb", buffering=0) as ids, io.FileIO(index.with_suffix(".pack")) as data:
            self._fanout = (0, *_FANOUT.unpack(ids.read(_FANOUT.size)))
            self._index, self._data = os.dup(ids.fileno()), os.dup(data.fileno())

    def close(self) -> None:
        os.close(self._index)
        os.close(self._data)

    def find(self, raw_id: bytes) -> int | None:
        def id_at(number: int) -> bytes:
            return os.pread(self._index, _ID_BYTES, _FANOUT.size + _ID_BYTES * number)

        first, end, count = *self._fanout[raw_id[0] : raw_id[0] + 2], self._fanout[-1]
        number = bisect_left(range(end), raw_id, first, key=id_at)
        if number >= end or id_at(number) != raw_id:
            return None
        offsets = _FANOUT.size + (_ID_BYTES + 4) * count
        offset = int.from_bytes(os.pread(self._index, 4, offsets + 4 * number))
        if offset < _LARGE_OFFSET:
            return offset
        large = offsets + 4 * count + 8 * (offset - _LARGE_OFFSET)
        return int.from_bytes(os.pread(self._index, 8, large)) % _UNLIMITED

    def header(self, offset: int) -> EntryHeader:
        return EntryHeader.read(os.pread(self._data, _MAX_HEADER_BYTES, offset))

    def inflate(self, offset: int, size: int) -> bytes:
        inflater, content = zlib.decompressobj(), bytearray()
        while not inflater.eof and len(content) <= size:
            if not (block := os.pread(self._data, min(size + 64, _READ_BYTES), offset)):
                break
            content += inflater.decompress(block, size + 1 - len(content))
            offset += len(block)
        if not inflater.eof or len(content) != size:
            raise ValueError
        return bytes(content)


class PackDirectory:
    """Other processes may add and remove packs. What is damaged reads as absent."""

    def __init__(self, directory: Path) -> None:
        self.has_met_damage = False
        self._directory = directory
        self._open: dict[Path, _Pack] = {}
        self._bases: LRUCache[tuple[_Pack, int], tuple[int, bytes]] = LRUCache(
            _BASE_CACHE_BYTES, lambda base: len(base[1]) + 200
        )

    def read(self, oid: str, max_bytes: int = _UNLIMITED) -> GitObject | None:
        """The whole object. Without a limit, only for ids known to be trees, commits or tags."""
        found = self._search(oid, max_bytes)
        if found is None and self._rescan():
            found = self._search(oid, max_bytes)
        return found

    def close(self) -> None:
        """Lets go of the files. A later read opens them again."""
        self.has_met_damage = False
        self._bases.clear()
        while self._open:
            self._open.popitem()[1].close()

    def _search(self, oid: str, max_bytes: int) -> GitObject | None:
        raw_id = bytes.fromhex(oid)
        for pack in self._open.values():
            with suppress(*_SIGNS_OF_DAMAGE):
                if (offset := pack.find(raw_id)) is None:
                    continue
                found = GitObject.of(*self._resolve(pack, offset, max_bytes))
                if found.oid == oid:
                    return found
            self.has_met_damage = True
        return None

    def _resolve(self, pack: _Pack, offset: int, max_bytes: int) -> tuple[int, bytes]:
        deltas: dict[int, bytes] = {}
        work = 0
        while (whole := self._bases.get((pack, offset))) is None:
            kind, size, base, length = pack.header(offset)
            if size > max_bytes:
                raise TooLarge
            data = pack.inflate(offset + length, min(size, _UNLIMITED))
            if base is None:
                whole = kind, data
                break
            work += (size := _result_size(data)) + len(data)
            if size > max_bytes or work > _CHAIN_FACTOR * max_bytes:
                raise TooLarge
            deltas[offset] = data
            found = offset - base if isinstance(base, int) else pack.find(base)
            if found is None or found in deltas:
                raise LookupError
            offset = found
        kind, data = whole
        while deltas:
            if len(data) < _BASE_CACHE_BYTES // 4:
                self._bases[pack, offset] = kind, data
            offset, delta = deltas.popitem()
            data = b"".join(apply_delta(data, delta))
        return kind, data

    def _rescan(self) -> bool:
        """Whether there are new packs."""
        present: set[Path] = set()
        with suppress(OSError):
            present.update(self._directory.glob("pack-*.idx"))
        for gone in self._open.keys() - present:
            self._open.pop(gone).close()
        new = present - self._open.keys()
        for index in new:
            with suppress(*_SIGNS_OF_DAMAGE):
                self._open[index] = _Pack(index)
        return bool(new)


def _result_size(delta: bytes) -> int:
    """The second of the two numbers that a delta starts with."""
    at = 1
    while delta[at - 1] & 128:
        at += 1
    size = shift = 0
    while True:
        size |= (delta[at] & 127) << shift
        if not delta[at] & 128:
            return size
        at, shift = at + 1, shift + 7
