"""Tokens spent, and lines written and landed."""

from typing import get_args

from starlette.responses import Response

from monotrunk.capture.index.selection import SessionSelection
from monotrunk.pages.handlers.sessions import since_of
from monotrunk.pages.handlers.visit import Visit
from monotrunk.pages.rendering import charts
from monotrunk.provenance.reading.usage import sum_usage
from monotrunk_models.provenance import UsageGrouping

_ROWS_PER_PAGE = 100
_WEEKS = 10_000


async def show_usage(visit: Visit) -> Response:
    provenance = visit.require_capture()
    given = {name: visit.query.get(name, "").strip() for name in ("path", "owner")}
    query = visit.checked("getUsage", by=visit.query.get("by") or "owner", **given)
    selection = SessionSelection.from_query(query)._replace(since=since_of(visit))
    weeks = (await sum_usage(provenance, visit.caller, "week", selection, 0, _WEEKS))["items"]
    skipped = visit.number("cursor") or 0
    table = await sum_usage(
        provenance, visit.caller, query["by"], selection, skipped, _ROWS_PER_PAGE
    )
    return await visit.show(
        "usage.html",
        weeks=weeks,
        charts=charts.by_week(weeks) if weeks else None,
        by=query["by"],
        groupings=get_args(UsageGrouping),
        table=table,
    )
