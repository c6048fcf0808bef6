"""Finding sessions across repos, newest first."""

import posixpath
from dataclasses import dataclass
from datetime import datetime

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import as_prefix, narrow
from monotrunk.capture.sessions.overviews import summaries
from monotrunk.capture.tenant import Tenant
from monotrunk.web.paging import PageRequest
from monotrunk.web.scalars import MAX_INT
from monotrunk_models.capture import FileOpKind, SessionSummaryPage

WRITING_OPS = ("write", "patch", "delete")


@dataclass(frozen=True)
class SessionFilter:
    path: str = ""
    producer: str | None = None
    since: datetime | None = None
    # Each of the next three keeps only the sessions that have a file operation to match.
    file: str | None = None
    op: FileOpKind | None = None
    writers: bool = False
    active_since: datetime | None = None
    name: str | None = None

    @property
    def ops(self) -> list[str] | None:
        if self.writers:
            return [op for op in WRITING_OPS if self.op in (None, op)]
        return None if self.op is None else [self.op]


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
        wanted.active_since,
        wanted.name,
    )
    async with tenant.database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        if wanted.file is not None or wanted.ops is not None:
            file = as_prefix(wanted.file or "")
            rows = await transaction.fetch(
                "capture/session_search_by_file", *filters, file, wanted.ops
            )
        else:
            rows = await transaction.fetch("capture/session_search", *filters)
    rows, next_cursor = page.cut(rows)
    return {"items": await summaries(tenant, caller, rows), "next_cursor": next_cursor}
