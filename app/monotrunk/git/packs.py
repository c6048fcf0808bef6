"""Pack files, written and read in this process. Stock git does all the heavy pack work."""

import hashlib
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from dulwich.object_format import SHA1
from dulwich.objects import ObjectID
from dulwich.pack import (
    Pack,
    PackData,
    PackFileDisappeared,
    pack_header_chunks,
    pack_object_chunks,
    read_pack_header,
)

from monotrunk.git.objects import BLOB, COMMIT, TREE, GitObject

HEADER_BYTES = 12
_CHECKSUM_BYTES = 20
_DELTA_CACHE_BYTES = 2 * 1024 * 1024


def write_pack(objects: Collection[GitObject]) -> bytes:
    """A pack with no deltas. Trees are mostly ids, so compressing waits for compaction."""
    return _sealed(
        len(objects),
        (
            chunk
            for each in objects
            for chunk in pack_object_chunks(
                each.kind, [each.data], SHA1, compression_level=1 if each.kind == BLOB else 0
            )
        ),
    )


def join_packs(packs: Sequence[bytes]) -> bytes:
    """Joins packs from `write_pack`. Git accepts the repeated objects that this can leave."""
    bodies = (memoryview(pack)[HEADER_BYTES:-_CHECKSUM_BYTES] for pack in packs)
    return _sealed(sum(map(object_count, packs)), bodies)


def object_count(pack: bytes) -> int:
    return read_pack_header(io.BytesIO(pack).read)[1]


def trees_and_commits(pack: bytes) -> Iterator[GitObject]:
    """Reads back a pack from `write_pack`."""
    with PackData.from_file(io.BytesIO(pack), SHA1, len(pack)) as data:
        for each in data.iter_unpacked():
            if each.pack_type_num in (TREE, COMMIT):
                yield GitObject.of(each.pack_type_num, b"".join(each.decomp_chunks))


def _sealed(count: int, bodies: Iterable[bytes | memoryview]) -> bytes:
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
