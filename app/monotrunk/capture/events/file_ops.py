"""Storing and listing what a session did to files."""

from typing import get_args

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.by_digest import cited_blobs
from monotrunk.capture.events.batch import parse_uid
from monotrunk.capture.handlers.admission import admit_reader, admit_writer
from monotrunk.capture.handlers.json_bodies import (
    checked,
    fingerprint,
    idempotency_key,
    parse_document,
    read_body,
)
from monotrunk.capture.paths import as_prefix, check_file_path
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import (
    BatchAccepted,
    FileOp,
    FileOpBatch,
    FileOpInput,
    FileOpKind,
    FileOpPage,
)

_MAX_BODY_BYTES = 1024 * 1024
_SCHEMA = "agent.file_op.v1"
_KINDS = get_args(FileOpKind)
_UNKNOWN_EVENT = "source_event_uid is not a stored event of this session"


async def add_file_ops(tenant: Tenant, request: ApiRequest) -> BatchAccepted:
    caller, capture_id = await admit_writer(tenant, request)
    document = parse_document(await read_body(request, _MAX_BODY_BYTES, "file-ops batch"))
    key = ReceiptKey("file_op.batch", idempotency_key(document, "batch_id"))
    asked = fingerprint(document)
    answer: BatchAccepted = {"accepted": True}
    async with write_to(tenant, capture_id) as write:
        if await write.first_answer(key, asked):
            return answer
        batch = checked(request.operation, document, FileOpBatch)
        _check_rules(batch)
        await _store(tenant, write, caller, batch["ops"])
        if await write.transaction.fetch_value(
            "capture/file_op_exceeds_allowance",
            capture_id,
            tenant.settings.max_file_blobs_per_session,
        ):
            await write.set_completeness("truncated", write.partial_reason)
        await write.save_receipt(key, asked, answer)
    return answer


async def list_file_ops(tenant: Tenant, request: ApiRequest) -> FileOpPage:
    _, session = await admit_reader(tenant, request)
    page = PageRequest.parse(request.query)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "capture/file_op_list", session["id"], page.after, page.rows_to_fetch
        )
    )
    return {"items": [_file_op(row) for row in rows], "next_cursor": next_cursor}


def _check_rules(batch: FileOpBatch) -> None:
    if batch.get("schema") not in (None, _SCHEMA):
        raise BadRequest(f"schema must be {_SCHEMA}")
    for op in batch["ops"]:
        if not op["source_event_uid"]:
            raise BadRequest("source_event_uid required")
        if op["op"] not in _KINDS:
            raise BadRequest("invalid file_op op")
        check_file_path(op["path"])
        if parse_uid(op["source_event_uid"]) is None:
            raise BadRequest(_UNKNOWN_EVENT)


async def _store(
    tenant: Tenant, write: SessionWrite, caller: Caller, ops: list[FileOpInput]
) -> None:
    uids = [op["source_event_uid"] for op in ops]
    distinct_uids = [*set(uids)]
    events = await write.transaction.fetch("capture/event_find", write.capture_id, distinct_uids)
    if len(events) < len(distinct_uids):
        raise BadRequest(_UNKNOWN_EVENT)
    digests = [op.get("digest") or None for op in ops]
    blobs = await cited_blobs(tenant, write, caller, set(filter(None, digests)), "digest")
    await write.transaction.execute(
        "capture/file_op_insert",
        write.capture_id,
        uids,
        [op["op"] for op in ops],
        [op["path"] for op in ops],
        [as_prefix(f"{write.repo_id}/{op['path']}") for op in ops],
        digests,
        [blob["digest"] for blob in blobs],
        [blob["id"] for blob in blobs],
    )


def _file_op(row: Row) -> FileOp:
    return {
        "id": row["id"],
        "source_event_uid": row["source_event_uid"],
        "op": row["op"],
        "path": row["path"],
        "digest": row["digest"],
        "created_at": format_time(row["created_at"]),
    }
