"""Creating, reading and finding sessions."""

import posixpath

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.handlers.admission import admit_reader, admit_to_repo
from monotrunk.capture.handlers.json_bodies import (
    SMALL_BODY_BYTES,
    check_id,
    checked,
    fingerprint,
    parse_document,
    read_body,
    stored_json,
)
from monotrunk.capture.paths import as_prefix, narrow
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import StateConflict
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import MAX_INT, format_optional_time, format_time, parse_time
from monotrunk_models.capture import (
    Session,
    SessionCreated,
    SessionPage,
    SessionPut,
    SessionSummaryPage,
)


async def put_session(tenant: Tenant, request: ApiRequest) -> SessionCreated:
    caller, repo_id = admit_to_repo(tenant, request)
    client_session_id = request.segment("client_session_id")
    check_id("client_session_id", client_session_id)
    identity = (*tenant.scope, repo_id, caller.name, client_session_id)
    if await tenant.database.fetch_value("capture/tombstone_exists_by_identity", *identity):
        raise StateConflict

    document = parse_document(await read_body(request, SMALL_BODY_BYTES, "session put"))
    body = checked(request.operation, document, SessionPut)
    kind = body["session_kind"]
    started_at = parse_time("started_at", body.get("started_at"))
    ended_at = parse_time("ended_at", body.get("ended_at"))
    key = ReceiptKey("session.put", client_session_id)
    asked = fingerprint([*identity, kind, *map(format_optional_time, (started_at, ended_at))])

    async with tenant.session_turns.take(identity), tenant.database.transaction() as transaction:
        await transaction.execute("capture/session_insert", *identity, kind, started_at, ended_at)
        session = await transaction.fetch_one("capture/session_get_by_identity", *identity, kind)
        assert session is not None, "sessions are never deleted"
        if await transaction.fetch_value("capture/tombstone_exists_by_identity", *identity):
            raise StateConflict
        write = SessionWrite(tenant, transaction, session)
        answer: SessionCreated = {"capture_id": write.capture_id}
        if not await write.first_answer(key, asked):
            await write.save_receipt(key, asked, answer)
    return answer


async def get_session(tenant: Tenant, request: ApiRequest) -> Session:
    _, session = await admit_reader(tenant, request)
    return _session(session)


async def list_sessions(tenant: Tenant, request: ApiRequest) -> SessionPage:
    caller, repo_id = admit_to_repo(tenant, request)
    page = PageRequest.parse(request.query)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "capture/session_list",
            *tenant.scope,
            repo_id,
            caller.readable_producer,
            page.after,
            page.rows_to_fetch,
        )
    )
    return {"items": [_session(row) for row in rows], "next_cursor": next_cursor}


async def search_sessions(tenant: Tenant, request: ApiRequest) -> SessionSummaryPage:
    caller = require_capture_token(caller_of(request))
    page = PageRequest.parse(request.query)
    query = request.operation.parse_query(request.query)
    since = parse_time("since", query.get("since"))
    prefixes = narrow(caller.prefixes, as_prefix(query.get("path", "").strip()))
    producer = query.get("producer", caller.readable_producer)
    if not prefixes or caller.readable_producer not in (None, producer):
        return {"items": [], "next_cursor": None}

    filters = (
        *tenant.scope,
        prefixes,
        as_prefix(posixpath.commonpath(prefixes)),
        producer,
        since,
        MAX_INT if page.cursor is None else page.cursor,
        page.rows_to_fetch,
    )
    async with tenant.database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        if "file" in query or "op" in query:
            file = as_prefix(query.get("file", ""))
            rows = await transaction.fetch(
                "capture/session_search_by_file", *filters, file, query.get("op")
            )
        else:
            rows = await transaction.fetch("capture/session_search", *filters)
    rows, next_cursor = page.cut(rows)
    return {
        "items": [{**_session(row), "metadata": stored_json(row["metadata"])} for row in rows],
        "next_cursor": next_cursor,
    }


def _session(row: Row) -> Session:
    return {
        "capture_id": row["id"],
        "client_session_id": row["client_session_id"],
        "repo_id": row["repo_id"],
        "tenant_id": row["tenant_id"],
        "deployment_id": row["deployment_id"],
        "producer_id": row["producer_id"],
        "session_kind": row["session_kind"],
        "started_at": format_optional_time(row["started_at"]),
        "ended_at": format_optional_time(row["ended_at"]),
        "completeness": row["completeness"],
        "partial_reason": row["partial_reason"],
        "created_at": format_time(row["created_at"]),
        "updated_at": format_time(row["updated_at"]),
    }
