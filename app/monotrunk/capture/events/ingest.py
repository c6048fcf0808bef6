"""Storing a session's events."""

from collections import Counter
from collections.abc import Iterator

from monotrunk.auth.caller import Caller
from monotrunk.capture.events.batch import EventRow, PreparedBatch
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant
from monotrunk.web.refusals import StateConflict
from monotrunk_models.capture import BatchAccepted
from monotrunk_models.webhook import EventsCommitted

# The driver copies a statement's parameters several times, on the event loop.
_STATEMENT_CHARACTERS = 1024 * 1024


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
        if size >= _STATEMENT_CHARACTERS:
            yield rows
            rows, size = [], 0
        rows.append(row)
        size += len(row.payload)
    if rows:
        yield rows


async def _refuse_changed_payloads(write: SessionWrite, batch: PreparedBatch) -> None:
    stored = await write.transaction.fetch("capture/event_find", write.capture_id, [*batch.rows])
    for row in stored:
        if row["payload_fingerprint"] != batch.rows[row["event_uid"]].payload_fingerprint:
            raise StateConflict
