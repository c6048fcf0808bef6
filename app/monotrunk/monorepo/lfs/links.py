"""Links: whoever may read a linked path may read the object.

An id proves nothing, since it is in every pointer. So a written pointer becomes a link only if its
writer can read the object already. Until that writer uploads the bytes, it is only a claim.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.lfs.pointers import parse_pointer
from monotrunk.storage import collector
from monotrunk.storage.database import Connection, Database

_WILDCARD = re.compile(r"[%_\\]")


class WrittenPointer(NamedTuple):
    writer: Caller
    path: str
    oid: str


class MovedPath(NamedTuple):
    """A file or a directory."""

    source: str
    target: str


LinkChange = WrittenPointer | MovedPath


def written(writer: Caller, path: str, content: bytes) -> list[LinkChange]:
    """What follows from writing a file: nothing, unless it is a pointer."""
    pointer = parse_pointer(content)
    return [WrittenPointer(writer, path, pointer.oid)] if pointer else []


def read_patterns(reader: Caller) -> list[str]:
    """What a readable path, with a slash added, is LIKE."""
    return [_WILDCARD.sub(r"\\\g<0>", each.removesuffix("/")) + "/%" for each in reader.read]


async def apply_changes(queries: Database | Connection, changes: Sequence[LinkChange]) -> None:
    for each_round in _rounds(changes):
        if moves := [each for each in each_round if isinstance(each, MovedPath)]:
            await queries.execute(
                "monorepo/lfs_link_carry", *zip(*moves, strict=True), paths.MAX_PATH_BYTES
            )
        pointers = (each for each in each_round if isinstance(each, WrittenPointer))
        for writer, group in groupby(pointers, attrgetter("writer")):
            _, files, oids = zip(*group, strict=True)
            await queries.execute(
                "monorepo/lfs_link_insert_written",
                *(oids, files, read_patterns(writer), writer.token_id or 0),
            )


async def link_uploads(
    transaction: Connection, writer: Caller, directory: str, oids: Sequence[str]
) -> dict[str, bool]:
    """For objects that the writer sent, or can read. Says of each if it is new to the directory."""
    rows = await transaction.fetch(
        "monorepo/lfs_link_insert_uploaded", oids, directory, writer.token_id or 0
    )
    return {row["oid"]: row["is_new"] for row in rows}


async def any_within(queries: Database | Connection, directory: str) -> bool:
    return bool(await queries.fetch_value("monorepo/lfs_link_any_within", directory.rstrip("/")))


async def forget_within(transaction: Connection, path: str) -> None:
    """For a removed ImportRepo. The objects that only it had go to the collector."""
    oids = [row["oid"] for row in await transaction.fetch("monorepo/lfs_link_delete_within", path)]
    if oids:
        await transaction.execute("monorepo/lfs_object_lock", oids)
        rows = await transaction.fetch("monorepo/lfs_object_delete_unlinked", oids)
        await collector.discard(transaction, [row["object_key"] for row in rows])


def _rounds(changes: Sequence[LinkChange]) -> Iterator[list[LinkChange]]:
    """Changes are stored in bulk, up to a move that takes along what one of them has brought."""
    taken: list[LinkChange] = []
    filled: set[str] = set()
    above_filled: set[str] = set()
    for change in changes:
        if isinstance(change, MovedPath) and (
            change.source in above_filled or not filled.isdisjoint(paths.lineage(change.source))
        ):
            yield taken
            taken, filled, above_filled = [], set(), set()
        taken.append(change)
        place = change.target if isinstance(change, MovedPath) else change.path
        filled.add(place)
        above_filled.update(paths.lineage(place))
    yield taken
