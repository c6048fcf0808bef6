"""Sub-agents, which belong to the session that started them. Forks and continuations do not."""

from collections.abc import Mapping, Sequence

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.sessions.overviews import sub_agent_rows, summaries
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk_models.capture import SubAgentPage

MAX_NAME_BYTES = 256


def parent_named_in(metadata: Mapping[str, object]) -> str | None:
    """Metadata is free-form, so what cannot be a session's name is passed over, not refused."""
    name = metadata.get("parent")
    if metadata.get("relation") != "sub-agent" or not isinstance(name, str):
        return None
    return name if "\0" not in name and 0 < len(name.encode()) <= MAX_NAME_BYTES else None


async def list_sub_agents(
    tenant: Tenant, caller: Caller, parent_ids: Sequence[int], page: PageRequest
) -> SubAgentPage:
    require_capture_token(caller)
    found = await sub_agent_rows(tenant, caller, parent_ids, page.after, page.rows_to_fetch)
    rows, next_cursor = page.cut(found)
    pairs = zip(rows, await summaries(tenant, caller, rows), strict=True)
    return {
        "items": [{"parent_id": row["parent_id"], "session": session} for row, session in pairs],
        "next_cursor": next_cursor,
    }


async def descendants(tenant: Tenant, capture_id: int) -> dict[int, str]:
    """The repo of each sub-agent at any depth, erased or not, whoever may read it."""
    found: dict[int, str] = {}
    level = [capture_id]
    while level:
        rows = await tenant.database.fetch(
            "capture/session_list_sub_agents",
            *tenant.scope,
            level,
            ["/"],
            None,
            None,
            True,
            0,
            None,
        )
        # Producers name the parents, and may do so in a circle.
        level = [row["id"] for row in rows if row["id"] not in found and row["id"] != capture_id]
        found |= {row["id"]: row["repo_id"] for row in rows if row["id"] != capture_id}
    return found


async def parent_of(tenant: Tenant, capture_id: int) -> Row | None:
    return await tenant.database.fetch_one("capture/session_find_parent", *tenant.scope, capture_id)


async def root_of(tenant: Tenant, capture_id: int) -> int:
    seen = {capture_id}
    while (parent := await parent_of(tenant, capture_id)) and parent["id"] not in seen:
        capture_id = parent["id"]
        seen.add(capture_id)
    return capture_id
