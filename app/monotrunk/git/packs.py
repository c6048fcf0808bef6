"""Small packs, written and read back in this process. Stock git does all the heavy pack work."""

import hashlib
import io
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from dulwich.object_format import SHA1
from dulwich.pack import (
    OFS_DELTA,
    PackData,
    apply_delta,
    pack_header_chunks,
    pack_object_header,
    read_pack_header,
)

from monotrunk.git.checksums import CHECKSUM_BYTES
from monotrunk.git.objects import BLOB, COMMIT, TREE, GitObject
from monotrunk.git.tree import Splice

HEADER_BYTES = 12
_MAX_DELTA_DEPTH = 50
_MAX_COPY_BYTES = 2**24
_MAX_INSERT_BYTES = 127
# Compressing waits for compaction, unless it saves much now. Trees and commits are mostly ids.
_COMPRESSED_BLOB_BYTES = 2048


def write_pack(objects: Collection[GitObject], splices: Mapping[str, Splice] = {}) -> bytes:
    """A pack that needs no other. A tree made from an earlier one in it is stored as a delta."""
    return sealed(len(objects), [write_entries(objects, splices)])


def write_entries(objects: Iterable[GitObject], splices: Mapping[str, Splice]) -> bytearray:
    body = bytearray()
    placed: dict[str, tuple[int, int]] = {}  # Offset and depth.
    for oid, kind, data in objects:
        offset, depth, splice = len(body), 0, splices.get(oid)
        base = placed.get(splice.base) if splice else None
        delta = delta_of(splice, len(data)) if splice and base else None
        if base and delta and base[1] < _MAX_DELTA_DEPTH:
            depth = base[1] + 1
            body += entry_of(OFS_DELTA, delta, offset - base[0])
        else:
            body += entry_of(kind, data)
        placed[oid] = offset, depth
    return body


def entry_of(kind: int, data: bytes, base: int | bytes | None = None) -> bytearray:
    """A delta's `base` is its id, or how far back in the pack it starts."""
    size = len(data)
    level = 1 if kind == BLOB and size >= _COMPRESSED_BLOB_BYTES else 0
    return pack_object_header(kind, base, size, SHA1) + zlib.compress(data, level)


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
    base_size = splice.base_size
    if not size or base_size >= _MAX_COPY_BYTES:
        return None
    delta, kept_from = [_varint(base_size), _varint(size)], 0
    for offset, removed, inserted in splice.cuts:
        delta.append(_copy(kept_from, offset - kept_from))
        for start in range(0, len(inserted), _MAX_INSERT_BYTES):
            piece = inserted[start : start + _MAX_INSERT_BYTES]
            delta.append(b"%c%s" % (len(piece), piece))
        kept_from = offset + removed
    return b"".join([*delta, _copy(kept_from, base_size - kept_from)])


def _copy(offset: int, size: int) -> bytes:
    return b"\xff" + (size << 32 | offset).to_bytes(7, "little") if size else b""


def _varint(number: int) -> bytes:
    return b"%c" % number if number < 128 else b"%c%s" % (number & 127 | 128, _varint(number >> 7))


def sealed(count: int, bodies: Iterable[bytearray | memoryview]) -> bytes:
    content = b"".join([*pack_header_chunks(count), *bodies])
    return content + hashlib.sha1(content).digest()
