"""Storing and listing checkpoints: named states of a session's transcript."""

from collections.abc import Mapping

import orjson

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.by_digest import cited_blobs
from monotrunk.capture.fields import idempotency_key
from monotrunk.capture.sessions.families import parent_named_in, parent_of
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.sessions.tombstones import erase_family
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.stored_json import fingerprint, stored_json
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.transcripts.reader import as_record, as_time
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest, StateConflict
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import Checkpoint, CheckpointAccepted, CheckpointInput, CheckpointPage
from monotrunk_models.webhook import CheckpointCommitted


async def add_checkpoint(
    tenant: Tenant, caller: Caller, capture_id: int, checkpoint: CheckpointInput
) -> CheckpointAccepted:
    answer = await _commit(tenant, caller, capture_id, checkpoint)
    has_parent = as_record(checkpoint.get("metadata")).get("parent")
    if has_parent and await _came_after_erased_parent(tenant, capture_id):
        await erase_family(tenant, capture_id, caller.name)
        raise StateConflict
    return answer


async def _came_after_erased_parent(tenant: Tenant, capture_id: int) -> bool:
    """Only a first checkpoint counts, or a token that may not erase could name such a parent."""
    parent = await parent_of(tenant, capture_id)
    if not parent or not parent["is_erased"]:
        return False
    return len(await tenant.database.fetch("capture/checkpoint_list", capture_id, 0, 2)) == 1


async def _commit(
    tenant: Tenant, caller: Caller, capture_id: int, checkpoint: CheckpointInput
) -> CheckpointAccepted:
    key, asked = checkpoint_receipt(checkpoint)
    async with write_to(tenant, caller, capture_id) as write:
        answer: CheckpointAccepted | None = await write.first_answer(key, asked)
        if answer:
            return answer
        has_raw = await _store(tenant, write, caller, checkpoint)
        if has_raw:
            await write.set_completeness(write.completeness, None)
        else:
            await write.set_completeness("incomplete", "missing_raw")
        answer = {
            "accepted": True,
            "completeness": write.completeness,
            "partial_reason": write.partial_reason,
        }
        await write.save_receipt(key, asked, answer)
        committed: CheckpointCommitted = {
            "capture_id": str(capture_id),
            "checkpoint_id": checkpoint["checkpoint_id"],
            "completeness": write.completeness,
            "raw_committed": has_raw,
        }
        await write.announce("agent_capture.checkpoint.committed", [committed])
    return answer


def checkpoint_receipt(checkpoint: Mapping[str, object]) -> tuple[ReceiptKey, bytes]:
    key = ReceiptKey("checkpoint", idempotency_key(checkpoint, "checkpoint_id"))
    return key, fingerprint(checkpoint)


async def list_checkpoints(
    tenant: Tenant, caller: Caller, capture_id: int, page: PageRequest
) -> CheckpointPage:
    await readable_session(tenant, caller, capture_id)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "capture/checkpoint_list", capture_id, page.after, page.rows_to_fetch
        )
    )
    return {"items": [_checkpoint(row) for row in rows], "next_cursor": next_cursor}


async def _store(
    tenant: Tenant, write: SessionWrite, caller: Caller, checkpoint: CheckpointInput
) -> bool:
    """Returns whether the checkpoint has a raw transcript."""
    if write.session_kind == "internal_code":
        raise BadRequest("an internal_code session takes no checkpoints")
    digest = _trimmed(checkpoint.get("transcript_digest"))
    redacted_digest = _trimmed(checkpoint.get("redacted_digest"))
    if not digest and not redacted_digest:
        raise BadRequest("transcript_digest or redacted_digest required")
    blob_id = transcript_bytes = None
    if digest:
        [blob] = await cited_blobs(tenant, write, caller, {digest}, "transcript_digest")
        blob_id, transcript_bytes = blob["id"], blob["size_bytes"]

    appends_to = checkpoint.get("appends_to")
    if appends_to is not None:
        if transcript_bytes is None:
            raise BadRequest("appends_to needs transcript_digest")
        earlier_bytes = await write.transaction.fetch_value(
            "capture/checkpoint_get", write.capture_id, appends_to
        )
        if earlier_bytes is None:
            raise BadRequest("appends_to is not a checkpoint of this session with a raw transcript")
        transcript_bytes += earlier_bytes

    metadata = checkpoint.get("metadata")
    await write.transaction.execute(
        "capture/checkpoint_insert",
        write.capture_id,
        checkpoint["checkpoint_id"],
        digest,
        redacted_digest,
        appends_to,
        transcript_bytes,
        None if metadata is None else orjson.dumps(metadata).decode(),
        blob_id,
        as_time(as_record(metadata).get("active_at")),
    )
    if parent := parent_named_in(as_record(metadata)):
        await write.transaction.execute("capture/session_set_parent", write.capture_id, parent)
    return digest is not None


def _trimmed(text: str | None) -> str | None:
    return (text or "").strip() or None


def _checkpoint(row: Row) -> Checkpoint:
    return {
        "checkpoint_id": row["checkpoint_id"],
        "transcript_digest": row["transcript_digest"],
        "redacted_digest": row["redacted_digest"],
        "appends_to": row["appends_to"],
        "transcript_bytes": row["transcript_bytes"],
        "metadata": stored_json(row["metadata"]),
        "created_at": format_time(row["created_at"]),
    }
