"""Pack files, written and read in this process. Stock git does all the heavy pack work."""

import hashlib
import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dulwich.object_format import SHA1
from dulwich.objects import ObjectID
from dulwich.pack import (
    OFS_DELTA,
    Pack,
    PackData,
    PackFileDisappeared,
    apply_delta,
    pack_header_chunks,
    pack_object_chunks,
    read_pack_header,
)

from monotrunk.git.objects import BLOB, COMMIT, TREE, GitObject
from monotrunk.git.tree import Splice

HEADER_BYTES = 12
_CHECKSUM_BYTES = 20
_DELTA_CACHE_BYTES = 2 * 1024 * 1024
_MAX_DELTA_DEPTH = 50
_MAX_COPY_BYTES = 2**24
_MAX_INSERT_BYTES = 127
# Trees and commits are mostly ids, so compressing them waits for compaction.
_STORE, _FAST = {"compression_level": 0}, {"compression_level": 1}


class _Placed(NamedTuple):
    offset: int
    size: int
    depth: int


def write_pack(objects: Collection[GitObject], splices: Mapping[str, Splice] = {}) -> bytes:
    """A pack that needs no other. A tree made from an earlier one in it is stored as a delta."""
    body = bytearray()
    placed: dict[str, _Placed] = {}
    for oid, kind, data in objects:
        offset, depth, splice = len(body), 0, splices.get(oid)
        base = placed.get(splice.base) if splice else None
        if (
            splice
            and base
            and data
            and base.depth < _MAX_DELTA_DEPTH
            and base.size < _MAX_COPY_BYTES
        ):
            delta, depth = _delta(splice, base.size), base.depth + 1
            chunks = pack_object_chunks(OFS_DELTA, (offset - base.offset, [delta]), SHA1, **_STORE)
        else:
            chunks = pack_object_chunks(kind, [data], SHA1, **(_FAST if kind == BLOB else _STORE))
        body += b"".join(chunks)
        placed[oid] = _Placed(offset, len(data), depth)
    return _sealed(len(objects), [body])


def join_packs(packs: Sequence[bytes]) -> bytes:
    """Joins packs from `write_pack`. Git accepts the repeated objects that this can leave."""
    bodies = (memoryview(pack)[HEADER_BYTES:-_CHECKSUM_BYTES] for pack in packs)
    return _sealed(sum(map(object_count, packs)), bodies)


def object_count(pack: bytes) -> int:
    return read_pack_header(io.BytesIO(pack).read)[1]


def trees_and_commits(pack: bytes) -> Iterator[GitObject]:
    """Reads back a pack from `write_pack`."""
    trees: dict[int | None, bytes] = {}
    with PackData.from_file(io.BytesIO(pack), SHA1, len(pack)) as data:
        for each in data.iter_unpacked():
            kind, content = each.pack_type_num, b"".join(each.decomp_chunks)
            if isinstance(each.delta_base, int) and each.offset:
                base = trees[each.offset - each.delta_base]
                kind, content = TREE, b"".join(apply_delta(base, content))
            if kind == TREE:
                trees[each.offset] = content
            if kind in (TREE, COMMIT):
                yield GitObject.of(kind, content)


def _delta(splice: Splice, base_size: int) -> bytes:
    """In Git's delta format: both sizes, then copy, insert, copy. A search would be far slower."""

    def copy(offset: int, size: int) -> bytes:
        return b"\xff" + offset.to_bytes(4, "little") + size.to_bytes(3, "little") if size else b""

    _, offset, removed, inserted = splice
    starts = range(0, len(inserted), _MAX_INSERT_BYTES)
    pieces = (inserted[start : start + _MAX_INSERT_BYTES] for start in starts)
    return b"".join(
        [
            _varint(base_size),
            _varint(base_size - removed + len(inserted)),
            copy(0, offset),
            *(bytes([len(piece)]) + piece for piece in pieces),
            copy(offset + removed, base_size - offset - removed),
        ]
    )


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _sealed(count: int, bodies: Iterable[bytearray | memoryview]) -> bytes:
    content = b"".join([*pack_header_chunks(count), *bodies])
    return content + hashlib.sha1(content).digest()


class PackDirectory:
    """Reads objects by id from indexed packs, which other processes may add and remove."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._open: dict[Path, Pack] = {}

    def read(self, oid: str) -> GitObject | None:
        """The whole object, so only for ids known to be trees, commits or tags."""
        found = self._search(oid)
        if found is None:
            self._rescan()
            found = self._search(oid)
        return found

    def close(self) -> None:
        """Lets go of the files. A later read opens them again."""
        while self._open:
            self._open.popitem()[1].close()

    def _search(self, oid: str) -> GitObject | None:
        for pack in self._open.values():
            with suppress(KeyError, FileNotFoundError, PackFileDisappeared):
                return GitObject(oid, *pack.get_raw(ObjectID(oid.encode())))
        return None

    def _rescan(self) -> None:
        present = {index.with_suffix("") for index in self._directory.glob("pack-*.idx")}
        for gone in self._open.keys() - present:
            self._open.pop(gone).close()
        for new in present - self._open.keys():
            self._open[new] = Pack(
                str(new), object_format=SHA1, delta_base_cache_limit=_DELTA_CACHE_BYTES
            )
