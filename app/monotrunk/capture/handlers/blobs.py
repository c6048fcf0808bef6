"""The routes of raw content: uploads, blobs and transcripts."""

from contextlib import AbstractAsyncContextManager

from starlette.responses import Response

from monotrunk.capture.blobs import finalizing, staging
from monotrunk.capture.blobs.downloads import RawContent, open_blob, open_transcript
from monotrunk.capture.blobs.finalizing import Binding
from monotrunk.capture.errors import BlobTooLarge
from monotrunk.capture.fields import check_id, exact_integer
from monotrunk.capture.handlers.admission import admit_reader, admit_writer, text_segment
from monotrunk.capture.tenant import Tenant
from monotrunk.web.errors import BodyTooLarge
from monotrunk.web.json_bodies import (
    SMALL_BODY_BYTES,
    checked,
    parse_document,
    read_body,
)
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk_models.capture import BlobFinalize, BlobFinalized, BlobStaged


async def stage_blob(tenant: Tenant, request: ApiRequest) -> BlobStaged:
    caller, capture_id = await admit_writer(tenant, request)
    chunks = request.chunks(tenant.settings.max_blob_bytes)
    try:
        return await staging.stage_blob(tenant, caller, capture_id, chunks)
    except BodyTooLarge:
        raise BlobTooLarge from None


async def finalize_blob(tenant: Tenant, request: ApiRequest) -> BlobFinalized:
    caller, capture_id = await admit_writer(tenant, request)
    lease_id = text_segment(request, "lease_id")
    await finalizing.usable_lease(tenant, caller, capture_id, lease_id)
    digest, binding = await _read_options(request)
    return await finalizing.finalize_blob(tenant, caller, capture_id, lease_id, digest, binding)


async def get_blob(tenant: Tenant, request: ApiRequest) -> Response:
    async with admit_reader(tenant, request) as (caller, capture_id):
        digest = text_segment(request, "digest")
    is_head = request.method == "HEAD"
    return await _stream(request, open_blob(tenant, caller, capture_id, digest, size_only=is_head))


async def get_transcript(tenant: Tenant, request: ApiRequest) -> Response:
    async with admit_reader(tenant, request) as (caller, capture_id):
        checkpoint_id = request.operation.parse_query(request.query).get("checkpoint_id")
    is_head = request.method == "HEAD"
    return await _stream(
        request, open_transcript(tenant, caller, capture_id, checkpoint_id, size_only=is_head)
    )


async def _stream(
    request: ApiRequest, opening: AbstractAsyncContextManager[RawContent]
) -> Response:
    content = await request.resources.enter_async_context(opening)
    return Stream(content.chunks, headers={"content-length": str(content.size)})


async def _read_options(request: ApiRequest) -> tuple[str | None, Binding | None]:
    body = await read_body(request, SMALL_BODY_BYTES, "finalize")
    if not body.strip():
        return None, None
    options = checked(request.operation, parse_document(body), BlobFinalize)
    exact_integer("size", options.get("size"))
    generation = exact_integer("generation", options.get("generation"))
    stream_kind = options.get("stream_kind")
    if stream_kind is None:
        stream_kind = "jsonl"
    check_id("stream_kind", stream_kind)
    return options.get("digest"), None if generation is None else Binding(stream_kind, generation)
