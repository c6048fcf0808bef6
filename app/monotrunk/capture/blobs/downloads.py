"""Streaming raw content back: a blob, or a transcript made of several.

Opening either leaves an audit record, unless it is `size_only`, which gives no bytes.
"""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass

from monotrunk.auth.caller import Caller
from monotrunk.capture.errors import MissingRaw
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.storage.database import Row
from monotrunk.storage.objects import ObjectMissing
from monotrunk.web.refusals import NotFound

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RawContent:
    size: int
    chunks: AsyncGenerator[bytes, None]


@asynccontextmanager
async def open_blob(
    tenant: Tenant, caller: Caller, capture_id: int, digest: str, *, size_only: bool = False
) -> AsyncIterator[RawContent]:
    await readable_session(tenant, caller, capture_id)
    blobs = await tenant.database.fetch(
        "capture/blob_get_referenced", *tenant.scope, capture_id, digest
    )
    async with _open(tenant, blobs, size_only) as content:
        if content is None:
            raise NotFound
        if not size_only:
            await _audit(tenant, caller, capture_id, "blob.read")
        yield content


@asynccontextmanager
async def open_transcript(
    tenant: Tenant,
    caller: Caller,
    capture_id: int,
    checkpoint_id: str | None = None,
    *,
    size_only: bool = False,
) -> AsyncIterator[RawContent]:
    """The transcript at a checkpoint, or else the latest."""
    session = await readable_session(tenant, caller, capture_id)
    blobs = await _transcript(tenant, session, checkpoint_id)
    async with _open(tenant, blobs, size_only) as content:
        if content is None:
            raise MissingRaw
        if not size_only:
            await _audit(tenant, caller, capture_id, "transcript.read")
        yield content


async def _audit(tenant: Tenant, caller: Caller, capture_id: int, action: str) -> None:
    await tenant.database.execute(
        "capture/audit_insert", *tenant.scope, capture_id, caller.name, action
    )


async def _transcript(tenant: Tenant, session: Row, checkpoint_id: str | None) -> list[Row]:
    """The transcript's blobs, in order."""
    database, capture_id = tenant.database, session["id"]
    if checkpoint_id is not None:
        if await database.fetch_one("capture/checkpoint_get", capture_id, checkpoint_id) is None:
            raise NotFound
    elif session["session_kind"] == "internal_code":
        return await database.fetch("capture/stream_get_latest_blob", capture_id)
    else:
        checkpoint_id = await database.fetch_value("capture/checkpoint_get_latest_raw", capture_id)
    return await database.fetch("capture/checkpoint_list_blobs", capture_id, checkpoint_id)


@asynccontextmanager
async def _open(
    tenant: Tenant, blobs: list[Row], size_only: bool
) -> AsyncIterator[RawContent | None]:
    """The blobs end to end, or None if there is nothing to send."""
    async with aclosing(_concatenate(tenant, blobs)) as chunks:
        try:
            # Opens the first object now, while a failure can still decide the status.
            exists = await anext(chunks, None) is not None
        except ObjectMissing:
            log.error("a committed blob's object is missing; run `monotrunk admin check`")
            exists = False
        if size_only:
            await chunks.aclose()
        yield RawContent(sum(blob["size_bytes"] for blob in blobs), chunks) if exists else None


async def _concatenate(tenant: Tenant, blobs: list[Row]) -> AsyncGenerator[bytes, None]:
    """Yields an empty chunk on opening each object, then the object's bytes."""
    for blob in blobs:
        async with tenant.objects.open(stored_at(blob["object_key"])) as chunks:
            yield b""
            async for chunk in chunks:
                yield chunk
