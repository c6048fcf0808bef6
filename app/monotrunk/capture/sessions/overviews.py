"""Sessions as lists show them: with what a person picks by, in two queries for a whole page."""

from collections import defaultdict
from collections.abc import Sequence

import orjson

from monotrunk.auth.caller import Caller
from monotrunk.capture.sessions.permissions import require_repo
from monotrunk.capture.sessions.records import session_of
from monotrunk.capture.stored_json import stored_json
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.transcripts.reader import as_record, as_text
from monotrunk.web.paging import PageRequest
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import SessionOverview, SessionPage, SessionSummary

MAX_LABEL_CHARACTERS = 200


async def list_sessions(
    tenant: Tenant, caller: Caller, repo_id: str, page: PageRequest
) -> SessionPage:
    """`repo_id` is as `parse_repo_id` returns it."""
    require_repo(caller, repo_id)
    rows, next_cursor = page.cut(
        await tenant.database.fetch(
            "capture/session_list",
            *tenant.scope,
            repo_id,
            caller.readable_producer,
            page.after,
            page.rows_to_fetch,
            caller.readable_uploader,
        )
    )
    described = await _describe(tenant, caller, rows)
    return {"items": [overview for overview, _ in described], "next_cursor": next_cursor}


async def summaries(tenant: Tenant, caller: Caller, rows: Sequence[Row]) -> list[SessionSummary]:
    described = await _describe(tenant, caller, rows)
    return [{**overview, "metadata": stored_json(metadata)} for overview, metadata in described]


async def sub_agent_rows(
    tenant: Tenant, caller: Caller, parent_ids: Sequence[int], after: int, limit: int | None
) -> list[Row]:
    """Those that the caller may read, and that are not erased."""
    return await tenant.database.fetch(
        "capture/session_list_sub_agents",
        *tenant.scope,
        parent_ids,
        caller.prefixes,
        caller.readable_producer,
        caller.readable_uploader,
        False,
        after,
        limit,
    )


async def _describe(
    tenant: Tenant, caller: Caller, rows: Sequence[Row]
) -> list[tuple[SessionOverview, str | None]]:
    if not (ids := [row["id"] for row in rows]):
        return []
    described = await tenant.database.fetch("capture/session_describe", *tenant.scope, ids)
    facts = {row["id"]: row for row in described}
    children = defaultdict(list)
    for child in await sub_agent_rows(tenant, caller, ids, 0, None):
        children[child["parent_id"]].append(child["id"])
    return [
        (_overview(row, facts[row["id"]], children[row["id"]]), facts[row["id"]]["metadata"])
        for row in rows
    ]


def _overview(session: Row, facts: Row, children: list[int]) -> SessionOverview:
    # Read here, because PostgreSQL's operators fail on JSON that holds a NUL.
    metadata = as_record(orjson.loads(facts["metadata"] or "null"))
    return {
        **session_of(session),
        "title": as_text(metadata.get("title"))[:MAX_LABEL_CHARACTERS] or facts["title"] or None,
        "agent": as_text(metadata.get("agent"))[:MAX_LABEL_CHARACTERS] or facts["agent"] or None,
        "last_active_at": format_time(facts["last_active_at"]),
        "children": children,
    }
