"""Reading a session as a conversation. Each page that is read leaves an audit record."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.scalars import format_optional_time
from monotrunk_models.turns import Turn, TurnPage

_PAGE_BYTES = 2 * 1024 * 1024


async def list_turns(
    tenant: Tenant, caller: Caller, capture_id: int, start: int | None, limit: int
) -> TurnPage:
    """A cursor is the number of the turn to start at."""
    await readable_session(tenant, caller, capture_id)
    async with tenant.database.connection() as connection:
        rows = await connection.fetch("capture/turn_list", capture_id, start, limit, _PAGE_BYTES)
        await connection.execute(
            "capture/audit_insert", *tenant.scope, capture_id, caller.name, "turns.read"
        )
    next_cursor = str(rows[-1]["turn"] + 1) if rows and rows[-1]["has_more"] else None
    return {"items": [_turn(row) for row in rows], "next_cursor": next_cursor}


def _turn(row: Row) -> Turn:
    return {
        "turn": row["turn"],
        "event_uid": row["event_uid"],
        "role": row["kind"],
        "time": format_optional_time(row["happened_at"]),
        "text": row["content"],
        "truncated": row["is_cut"],
        "tool": row["tool"],
        "call_id": row["call_id"],
        "path": row["path"],
        "model": row["model"],
        "via": row["via"],
        "copied": row["is_copied"],
    }
