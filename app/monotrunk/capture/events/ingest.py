"""Storing a session's events."""

from collections import Counter
from collections.abc import Iterator

from monotrunk.auth.caller import Caller
from monotrunk.capture.events.batch import EventRow, PreparedBatch
from monotrunk.capture.fields import MAX_ID_BYTES
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant
from monotrunk.web.refusals import StateConflict
from monotrunk_models.capture import BatchAccepted
from monotrunk_models.webhook import EventsCommitted

# The driver copies a statement's parameters several times, on the event loop.
# In a larger COPY it would also wait for room to write, even on a connection that has been lost.
_STATEMENT_BYTES = 1024 * 1024
# Two ids, and the columns of a fixed size.
_MOST_OTHER_BYTES = 2 * MAX_ID_BYTES + 256
# From here on, COPY saves more than its round trip costs.
_FEWEST_COPIED = 64


async def add_events(
    tenant: Tenant, caller: Caller, capture_id: int, batch: PreparedBatch
) -> BatchAccepted:
    key = ReceiptKey("event.batch", batch.batch_id)
    answer: BatchAccepted = {"accepted": True}
    async with write_to(tenant, caller, capture_id) as write:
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
                    new_event_count=count,
                    generation=generation,
                    stream_kind=write.session_kind,
                    completeness=write.completeness,
                )
                for generation, count in sorted(gained.items())
            ],
        )
    return answer


async def _store(write: SessionWrite, batch: PreparedBatch) -> Counter[int]:
    """Inserts the batch's new events, and counts them by generation."""
    if batch.contradicts_itself:
        raise StateConflict
    if batch.fault:
        await _refuse_changed_payloads(write, batch)
        raise batch.fault
    gained: Counter[int] = Counter()
    for rows in _statements(batch):
        if len(rows) >= _FEWEST_COPIED and await _copy_if_new(write, rows):
            gained[rows[0].generation] += len(rows)
            continue
        columns = zip(*rows, strict=True)
        counts = await write.transaction.fetch("capture/event_insert", write.capture_id, *columns)
        gained.update({row["generation"]: row["new_events"] for row in counts})
    if gained.total() < len(batch.rows):
        await _refuse_changed_payloads(write, batch)
    return gained


def _statements(batch: PreparedBatch) -> Iterator[list[EventRow]]:
    rows: list[EventRow] = []
    size = 0
    for row in batch.rows.values():
        own_size = row.payload_bytes + _MOST_OTHER_BYTES
        if rows and size + own_size > _STATEMENT_BYTES:
            yield rows
            rows, size = [], 0
        rows.append(row)
        size += own_size
    if rows:
        yield rows


async def _copy_if_new(write: SessionWrite, rows: list[EventRow]) -> bool:
    """COPY cannot pass over stored events, so it takes only those that continue a transcript."""
    capture_id, generation = write.capture_id, rows[0].generation
    offsets = [row.byte_offset for row in rows if row.generation == generation]
    if len(offsets) < len(rows) or not await write.transaction.fetch_value(
        "capture/stream_advance", capture_id, generation, min(offsets), max(offsets)
    ):
        return False
    async with write.transaction.raw() as driver:
        await driver.copy_records_to_table(
            "agent_capture_event",
            columns=["capture_id", *EventRow._fields],
            records=[(capture_id, *row) for row in rows],
        )
    return True


async def _refuse_changed_payloads(write: SessionWrite, batch: PreparedBatch) -> None:
    stored = await write.transaction.fetch("capture/event_find", write.capture_id, [*batch.rows])
    for row in stored:
        if row["payload_fingerprint"] != batch.rows[row["event_uid"]].payload_fingerprint:
            raise StateConflict
