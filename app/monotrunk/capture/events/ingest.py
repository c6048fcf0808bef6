"""Storing a session's events."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.events.batch import PreparedBatch
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.refusals import StateConflict
from monotrunk_models.capture import BatchAccepted
from monotrunk_models.webhook import EventsCommitted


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
                    new_event_count=row["new_events"],
                    generation=row["generation"],
                    stream_kind=write.session_kind,
                    completeness=write.completeness,
                )
                for row in gained
            ],
        )
    return answer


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
