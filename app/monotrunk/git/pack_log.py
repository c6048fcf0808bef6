"""Reading a repository's pack log, which is the truth that every cache follows."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from monotrunk.git.checksums import CHECKSUM_BYTES
from monotrunk.git.disk import write_chunks
from monotrunk.git.rows import Row, join_rows
from monotrunk.git.workspace import Workspace
from monotrunk.storage.database import Connection, Database
from monotrunk.storage.objects import ObjectMissing, ObjectStore

MONOREPO_ID = 0
STAMP_BYTES = 8

# How much of the packs stored in rows is joined at once. That takes four times as much memory.
_JOIN_BYTES = 16 * 1024 * 1024


class RepositoryRemoved(Exception):
    pass


class Diverged(Exception):
    """The log does not pass through a remembered position: it was restored, or failed over."""


class PackVanished(Exception):
    """Listed entries are gone, as they are after a compaction. List again."""


class Position(NamedTuple):
    seq: int
    stamp: bytes


START = Position(0, b"")


class Span(NamedTuple):
    """The log range `(lo, hi]` as one pack: an object, or one or more rows to be joined."""

    lo: int
    hi: int
    stamp: bytes  # Of `hi`.
    size: int
    object_key: str | None


class StoredPack(NamedTuple):
    object_key: str
    size: int


def object_prefix(repo_id: int) -> str:
    return f"git/{repo_id}/"


def new_object_key(repo_id: int) -> str:
    return f"{object_prefix(repo_id)}{uuid.uuid4().hex}.pack"


def joined(entries: Sequence[Span]) -> Iterator[Span]:
    """The same range, with neighbouring rows taken together."""
    run: Span | None = None
    for entry in entries:
        if run and not (run.object_key or entry.object_key) and run.size < _JOIN_BYTES:
            run = Span(run.lo, entry.hi, entry.stamp, run.size + entry.size, None)
            continue
        if run:
            yield run
        run = entry
    if run:
        yield run


class Log:
    def __init__(self, repo_id: int, queries: Database | Connection, objects: ObjectStore) -> None:
        self.repo_id = repo_id
        self._queries = queries
        self._objects = objects

    async def entries_after(self, position: Position) -> list[Span]:
        """The entries that end above `position`, once that is known to be in this log."""
        rows = await self._queries.fetch("git/log_entry_list", self.repo_id, position.seq)
        if not rows:
            raise RepositoryRemoved
        if position.seq and rows[0]["stamp_at_position"] != position.stamp:
            raise Diverged
        return [
            Span(row["lo"], row["hi"], row["stamp"], row["size_bytes"], row["object_key"])
            for row in rows
            if (row["hi"] or 0) > position.seq
        ]

    async def read_rows(self, span: Span) -> list[Row]:
        rows = await self._queries.fetch("git/log_entry_read", self.repo_id, span.lo, span.hi)
        if len(rows) != span.hi - span.lo:
            raise PackVanished
        return [Row(*row) for row in rows]

    async def fetch(self, span: Span, workspace: Workspace, bases: Path | None = None) -> Path:
        """The span as a pack in the workspace, indexed from the bytes that are stored.

        Rows may build on earlier trees, which are in the workspace or else in `bases`.
        """
        if span.object_key:
            return await self.fetch_object(span.object_key, workspace)
        pack, is_thin = await asyncio.to_thread(join_rows, await self.read_rows(span))
        return await workspace.index_pack(pack, bases=bases if is_thin else None)

    async def fetch_object(self, key: str, workspace: Workspace) -> Path:
        pack = workspace.pack_directory / f"pack-{uuid.uuid4().hex}.pack"
        checksum = b""

        async def download(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
            nonlocal checksum
            async for chunk in chunks:
                checksum = (checksum + chunk[-CHECKSUM_BYTES:])[-CHECKSUM_BYTES:]
                yield chunk

        try:
            async with self._objects.open(key) as chunks:
                with pack.open("wb") as file:
                    await write_chunks(file, download(chunks))
        except ObjectMissing:
            raise PackVanished from None
        return await workspace.index_in_place(pack, checksum)
