"""Streaming raw content back: a blob, or a transcript made of several."""

import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from starlette.responses import Response

from monotrunk.capture.errors import MissingRaw
from monotrunk.capture.handlers.admission import admit_reader, text_segment
from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.storage.database import Row
from monotrunk.storage.objects import ObjectMissing
from monotrunk.web.refusals import NotFound
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream

log = logging.getLogger(__name__)


async def get_blob(tenant: Tenant, request: ApiRequest) -> Response:
    caller, session = await admit_reader(tenant, request)
    blobs = await tenant.database.fetch(
        "capture/blob_get_referenced", *tenant.scope, session["id"], text_segment(request, "digest")
    )
    response = await _stream(tenant, request, blobs)
    if response is None:
        raise NotFound
    if request.method != "HEAD":
        await tenant.database.execute(
            "capture/audit_insert", *tenant.scope, session["id"], caller.name, "blob.read"
        )
    return response


async def get_transcript(tenant: Tenant, request: ApiRequest) -> Response:
    caller, session = await admit_reader(tenant, request)
    checkpoint_id = request.operation.parse_query(request.query).get("checkpoint_id")
    response = await _stream(tenant, request, await _transcript(tenant, session, checkpoint_id))
    if response is None:
        raise MissingRaw
    if request.method != "HEAD":
        await tenant.database.execute(
            "capture/audit_insert", *tenant.scope, session["id"], caller.name, "transcript.read"
        )
    return response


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


async def _stream(tenant: Tenant, request: ApiRequest, blobs: list[Row]) -> Response | None:
    """The blobs end to end, or None if there is nothing to send."""
    if not blobs:
        return None
    chunks = await request.resources.enter_async_context(aclosing(_concatenate(tenant, blobs)))
    try:
        # Opens the first object now, while a failure can still decide the status.
        await anext(chunks)
    except ObjectMissing:
        log.error("a committed blob's object is missing; run `monotrunk admin check`")
        return None
    length = sum(blob["size_bytes"] for blob in blobs)
    return Stream(chunks, headers={"content-length": str(length)})


async def _concatenate(tenant: Tenant, blobs: list[Row]) -> AsyncGenerator[bytes, None]:
    """Yields an empty chunk on opening each object, then the object's bytes."""
    for blob in blobs:
        async with tenant.objects.open(stored_at(blob["object_key"])) as chunks:
            yield b""
            async for chunk in chunks:
                yield chunk
