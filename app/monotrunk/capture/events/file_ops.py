"""Storing and listing what a session did to files."""

from collections.abc import Mapping
from typing import Final, get_args

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.by_digest import cited_blobs
from monotrunk.capture.events.batch import parse_uid
from monotrunk.capture.fields import idempotency_key
from monotrunk.capture.paths import as_prefix, check_file_path, parse_repo_id
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.stored_json import fingerprint
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import (
    BatchAccepted,
    FileOp,
    FileOpBatch,
    FileOpInput,
    FileOpKind,
    FileOpPage,
)

_OPERATION: Final = "file_op.batch"
_SCHEMA = "agent.file_op.v1"
_KINDS = get_args(FileOpKind)
_UNKNOWN_EVENT = "source_event_uid is not a stored event of this session"


async def add_file_ops(
    tenant: Tenant, caller: Caller, capture_id: int, *batches: FileOpBatch
) -> BatchAccepted:
    asked = [(idempotency_key(batch, "batch_id"), fingerprint(batch)) for batch in batches]
    answer: BatchAccepted = {"accepted": True}
    async with write_to(tenant, caller, capture_id) as write:
        unanswered = await write.unanswered(_OPERATION, asked)
        if not unanswered:
            return answer
        by_id = {batch["batch_id"]: batch for batch in batches}
        ops: list[FileOpInput] = []
        for batch_id in unanswered:
            _check_rules(by_id[batch_id])
            ops += by_id[batch_id]["ops"]
        await _store(tenant, write, caller, ops)
        if await write.transaction.fetch_value(
            "capture/file_op_exceeds_allowance",
            capture_id,
            tenant.settings.max_file_blobs_per_session,
        ):
            await write.set_completeness("truncated", write.partial_reason)
        await write.save_receipts(_OPERATION, unanswered, answer)
    return answer


def file_ops_receipt(batch: Mapping[str, object]) -> tuple[ReceiptKey, bytes]:
    return ReceiptKey(_OPERATION, idempotency_key(batch, "batch_id")), fingerprint(batch)


async def list_file_ops(
    tenant: Tenant, caller: Caller, capture_id: int, page: PageRequest
) -> FileOpPage:
    session = await readable_session(tenant, caller, capture_id)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "capture/file_op_list", capture_id, page.after, page.rows_to_fetch
        )
    )
    return {
        "items": [_file_op(row, session["repo_id"]) for row in rows],
        "next_cursor": next_cursor,
    }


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
    monorepo_paths = [_monorepo_path(caller, write.repo_id, op) for op in ops]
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
        monorepo_paths,
        digests,
        [blob["digest"] for blob in blobs],
        [blob["id"] for blob in blobs],
    )


def _monorepo_path(caller: Caller, session_repo: str, op: FileOpInput) -> str:
    repo = parse_repo_id(op["repo"]) if "repo" in op else session_repo
    path = as_prefix(f"{repo}/{op['path']}")
    if not path.startswith(caller.prefixes):
        raise BadRequest("the token does not cover a file_op's repo and path")
    return path


def _file_op(row: Row, session_repo: str) -> FileOp:
    op: FileOp = {
        "id": row["id"],
        "source_event_uid": row["source_event_uid"],
        "op": row["op"],
        "path": row["path"],
        "digest": row["digest"],
        "created_at": format_time(row["created_at"]),
    }
    repo = row["monorepo_path"].removesuffix(as_prefix(row["path"])) or "/"
    if repo != session_repo:
        op["repo"] = repo
    return op
