"""Storing and reading a session's events."""

import asyncio

from monotrunk.capture.events.batch import MalformedBatch, PreparedBatch, prepare_batch
from monotrunk.capture.handlers.admission import admit_reader, admit_writer
from monotrunk.capture.handlers.json_bodies import read_body, stored_json
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import StateConflict
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import BatchAccepted, Event, EventPage
from monotrunk_models.webhook import EventsCommitted

# Up to here, preparing a batch takes less time than a thread would hold the interpreter anyway.
_LARGE_BATCH_BYTES = 1024 * 1024
_PAGE_BYTES = 8 * 1024 * 1024
_BEFORE_ALL_EVENTS = (-1, 0, 0)


async def add_events(tenant: Tenant, request: ApiRequest) -> BatchAccepted:
    _, capture_id = await admit_writer(tenant, request)
    batch = await _receive(tenant, request)
    key = ReceiptKey("event.batch", batch.batch_id)
    answer: BatchAccepted = {"accepted": True}
    async with write_to(tenant, capture_id) as write:
        if isinstance(batch, MalformedBatch):
            await write.first_answer(key, None)
            raise batch.fault
        if await write.first_answer(key, batch.fingerprint):
            return answer
        gained = await _store(write, batch)
        if write.completeness in ("empty", "incomplete") and (batch.completeness or batch.rows):
            await write.set_completeness(batch.completeness or "incomplete", write.partial_reason)
        receipt_id = await write.save_receipt(key, batch.fingerprint, answer)
        await write.announce(
            "agent_capture.events.committed",
            [
                EventsCommitted(
                    capture_id=str(capture_id),
                    receipt_id=str(receipt_id),
                    new_event_count=row["new_events"],
                    generation=row["generation"],
                    stream_kind=write.session_kind,
                    completeness=write.completeness,
                )
                for row in gained
            ],
        )
    return answer


async def list_events(tenant: Tenant, request: ApiRequest) -> EventPage:
    caller, session = await admit_reader(tenant, request)
    page = PageRequest.parse(request.query)
    kind = request.operation.parse_query(request.query).get("kind")
    async with tenant.database.connection() as connection:
        after = (
            await connection.fetch_one("capture/event_position", session["id"], page.cursor)
            if page.cursor
            else _BEFORE_ALL_EVENTS
        )
        rows = []
        if after is not None:
            rows = await connection.fetch(
                "capture/event_list", session["id"], *after, kind, page.limit, _PAGE_BYTES
            )
        await connection.execute(
            "capture/audit_insert", *tenant.scope, session["id"], caller.name, "events.read"
        )
    next_cursor = str(rows[-1]["id"]) if rows and rows[-1]["has_more"] else None
    return {"items": [_event(row) for row in rows], "next_cursor": next_cursor}


async def _receive(tenant: Tenant, request: ApiRequest) -> PreparedBatch | MalformedBatch:
    body = await read_body(request, tenant.settings.max_batch_bytes, "events batch")
    if len(body) <= _LARGE_BATCH_BYTES:
        return prepare_batch(body, request.operation, tenant.settings)
    async with tenant.large_batch_turn:
        return await asyncio.to_thread(prepare_batch, body, request.operation, tenant.settings)


async def _store(write: SessionWrite, batch: PreparedBatch) -> list[Row]:
    """Inserts the batch's new events, and counts them by generation."""
    if batch.contradicts_itself:
        raise StateConflict
    if batch.fault:
        await _refuse_changed_payloads(write, batch)
        raise batch.fault
    if not batch.rows:
        return []
    columns = zip(*batch.rows.values(), strict=True)
    gained = await write.transaction.fetch("capture/event_insert", write.capture_id, *columns)
    if sum(row["new_events"] for row in gained) < len(batch.rows):
        await _refuse_changed_payloads(write, batch)
    return gained


async def _refuse_changed_payloads(write: SessionWrite, batch: PreparedBatch) -> None:
    stored = await write.transaction.fetch("capture/event_find", write.capture_id, [*batch.rows])
    for row in stored:
        if row["payload_fingerprint"] != batch.rows[row["event_uid"]].payload_fingerprint:
            raise StateConflict


def _event(row: Row) -> Event:
    return {
        "event_uid": row["event_uid"],
        "event_kind": row["event_kind"],
        "native_id": row["native_id"],
        "lifecycle_seq": row["lifecycle_seq"],
        "payload": stored_json(row["payload"]),
        "created_at": format_time(row["created_at"]),
    }
