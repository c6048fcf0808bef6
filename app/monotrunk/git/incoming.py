"""Objects in quarantine: readable and checked, but part of no repository until a batch commits."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import IO

from monotrunk.errors import Unavailable
from monotrunk.git.checksums import CHECKSUM_BYTES, verified_chunks
from monotrunk.git.disk import sync_files
from monotrunk.git.object_limits import check_sizes
from monotrunk.git.objects import GitObject
from monotrunk.git.pack_log import RepositoryRemoved, StoredPack, new_object_key
from monotrunk.git.pack_reader import PackDirectory, TooLarge, indexed_ids
from monotrunk.git.packs import write_pack
from monotrunk.git.repository import ObjectReader, Parsed, Repository, parse
from monotrunk.git.rows import is_wide_tree
from monotrunk.git.tree import Splice
from monotrunk.git.workspace import ObjectInfo, Workspace

log = logging.getLogger(__name__)

# Up to these sizes objects travel in the batch's own row. More goes to the object store.
_ROW_PACK_BYTES = 256 * 1024
_ROW_CONTENT_BYTES = 1024 * 1024
_FEW_OBJECTS = 64  # So many are read in process sooner than git starts.


def fits_in_row(objects: Iterable[GitObject]) -> bool:
    return sum(len(each.data) for each in objects) <= _ROW_PACK_BYTES


class Incoming(ObjectReader):
    def __init__(self, repository: Repository, workspace: Workspace) -> None:
        self.objects: dict[str, GitObject] = {}  # When they are few.
        self.stored: StoredPack | None = None  # When they are many, after `upload`.
        self._repository = repository
        self.workspace = workspace
        self._received: Path | None = None
        self._pack: Path | None = None
        self._packs: PackDirectory | None = None

    @property
    def is_packed(self) -> bool:
        """Whether its objects are too many for `objects`."""
        return self._pack is not None

    async def receive(self, pack: IO[bytes]) -> None:
        """Takes in a client's pack.

        Raises `GitFailed` unless it is sound and connected, and `ObjectTooLarge`.
        """
        indexed = self._received = await self.workspace.index_pack(pack, strict=True)
        is_small = indexed.stat().st_size <= _ROW_PACK_BYTES
        objects = await self._read_back(indexed) if is_small else None
        if objects is None:  # Otherwise all of them together are within every limit.
            await check_sizes(self._repository, self.workspace)
        # A client's wide tree has no known base, and whole ones would fill the database.
        if objects is None or any(map(is_wide_tree, objects)):
            self._keep_as_pack(indexed)
        else:
            self.hold(objects)

    async def add(self, objects: Collection[GitObject], splices: Mapping[str, Splice]) -> None:
        """Takes in objects that the server built."""
        if fits_in_row(objects):
            self.hold(objects)
        else:
            pack = await asyncio.to_thread(write_pack, objects, splices)
            self._keep_as_pack(await self.workspace.index_pack(pack))

    def hold(self, objects: Iterable[GitObject]) -> None:
        self.objects.update((each.oid, each) for each in objects)

    async def upload(self) -> None:
        """Call before queueing the write, so that the writer never waits for the object store."""
        if self._pack and not self.stored:
            key = new_object_key(self._repository.id)
            self.stored = StoredPack(key, self._pack.stat().st_size)
            chunks = verified_chunks(self._pack, self.workspace.packs[self._pack][:CHECKSUM_BYTES])
            await self._repository.resources.collector.upload(key, chunks)
            await asyncio.to_thread(sync_files, self._pack)
            self._repository.cache.at_hand[key] = self._pack

    async def upload_anyway(self) -> None:
        """For a push that an uploaded pack builds on: in the log, a batch's row comes last."""
        if self._received and self.objects and not self._pack:
            self._keep_as_pack(self._received)
            self.objects = {}
        await self.upload()

    async def describe(self, oids: Sequence[str]) -> Sequence[ObjectInfo | None]:
        held = [self.objects[oid] for oid in oids if oid in self.objects]
        if len(held) < len(oids):
            return await self.workspace.describe(oids)
        return [ObjectInfo(each.oid, each.kind, len(each.data)) for each in held]

    def read_own(self, oid: str) -> Parsed | None:
        stored = self._packs.read(oid) if self._packs else self.objects.get(oid)
        return parse(stored) if stored else None

    async def read(self, oid: str) -> Parsed:
        found = self.read_own(oid)
        return await self._repository.read(oid) if found is None else found

    async def close(self) -> None:
        """Moves a committed pack into the cache, or deletes an upload that was refused."""
        if self._packs:
            self._packs.close()
        if not self.stored:
            return
        key, collector = self.stored.object_key, self._repository.resources.collector
        try:
            await collector.abandon(key)
            if not await collector.collect(key):
                await self._repository.catch_up()
        except (Unavailable, RepositoryRemoved):
            log.warning("left a pack for the background to cache or collect")
        finally:
            self._repository.cache.at_hand.pop(key, None)

    async def _read_back(self, pack: Path) -> list[GitObject] | None:
        """All its objects, or None if they come to too much for a row."""
        if (objects := _read_few(pack)) is None:
            return await self.workspace.own_objects(_ROW_CONTENT_BYTES)
        await self.workspace.confirm()  # That the index was git's, and so left none out.
        return objects

    def _keep_as_pack(self, pack: Path) -> None:
        self._pack, self._packs = pack, PackDirectory(pack.parent)


def _read_few(pack: Path) -> list[GitObject] | None:
    """None unless its objects are few, fit in a row, and all have the content of their ids."""
    objects, room = [], _ROW_CONTENT_BYTES
    with suppress(TooLarge), closing(PackDirectory(pack.parent)) as reader:
        if len(ids := indexed_ids(pack)) > _FEW_OBJECTS:
            return None
        for raw_id in sorted(ids):
            found = reader.read(raw_id.hex(), room)
            if found is None or (room := room - len(found.data)) < 0:
                return None
            objects.append(found)
        return objects
    return None


@asynccontextmanager
async def quarantine(repository: Repository, workspace: Workspace) -> AsyncIterator[Incoming]:
    incoming = Incoming(repository, workspace)
    try:
        yield incoming
    finally:
        await incoming.close()
