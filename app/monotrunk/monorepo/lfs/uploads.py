"""Taking in an LFS object. It is garbage until its bytes have proved its id."""

import secrets
from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import suppress

from monotrunk.config import WebhookTarget
from monotrunk.errors import Unavailable
from monotrunk.monorepo import paths
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.lfs.access import Admitted
from monotrunk.monorepo.lfs.objects import is_oid
from monotrunk.monorepo.lfs.pointers import Pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.storage import collector, inventory
from monotrunk.storage.database import Connection
from monotrunk.storage.objects.hashing import Measured
from monotrunk.web.errors import ApiError
from monotrunk_models.webhook import LfsUploaded


def name_fault(named: Pointer) -> str | None:
    if not is_oid(named.oid):
        return "oid must be 64 hexadecimal digits in lower case"
    return "size must not be negative" if named.size < 0 else None


def size_fault(monorepo: Monorepo, size: int) -> str | None:
    limit = monorepo.config.git.max_lfs_object_bytes
    return f"the object exceeds {limit} bytes (git.max_lfs_object_bytes)" if size > limit else None


async def upload(
    monorepo: Monorepo, uploader: Admitted, named: Pointer, sent: AsyncIterable[bytes]
) -> None:
    """A known object is taken in all the same: only its bytes show that the uploader has it."""
    if fault := name_fault(named):
        raise ApiError(400, fault)
    if fault := size_fault(monorepo, named.size):
        raise ApiError(413, fault)
    # Each upload has a key of its own, so that the collector never meets one that is in use again.
    key = f"{inventory.LFS_OBJECTS.prefix}{named.oid[:2]}/{named.oid}-{secrets.token_hex(8)}"
    garbage, is_kept = monorepo.git.resources.collector, False
    try:
        await garbage.upload(key, _proving(named, sent))
        async with monorepo.database.transaction() as transaction:
            is_first = key == await transaction.fetch_value(
                "monorepo/lfs_object_insert", *named, key
            )
            if is_first:
                await collector.keep(transaction, [key])
            await _link(monorepo, transaction, uploader, [named])
        is_kept = is_first
    finally:
        if not is_kept:
            with suppress(Unavailable):  # Then it falls due by itself.
                await garbage.abandon(key)
                await garbage.collect(key)


async def adopt(monorepo: Monorepo, uploader: Admitted, readable: Sequence[Pointer]) -> set[str]:
    """Spares the upload of objects that the uploader can read. Returns those still stored."""
    if not readable:
        return set()
    async with monorepo.database.transaction() as transaction:
        return await _link(monorepo, transaction, uploader, readable)


async def _link(
    monorepo: Monorepo, transaction: Connection, uploader: Admitted, named: Sequence[Pointer]
) -> set[str]:
    writer, directory = uploader
    linked = await links.link_uploads(transaction, writer, directory, [each.oid for each in named])

    def is_interested(target: WebhookTarget) -> bool:
        above = map(paths.from_root, target.lfs_paths)
        return target.include_unscoped_lfs or any(
            paths.is_within(directory, each) for each in above
        )

    news: list[LfsUploaded] = [
        {"oid": oid, "size": size, "actor": writer.name} for oid, size in named if linked.get(oid)
    ]
    await monorepo.outbox.enqueue(
        transaction, is_interested, "monorepo", "lfs.object.uploaded", directory, news
    )
    return set(linked)


async def _proving(named: Pointer, sent: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    """Fails before its end, so that the store never publishes the wrong bytes."""
    content = Measured(sent)
    async for chunk in content:
        if content.size > named.size:
            raise ApiError(422, f"the content is longer than its size of {named.size} bytes")
        yield chunk
    if content.size != named.size:
        raise ApiError(422, f"the content has {content.size} bytes, not {named.size}")
    if content.digest != f"sha256:{named.oid}":
        raise ApiError(422, "the content's SHA-256 is not its oid")
