"""Reading a session's events. Each page that is read leaves an audit record."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.stored_json import stored_json
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.scalars import format_time
from monotrunk_models.capture import Event, EventKind, EventPage

_PAGE_BYTES = 8 * 1024 * 1024
_BEFORE_ALL_EVENTS = (-1, 0, 0)


async def list_events(
    tenant: Tenant,
    caller: Caller,
    capture_id: int,
    page: PageRequest,
    kind: EventKind | None = None,
) -> EventPage:
    await readable_session(tenant, caller, capture_id)
    async with tenant.database.connection() as connection:
        after = (
            await connection.fetch_one("capture/event_position", capture_id, page.cursor)
            if page.cursor
            else _BEFORE_ALL_EVENTS
        )
        rows = []
        if after is not None:
            rows = await connection.fetch(
                "capture/event_list", capture_id, *after, kind, page.limit, _PAGE_BYTES
            )
        await connection.execute(
            "capture/audit_insert", *tenant.scope, capture_id, caller.name, "events.read"
        )
    next_cursor = str(rows[-1]["id"]) if rows and rows[-1]["has_more"] else None
    return {"items": [_event(row) for row in rows], "next_cursor": next_cursor}


def _event(row: Row) -> Event:
    return {
        "event_uid": row["event_uid"],
        "event_kind": row["event_kind"],
        "native_id": row["native_id"],
        "lifecycle_seq": row["lifecycle_seq"],
        "payload": stored_json(row["payload"]),
        "created_at": format_time(row["created_at"]),
    }
