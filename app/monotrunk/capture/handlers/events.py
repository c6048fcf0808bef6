"""The routes of events and file operations."""

import asyncio
from dataclasses import dataclass

from monotrunk.capture.errors import TooManyEvents
from monotrunk.capture.events import file_ops, ingest, reading
from monotrunk.capture.events.batch import PreparedBatch, prepare_batch
from monotrunk.capture.fields import idempotency_key
from monotrunk.capture.handlers.admission import admit_reader, admit_writer
from monotrunk.capture.index import turns
from monotrunk.capture.sessions.writes import ReceiptKey, replay_or_refuse
from monotrunk.capture.tenant import Tenant
from monotrunk.config import AgentCaptureConfig
from monotrunk.web.contract import Operation
from monotrunk.web.errors import ApiError, SchemaViolation
from monotrunk.web.json_bodies import checked, parse_document, read_body
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk_models.capture import (
    BatchAccepted,
    EventBatch,
    EventPage,
    FileOpBatch,
    FileOpBatches,
    FileOpPage,
)
from monotrunk_models.turns import TurnPage

# Up to here, preparing a batch holds up the event loop for only a few milliseconds.
_LARGE_BATCH_BYTES = 1024 * 1024
# A body can hold a million tiny events. Such a batch is refused at once, and not first searched for
# the conflict that would outrank its 413.
_MOST_EXAMINED = 10_000
_FILE_OPS_BODY_BYTES = 1024 * 1024


@dataclass(frozen=True)
class MalformedBatch:
    batch_id: str
    fault: ApiError


async def add_events(tenant: Tenant, request: ApiRequest) -> BatchAccepted:
    caller, capture_id = await admit_writer(tenant, request)
    batch = await _receive(tenant, request)
    if isinstance(batch, MalformedBatch):
        key = ReceiptKey("event.batch", batch.batch_id)
        answer: BatchAccepted = await replay_or_refuse(
            tenant, caller, capture_id, key, None, batch.fault
        )
        return answer
    return await ingest.add_events(tenant, caller, capture_id, batch)


async def list_events(tenant: Tenant, request: ApiRequest) -> EventPage:
    async with admit_reader(tenant, request) as (caller, capture_id):
        page = PageRequest.parse(request.query)
        kind = request.operation.parse_query(request.query).get("kind")
    return await reading.list_events(tenant, caller, capture_id, page, kind)


async def list_turns(tenant: Tenant, request: ApiRequest) -> TurnPage:
    async with admit_reader(tenant, request) as (caller, capture_id):
        query = request.operation.parse_query(request.query)
    start = int(query["cursor"]) if "cursor" in query else query.get("start")
    return await turns.list_turns(tenant, caller, capture_id, start, query["limit"])


async def add_file_ops(tenant: Tenant, request: ApiRequest) -> BatchAccepted:
    caller, capture_id = await admit_writer(tenant, request)
    document = parse_document(await read_body(request, _FILE_OPS_BODY_BYTES, "file-ops batch"))
    try:
        batch = checked(request.operation, document, FileOpBatch)
    except SchemaViolation as fault:
        receipt = file_ops.file_ops_receipt(document)
        answer: BatchAccepted = await replay_or_refuse(tenant, caller, capture_id, *receipt, fault)
        return answer
    return await file_ops.add_file_ops(tenant, caller, capture_id, batch)


async def add_file_op_batches(tenant: Tenant, request: ApiRequest) -> BatchAccepted:
    caller, capture_id = await admit_writer(tenant, request)
    document = parse_document(await read_body(request, _FILE_OPS_BODY_BYTES, "file-ops batches"))
    batches = checked(request.operation, document, FileOpBatches)["batches"]
    return await file_ops.add_file_ops(tenant, caller, capture_id, *batches)


async def list_file_ops(tenant: Tenant, request: ApiRequest) -> FileOpPage:
    async with admit_reader(tenant, request) as (caller, capture_id):
        page = PageRequest.parse(request.query)
    return await file_ops.list_file_ops(tenant, caller, capture_id, page)


async def _receive(tenant: Tenant, request: ApiRequest) -> PreparedBatch | MalformedBatch:
    body = await read_body(request, tenant.settings.max_batch_bytes, "events batch")
    if len(body) <= _LARGE_BATCH_BYTES:
        return _parse_batch(body, request.operation, tenant.settings)
    async with tenant.large_batch_turn:
        return await asyncio.get_running_loop().run_in_executor(
            tenant.large_batch_thread, _parse_batch, body, request.operation, tenant.settings
        )


def _parse_batch(
    body: bytes, operation: Operation, settings: AgentCaptureConfig
) -> PreparedBatch | MalformedBatch:
    document = parse_document(body)
    batch_id = idempotency_key(document, "batch_id")
    events = document.get("events")
    most = max(settings.max_events_per_batch, _MOST_EXAMINED)
    if isinstance(events, list) and len(events) > most:
        raise TooManyEvents
    try:
        return prepare_batch(checked(operation, document, EventBatch), settings)
    except ApiError as fault:
        return MalformedBatch(batch_id, fault)
