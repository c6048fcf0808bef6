"""Finding sessions across repos, newest first."""

import posixpath
from dataclasses import dataclass
from datetime import datetime

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import as_prefix, narrow
from monotrunk.capture.sessions.records import session_of
from monotrunk.capture.stored_json import stored_json
from monotrunk.capture.tenant import Tenant
from monotrunk.web.paging import PageRequest
from monotrunk.web.scalars import MAX_INT
from monotrunk_models.capture import FileOpKind, SessionSummaryPage


@dataclass(frozen=True)
class SessionFilter:
    path: str = ""
    producer: str | None = None
    since: datetime | None = None
    # Either one keeps only the sessions that have a file operation to match.
    file: str | None = None
    op: FileOpKind | None = None


async def search_sessions(
    tenant: Tenant, caller: Caller, wanted: SessionFilter, page: PageRequest
) -> SessionSummaryPage:
    require_capture_token(caller)
    prefixes = narrow(caller.prefixes, as_prefix(wanted.path.strip()))
    producer = caller.readable_producer if wanted.producer is None else wanted.producer
    if not prefixes or caller.readable_producer not in (None, producer):
        return {"items": [], "next_cursor": None}

    filters = (
        *tenant.scope,
        prefixes,
        as_prefix(posixpath.commonpath(prefixes)),
        producer,
        wanted.since,
        MAX_INT if page.cursor is None else page.cursor,
        page.rows_to_fetch,
        caller.readable_uploader,
    )
    async with tenant.database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        if wanted.file is not None or wanted.op is not None:
            file = as_prefix(wanted.file or "")
            rows = await transaction.fetch(
                "capture/session_search_by_file", *filters, file, wanted.op
            )
        else:
            rows = await transaction.fetch("capture/session_search", *filters)
    rows, next_cursor = page.cut(rows)
    return {
        "items": [{**session_of(row), "metadata": stored_json(row["metadata"])} for row in rows],
        "next_cursor": next_cursor,
    }
