"""Small packs, written and read back in this process. Stock git does all the heavy pack work."""

import hashlib
import io
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from dulwich.object_format import SHA1
from dulwich.pack import (
    OFS_DELTA,
    PackData,
    apply_delta,
    pack_header_chunks,
    pack_object_chunks,
    read_pack_header,
)

from monotrunk.git.checksums import CHECKSUM_BYTES
from monotrunk.git.objects import BLOB, COMMIT, TREE, GitObject
from monotrunk.git.tree import Splice

HEADER_BYTES = 12
_MAX_DELTA_DEPTH = 50
_MAX_COPY_BYTES = 2**24
_MAX_INSERT_BYTES = 127
# Trees and commits are mostly ids, so compressing them waits for compaction.
STORE, _FAST = {"compression_level": 0}, {"compression_level": 1}


class _Placed(NamedTuple):
    offset: int
    depth: int


def write_pack(objects: Collection[GitObject], splices: Mapping[str, Splice] = {}) -> bytes:
    """A pack that needs no other. A tree made from an earlier one in it is stored as a delta."""
    return sealed(len(objects), [write_entries(objects, splices)])


def write_entries(objects: Iterable[GitObject], splices: Mapping[str, Splice]) -> bytearray:
    body = bytearray()
    placed: dict[str, _Placed] = {}
    for oid, kind, data in objects:
        offset, depth, splice = len(body), 0, splices.get(oid)
        base = placed.get(splice.base) if splice else None
        delta = delta_of(splice, len(data)) if splice and base else None
        if base and delta and base.depth < _MAX_DELTA_DEPTH:
            depth = base.depth + 1
            chunks = pack_object_chunks(OFS_DELTA, (offset - base.offset, [delta]), SHA1, **STORE)
        else:
            chunks = pack_object_chunks(kind, [data], SHA1, **(_FAST if kind == BLOB else STORE))
        body += b"".join(chunks)
        placed[oid] = _Placed(offset, depth)
    return body


def join_packs(packs: Sequence[bytes]) -> bytes:
    """Joins packs from `write_pack`. Git accepts the repeated objects that this can leave."""
    bodies = (memoryview(pack)[HEADER_BYTES:-CHECKSUM_BYTES] for pack in packs)
    return sealed(sum(map(object_count, packs)), bodies)


def object_count(pack: bytes) -> int:
    return read_pack_header(io.BytesIO(pack).read)[1]


def trees_and_commits(pack: bytes) -> Iterator[GitObject]:
    """Reads back a pack from `write_pack`."""
    no_trees: dict[str, bytes] = {}
    return (each for each in read_back(pack, no_trees.__getitem__) if each.kind in (TREE, COMMIT))


def read_back(pack: bytes, earlier_tree: Callable[[str], bytes]) -> Iterator[GitObject]:
    """The objects of a pack that the server wrote, in which only trees are deltas."""
    trees: dict[int | str | None, bytes] = {}  # By offset and by id.
    with PackData.from_file(io.BytesIO(pack), SHA1, len(pack)) as data:
        for each in data.iter_unpacked():
            kind, content, base = each.pack_type_num, b"".join(each.decomp_chunks), each.delta_base
            if isinstance(base, int) and each.offset:
                kind, content = TREE, b"".join(apply_delta(trees[each.offset - base], content))
            elif isinstance(base, bytes):
                before = trees.get(base.hex()) or earlier_tree(base.hex())
                kind, content = TREE, b"".join(apply_delta(before, content))
            stored = GitObject.of(kind, content)
            if kind == TREE:
                trees[each.offset] = trees[stored.oid] = content
            yield stored


def delta_of(splice: Splice, size: int) -> bytes | None:
    """In Git's delta format: both sizes, then copies and inserts. A search would be far slower."""

    def copy(offset: int, size: int) -> bytes:
        return b"\xff" + offset.to_bytes(4, "little") + size.to_bytes(3, "little") if size else b""

    base_size = size + sum(removed - len(inserted) for _, removed, inserted in splice.cuts)
    if not size or base_size >= _MAX_COPY_BYTES:
        return None
    delta, kept_from = [_varint(base_size), _varint(size)], 0
    for offset, removed, inserted in splice.cuts:
        delta.append(copy(kept_from, offset - kept_from))
        for start in range(0, len(inserted), _MAX_INSERT_BYTES):
            piece = inserted[start : start + _MAX_INSERT_BYTES]
            delta.append(bytes([len(piece)]) + piece)
        kept_from = offset + removed
    return b"".join([*delta, copy(kept_from, base_size - kept_from)])


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def sealed(count: int, bodies: Iterable[bytearray | memoryview]) -> bytes:
    content = b"".join([*pack_header_chunks(count), *bodies])
    return content + hashlib.sha1(content).digest()
