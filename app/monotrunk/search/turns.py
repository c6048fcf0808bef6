"""Finds the turns that hold some words. Each session that is quoted gets an audit record."""

import asyncio
from collections.abc import Sequence

from monotrunk.auth.caller import Caller
from monotrunk.capture.index.selection import SessionSelection
from monotrunk.capture.tenant import Tenant
from monotrunk.search.query import SearchQuery, Snippet
from monotrunk.storage.database import Row
from monotrunk.web.paging import PageRequest
from monotrunk.web.scalars import MAX_INT, format_time
from monotrunk_models.turns import SessionHit, SessionHitPage, TurnRole

# Passages that have all of a phrase's words, but not the phrase, are read and passed over.
_MAX_CANDIDATES = 2000
_READ_AT_ONCE = 200


async def search_turns(
    tenant: Tenant,
    caller: Caller,
    text: str,
    selection: SessionSelection,
    role: TurnRole | None,
    page: PageRequest,
) -> SessionHitPage:
    """A cursor is the id of the last passage that was looked at."""
    filters = (*selection.parameters(tenant, caller), role)
    repos = [prefix.removesuffix("/") for prefix in selection.prefixes(caller)]
    query = SearchQuery(text)
    hits: dict[tuple[int, int], SessionHit] = {}
    below: int | None = MAX_INT if page.cursor is None else page.cursor
    for count in (page.rows_to_fetch, _MAX_CANDIDATES):
        if below is None or len(hits) == page.limit:
            break
        ids = await _candidates(tenant, (*filters, query.tsquery, below, count), repos, count)
        last = await _read(tenant, query, ids, hits, page.limit)
        below = None if len(ids) < count and last in (None, *ids[-1:]) else last
    if sessions := sorted({capture_id for capture_id, _ in hits}):
        await tenant.database.execute(
            "capture/audit_insert_many", *tenant.scope, sessions, caller.name, "search.read"
        )
    return {"items": list(hits.values()), "next_cursor": None if below is None else str(below)}


async def _candidates(
    tenant: Tenant, parameters: Sequence[object], repos: list[str], count: int
) -> list[int]:
    async with tenant.database.transaction() as transaction:
        await transaction.execute("search/planner_prepare")
        rows = await transaction.fetch("search/passage_list_recent", *parameters)
        if len(rows) < count:
            rows = await transaction.fetch("search/passage_find", *parameters, repos)
    return [row["id"] for row in rows]


async def _read(
    tenant: Tenant,
    query: SearchQuery,
    ids: list[int],
    hits: dict[tuple[int, int], SessionHit],
    limit: int,
) -> int | None:
    """Adds to `hits` until there are enough, and gives the last id that it looked at."""
    for start in range(0, len(ids), _READ_AT_ONCE):
        some = ids[start : start + _READ_AT_ONCE]
        rows = await tenant.database.fetch("search/passage_list_texts", *tenant.scope, some)
        snippets = await asyncio.to_thread(list, (query.snippet(row["content"]) for row in rows))
        for row, snippet in zip(rows, snippets, strict=True):
            if snippet:
                hits.setdefault((row["capture_id"], row["turn"]), _hit(row, snippet))
            if len(hits) == limit:
                return int(row["id"])
    return ids[-1] if ids else None


def _hit(row: Row, snippet: Snippet) -> SessionHit:
    return {
        "capture_id": row["capture_id"],
        "session": row["client_session_id"],
        "owner": row["producer_id"],
        "agent": row["agent"],
        "title": row["title"],
        "event_uid": row["event_uid"],
        "turn": row["turn"],
        "role": row["kind"],
        "time": format_time(row["happened_at"]),
        "snippet": snippet.text,
        "match": [snippet.start, snippet.end],
    }
