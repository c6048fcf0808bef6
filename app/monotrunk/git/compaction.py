"""Replaces runs of log entries with one delta-compressed pack. It never drops an object.

It takes no cache's word for anything: the old packs and the new one are each read from where they
are stored, indexed from their own bytes, and compared.
"""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import ExitStack
from datetime import timedelta
from pathlib import Path

from monotrunk.errors import Unavailable
from monotrunk.git.checksums import CHECKSUM_BYTES, Damaged, verified_chunks
from monotrunk.git.invocation import git
from monotrunk.git.pack_log import (
    START,
    PackVanished,
    RepositoryRemoved,
    Span,
    joined,
    new_object_key,
)
from monotrunk.git.pack_reader import indexed_ids
from monotrunk.git.process import GitFailed, Priority
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace
from monotrunk.storage import collector
from monotrunk.storage.database import Connection

log = logging.getLogger(__name__)

# Left alone unless asked: rewriting it would cost more than one pack fewer saves.
_SEALED_BYTES = 512 * 1024 * 1024
# How long what a compaction replaced stays in the object store.
_GRACE = timedelta(days=1)
_TURN_SECONDS = 3600


class ObjectsLost(Exception):
    """The new pack lacks an object of the old ones, so it was not used."""


def next_run(entries: Sequence[Span]) -> Sequence[Span]:
    """What to compact next: rows first, then packs until each is twice the size of the next.

    Each byte is thus rewritten a logarithmic number of times, and the log stays that short.
    """
    for span in joined(entries):
        if span.object_key is None:
            return [entry for entry in entries if span.lo < entry.hi <= span.hi]
    for end in range(len(entries), 1, -1):
        start, size = end - 1, entries[end - 1].size
        while start and entries[start - 1].size <= 2 * size and size < _SEALED_BYTES:
            start -= 1
            size += entries[start].size
        if end - start > 1:
            return entries[start:end]
    return []


async def compact(repository: Repository, *, fully: bool = False) -> None:
    """Compacts what the log holds now. `fully` makes it one pack, and waits for its turn."""
    end, give_up_at = None, time.monotonic() + _TURN_SECONDS
    while True:
        async with repository.resources.database.transaction() as transaction:
            if not await transaction.fetch_value("git/compaction_try_lock", repository.id):
                if not fully:
                    return
                if time.monotonic() > give_up_at:
                    raise Unavailable("a node has been compacting this repository for an hour")
                await asyncio.sleep(0.2)
                continue
            entries = await repository.log.entries_after(START)
            end = end or (entries[-1].hi if entries else 0)
            entries = [entry for entry in entries if entry.hi <= end]
            run = entries if fully else next_run(entries)
            if not run:
                return
            try:
                await _replace(repository, transaction, run, fully)
            except (GitFailed, Damaged):
                # This node's copies may have been damaged. A second failure points at the store.
                await _replace(repository, transaction, run, fully)
        if fully:
            return


async def _replace(
    repository: Repository, transaction: Connection, run: Sequence[Span], fully: bool
) -> None:
    resources, key = repository.resources, new_object_key(repository.id)
    # An operator is waiting for a full one, and on a busy machine it would hardly get a turn.
    priority = Priority.REQUEST if fully else Priority.BACKGROUND
    with ExitStack() as stack:
        old, new = (stack.enter_context(resources.workspace(priority)) for _ in "12")
        if has_rows := any(entry.object_key is None for entry in run):
            await repository.catch_up()  # For the bases of their deltas, which git checks by id.
        bases = repository.cache.objects
        sources = {span: await repository.log.fetch(span, old, bases) for span in joined(run)}
        # Git assumes that whole objects in one pack were already tried against each other.
        packed = await _repack(old, list(sources.values()), afresh=fully or has_rows)
        checksum = bytes.fromhex(packed.stem.removeprefix("compacted-"))
        await resources.collector.upload(key, verified_chunks(packed, checksum))
        try:
            stored = await repository.log.fetch_object(key, new)
            if not await asyncio.to_thread(_holds_all, stored, list(sources.values())):
                raise ObjectsLost
            for span, pack in sources.items():
                if span.object_key is None:
                    chunks = verified_chunks(pack, old.packs[pack][:CHECKSUM_BYTES])
                    await resources.collector.set_aside(
                        new_object_key(repository.id), chunks, _GRACE
                    )
            size = stored.stat().st_size
            await _swap(transaction, repository.id, run, key, size)
        except (ObjectsLost, RepositoryRemoved, PackVanished):
            await resources.collector.abandon(key)
            raise
    log.info("compacted", extra={"repo_id": repository.id, "entries": len(run), "bytes": size})


async def _repack(workspace: Workspace, sources: Sequence[Path], *, afresh: bool) -> Path:
    repack = git(
        "pack-objects",
        "--quiet",
        "--stdin-packs",
        "--delta-base-offset",
        "--threads=1",
        *(["--no-reuse-object"] if afresh else []),
        operands=["compacted"],
    )
    name = await workspace.run(repack, "".join(f"{each.name}\n" for each in sources).encode())
    return workspace.path / f"compacted-{name.decode().strip()}.pack"


def _holds_all(pack: Path, sources: Sequence[Path]) -> bool:
    return indexed_ids(pack) == set().union(*map(indexed_ids, sources))


async def _swap(
    transaction: Connection, repo_id: int, run: Sequence[Span], key: str, size: int
) -> None:
    if not await transaction.fetch_value("git/repository_lock_against_removal", repo_id):
        raise RepositoryRemoved
    old = await transaction.fetch("git/log_entry_delete_range", repo_id, run[0].lo, run[-1].hi)
    listed = [(entry.lo, entry.hi, entry.stamp) for entry in run]
    if [(row["lo"], row["hi"], row["stamps"][-len(run[0].stamp) :]) for row in old] != listed:
        raise PackVanished
    stamps = b"".join(row["stamps"] for row in old)
    await transaction.execute(
        "git/log_entry_insert_compacted", repo_id, run[0].lo, run[-1].hi, stamps, size, key
    )
    await collector.keep(transaction, [key])
    replaced = [row["object_key"] for row in old if row["object_key"]]
    await collector.retire(transaction, replaced, _GRACE)
