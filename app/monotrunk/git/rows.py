"""The pack that a batch stores in its row, whose size follows what the batch changed.

A wide directory's tree would fill the database if each batch stored it whole. So it is a delta on
its last version, even if that is in an earlier row. The pack is then thin, as Git calls it.
"""

import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from dulwich.object_format import SHA1
from dulwich.pack import OFS_DELTA, REF_DELTA, pack_object_header

from monotrunk.git import packs
from monotrunk.git.checksums import CHECKSUM_BYTES
from monotrunk.git.objects import TREE, GitObject
from monotrunk.git.pack_reader import EntryHeader
from monotrunk.git.tree import Splice

WIDE_TREE_BYTES = 16 * 1024

# The longest run of deltas that a reader has to apply.
_MAX_DEPTH = 1000
_WIDE_TREE = struct.Struct(">20sIH")  # Its id, where in the pack it starts, and its depth.


class Row(NamedTuple):
    pack: bytes
    wide_trees: bytes | None = None  # Lists the pack's last entries, so that joining parses none.

    def depths(self) -> Iterator[tuple[str, int]]:
        """How many deltas each wide tree is from a whole one."""
        listed = _WIDE_TREE.iter_unpack(self.wide_trees or b"")
        return ((raw_id.hex(), depth) for raw_id, _, depth in listed)


class Joined(NamedTuple):
    pack: bytes
    is_thin: bool  # It has deltas on trees from before its first row.


def is_wide_tree(stored: GitObject) -> bool:
    return stored.kind == TREE and len(stored.data) >= WIDE_TREE_BYTES


def write_row(
    objects: Collection[GitObject], splices: Mapping[str, Splice], earlier: Mapping[str, int]
) -> Row:
    """`earlier` has the depths of wide trees that earlier rows hold."""
    wide = {each.oid: each.data for each in objects if is_wide_tree(each)}
    body = packs.write_entries([each for each in objects if each.oid not in wide], splices)
    depths: dict[str, int] = {}
    listed = []
    for oid, data in wide.items():
        splice, offset = splices.get(oid), packs.HEADER_BYTES + len(body)
        below = depths.get(splice.base, earlier.get(splice.base)) if splice else None
        delta = packs.delta_of(splice, len(data)) if splice else None
        if splice and delta and below is not None and below < _MAX_DEPTH:
            depths[oid] = below + 1
            body += packs.entry_of(REF_DELTA, delta, bytes.fromhex(splice.base))
        else:
            depths[oid] = 0
            body += packs.entry_of(TREE, data)
        listed.append(_WIDE_TREE.pack(bytes.fromhex(oid), offset, depths[oid]))
    return Row(packs.sealed(len(objects), [body]), b"".join(listed) or None)


def join_rows(rows: Sequence[Row]) -> Joined:
    """One pack. Git accepts repeated objects, but not a repeated base of a delta by id."""
    body, count = bytearray(), 0
    placed: dict[bytes, int | None] = {}  # None: it is before these rows, and git will add it.
    for row in rows:
        pack, listed = memoryview(row.pack), list(_WIDE_TREE.iter_unpack(row.wide_trees or b""))
        starts = [*(start for _, start, _ in listed), len(pack) - CHECKSUM_BYTES]
        body += pack[packs.HEADER_BYTES : starts[0]]
        count += packs.object_count(row.pack)
        for (raw_id, start, _), end in zip(listed, starts[1:], strict=True):
            _, size, base, length = EntryHeader.read(pack[start:end])
            if base == raw_id:  # An edit changed nothing, so an earlier row has this tree.
                placed.setdefault(raw_id, None)
            if raw_id in placed:
                count -= 1
                continue
            placed[raw_id] = offset = len(body)
            if isinstance(base, bytes) and (at := placed.setdefault(base, None)) is not None:
                body += pack_object_header(OFS_DELTA, offset - at, size, SHA1)
                start += length
            body += pack[start:end]
    return Joined(packs.sealed(count, [body]), None in placed.values())
