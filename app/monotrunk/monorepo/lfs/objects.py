"""Finding and reading the LFS objects that a caller may read."""

import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from monotrunk.auth.caller import Caller
from monotrunk.errors import Unavailable
from monotrunk.monorepo.errors import not_found
from monotrunk.monorepo.lfs.links import read_patterns
from monotrunk.monorepo.lfs.pointers import parse_pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.storage.objects import ObjectMissing, ObjectStore
from monotrunk.storage.objects.hashing import Measured
from monotrunk.web.errors import ApiError

_OID = re.compile(r"[0-9a-f]{64}")


@dataclass(frozen=True)
class LfsObject:
    oid: str
    size: int
    key: str
    store: ObjectStore

    @asynccontextmanager
    async def open(self, part: range | None = None) -> AsyncIterator[AsyncIterator[bytes]]:
        """The whole is checked against the id before its last chunk. A part cannot be."""
        try:
            async with self.store.open(self.key, part.start if part else 0) as chunks:
                is_whole = part is None or len(part) == self.size
                yield self._checked(chunks) if is_whole else _first(chunks, len(part or ()))
        except ObjectMissing:
            raise Unavailable("an LFS object is missing; run admin check") from None

    async def _checked(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        content, held = Measured(chunks), b""
        async for chunk in content:
            if content.size > self.size:
                break
            if held:
                yield held
            held = chunk
        if (content.size, content.digest) != (self.size, f"sha256:{self.oid}"):
            raise Unavailable("an LFS object is corrupt; run admin check")
        yield held


def is_oid(text: str) -> bool:
    return _OID.fullmatch(text) is not None


def unknown_object() -> ApiError:
    return not_found("the object does not exist, or this token may not read it")


async def find_objects(
    monorepo: Monorepo, reader: Caller, oids: Iterable[str]
) -> dict[str, LfsObject]:
    """For a caller who has been admitted."""
    rows = await monorepo.database.fetch(
        "monorepo/lfs_object_find_readable", list(filter(is_oid, oids)), read_patterns(reader)
    )
    store = monorepo.git.resources.objects
    return {oid: LfsObject(oid, size, key, store) for oid, size, key in rows}


async def get_object(monorepo: Monorepo, reader: Caller, oid: str) -> LfsObject:
    if (found := (await find_objects(monorepo, reader, [oid])).get(oid)) is None:
        raise unknown_object()
    return found


async def behind_pointer(monorepo: Monorepo, caller: Caller, content: bytes) -> LfsObject | None:
    """None unless a file's content is a pointer to an object that the caller may read."""
    if (pointer := parse_pointer(content)) is None:
        return None
    found = await find_objects(monorepo, monorepo.access.reader(caller), [pointer.oid])
    return found.get(pointer.oid)


async def _first(chunks: AsyncIterator[bytes], count: int) -> AsyncIterator[bytes]:
    async for chunk in chunks:
        yield chunk[:count]
        if (count := count - len(chunk)) <= 0:
            return
    raise Unavailable("an LFS object is corrupt; run admin check")
