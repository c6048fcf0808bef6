"""The list of sessions, and one session's conversation."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from starlette.responses import PlainTextResponse, Response

from monotrunk.capture.index.turns import list_turns
from monotrunk.capture.sessions import families
from monotrunk.capture.sessions.overviews import summaries
from monotrunk.capture.sessions.permissions import readable_session
from monotrunk.capture.sessions.search import SessionFilter, search_sessions
from monotrunk.pages.handlers.visit import Visit
from monotrunk.pages.rendering import conversation
from monotrunk.pages.rendering.conversation import Delegation
from monotrunk.provenance.reading.landed import list_landed_work
from monotrunk.web import downloads
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest, NotFound
from monotrunk.web.scalars import parse_int
from monotrunk_models.capture import SessionSummary
from monotrunk_models.turns import TurnPage

_SESSIONS_PER_PAGE = 50
_TURNS_PER_PAGE = 400
_SUB_AGENTS_LISTED = 200
_SUB_AGENTS_OPENED = 8
_TURNS_OF_A_SUB_AGENT = 30
_COMMITS_PER_PAGE = 30
_MAX_DAYS = 36_500


async def show_sessions(visit: Visit) -> Response:
    asked = {name: visit.query.get(name, "").strip() for name in ("path", "owner", "file")}
    visit.require_capture()
    visit.checked("searchSessions", path=asked["path"], producer=asked["owner"], file=asked["file"])
    wanted = SessionFilter(
        path=asked["path"],
        producer=asked["owner"] or None,
        file=asked["file"] or None,
        active_since=since_of(visit),
    )
    sessions, cursor = await find_sessions(
        visit, wanted, _SESSIONS_PER_PAGE, visit.number("cursor")
    )
    is_filtered = any(asked.values()) or wanted.active_since
    return await visit.show(
        "sessions.html", sessions=sessions, cursor=cursor, is_filtered=is_filtered
    )


async def show_session(visit: Visit) -> Response:
    provenance, caller = visit.require_capture(), visit.caller
    tenant = provenance.tenant
    if (capture_id := parse_int(visit.request.segment("id"))) is None:
        raise NotFound
    row = await readable_session(tenant, caller, capture_id)
    target = visit.number("turn")
    if visit.query.get("view") == "raw":
        return await _download_turn(visit, capture_id, target)
    (session,) = await summaries(tenant, caller, [row])
    start, turns = await _turns_around(visit, capture_id, target)
    page = PageRequest(_SUB_AGENTS_LISTED)
    children = await families.list_sub_agents(tenant, caller, [capture_id], page)
    sub_agents = [each["session"] for each in children["items"]]
    parent = await families.parent_of(tenant, capture_id)
    landed = None
    if visit.reader:
        page = PageRequest(_COMMITS_PER_PAGE, visit.number("commits"))
        landed = await list_landed_work(provenance, caller, capture_id, page)
    delegations = await _delegations(visit, sub_agents, turns, is_first_page=start is None)
    return await visit.show(
        "session.html",
        session=session,
        is_erased=row["tombstoned"],
        parents=await summaries_of(visit, [parent["id"]] if parent else []),
        turns=turns,
        steps=conversation.arrange(turns["items"], delegations),
        start=start,
        target=target,
        sub_agents=sub_agents,
        landed=landed,
        has_directory=await visit.finds(session["repo_id"]),
        tokens=conversation.tokens_of([session, *sub_agents]),
    )


async def find_sessions(
    visit: Visit, wanted: SessionFilter, limit: int, cursor: int | None = None
) -> tuple[list[SessionSummary], str | None]:
    tenant = visit.require_capture().tenant
    page = await search_sessions(tenant, visit.caller, wanted, PageRequest(limit, cursor))
    return _without_sub_agents(page["items"]), page["next_cursor"]


async def sessions_at(visit: Visit, path: str, limit: int) -> list[SessionSummary]:
    """Those that ran in a directory, or touched a file in it from one above."""
    tenant, found = visit.require_capture().tenant, dict[int, SessionSummary]()
    for wanted in (SessionFilter(path=path), SessionFilter(file=path)):
        page = await search_sessions(tenant, visit.caller, wanted, PageRequest(2 * limit))
        found |= {each["capture_id"]: each for each in page["items"]}
    return _without_sub_agents([found[each] for each in sorted(found, reverse=True)])[:limit]


def _without_sub_agents(sessions: list[SessionSummary]) -> list[SessionSummary]:
    """Of a parent that is among them. Producers name the parents, and may do so in a circle."""
    nested = {child for each in sessions for child in each["children"]}
    return [each for each in sessions if each["capture_id"] not in nested] or sessions


async def summaries_of(visit: Visit, capture_ids: Sequence[int]) -> list[SessionSummary]:
    """Those that the visitor may read."""
    tenant, rows = visit.require_capture().tenant, []
    for capture_id in capture_ids:
        with suppress(NotFound):
            rows.append(await readable_session(tenant, visit.caller, capture_id))
    return await summaries(tenant, visit.caller, rows)


def since_of(visit: Visit) -> datetime | None:
    days = visit.number("days")
    return datetime.now(UTC) - timedelta(days=min(days, _MAX_DAYS)) if days else None


async def _turns_around(
    visit: Visit, capture_id: int, target: int | None
) -> tuple[int | None, TurnPage]:
    """The page that holds a turn, and where it starts unless it is the first."""
    tenant = visit.require_capture().tenant
    skipped = (target - 1) // _TURNS_PER_PAGE * _TURNS_PER_PAGE if target else 0
    start = skipped + 1 if skipped else None
    page = await list_turns(tenant, visit.caller, capture_id, start, _TURNS_PER_PAGE)
    # Long turns end a page early, and the first page leaves out a transcript that was replaced.
    if target and all(each["turn"] != target for each in page["items"]):
        from_there = await list_turns(tenant, visit.caller, capture_id, target, _TURNS_PER_PAGE)
        if from_there["items"]:
            return target, from_there
    return start, page


async def _delegations(
    visit: Visit, sub_agents: Sequence[SessionSummary], turns: TurnPage, *, is_first_page: bool
) -> list[Delegation]:
    """The sub-agents that began during this page, unless its own turns tell of them."""
    tenant = visit.require_capture().tenant
    told = {each["via"] for each in turns["items"]}
    times = [datetime.fromisoformat(each["time"]) for each in turns["items"] if each["time"]]
    found: list[Delegation] = []
    for session in sub_agents:
        name, began = session["client_session_id"].rpartition(":")[2], conversation.began(session)
        is_early = not is_first_page and (not times or began < times[0])
        is_late = turns["next_cursor"] and times and began > times[-1]
        if name in told or is_early or is_late:
            continue
        own: TurnPage = {"items": [], "next_cursor": "1"}
        if len(found) < _SUB_AGENTS_OPENED:
            own = await list_turns(
                tenant, visit.caller, session["capture_id"], None, _TURNS_OF_A_SUB_AGENT
            )
        shown = conversation.with_results(own["items"])
        found.append(Delegation(name, shown, session, bool(own["next_cursor"])))
    return found


async def _download_turn(visit: Visit, capture_id: int, number: int | None) -> Response:
    if number is None:
        raise BadRequest("name a turn")
    page = await list_turns(visit.require_capture().tenant, visit.caller, capture_id, number, 1)
    if not page["items"]:
        raise NotFound
    headers = downloads.attachment_headers(f"session-{capture_id}-turn-{number}.txt")
    return PlainTextResponse(page["items"][0]["text"], headers=headers)
