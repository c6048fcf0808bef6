"""Searching code and sessions."""

from collections.abc import Awaitable, Callable
from itertools import groupby
from typing import TypeVar

import re2
from starlette.responses import Response

from monotrunk.capture.index.selection import SessionSelection
from monotrunk.git.grep import Pattern
from monotrunk.monorepo.history.code_search import SearchCursor, search_code
from monotrunk.pages.handlers.visit import Visit
from monotrunk.search.turns import search_turns
from monotrunk.web.errors import ApiError
from monotrunk.web.paging import PageRequest
from monotrunk_models.files import CodeMatchPage
from monotrunk_models.turns import SessionHitPage

T = TypeVar("T")

_OF_ONE_KIND = 50
_OF_EACH_KIND = 12


async def show_search(visit: Visit) -> Response:
    text, kind = visit.query.get("q", "").strip(), visit.query.get("in", "")
    kinds = ["code"] if visit.reader or not visit.provenance else []
    kinds += ["sessions"] if visit.provenance else []
    if kind == "sessions":
        visit.require_capture()
    wanted = [kind] if kind in ("code", "sessions") else kinds
    limit = _OF_ONE_KIND if len(wanted) == 1 else _OF_EACH_KIND
    faults: dict[str, str] = {}

    async def found(name: str, search: Callable[[Visit, str, int], Awaitable[T]]) -> T | None:
        try:
            return await search(visit, text, limit) if text and name in wanted else None
        except ApiError as refusal:
            if refusal.status not in (400, 404):
                raise
            faults[name] = refusal.message
            return None

    code, sessions = await found("code", _code), await found("sessions", _sessions)
    matches = code["items"] if code else []
    finder = _finder(text, is_regex=bool(visit.query.get("regex")), has_case=_has_case(text))
    files = [
        (path, [(each, finder(each["text"])) for each in group])
        for path, group in groupby(matches, lambda each: each["path"])
    ]
    return await visit.show(
        "search.html",
        text=text,
        kinds=kinds,
        wanted=wanted,
        code=code,
        files=files,
        sessions=sessions,
        faults=faults,
    )


async def _code(visit: Visit, text: str, limit: int) -> CodeMatchPage:
    given = {name: visit.query.get(name, "").strip() for name in ("path", "glob", "cursor")}
    query = visit.checked("searchCode", q=text, **given)
    is_regex = bool(visit.query.get("regex"))
    pattern = Pattern(text, is_regex, not _has_case(text), given["glob"])
    cursor = SearchCursor.parse(given["cursor"]) if given["cursor"] else None
    monorepo = visit.site.monorepo
    return await search_code(monorepo, visit.caller, query["path"], "", pattern, limit, cursor)


async def _sessions(visit: Visit, text: str, limit: int) -> SessionHitPage:
    query = visit.checked("searchTurns", q=text, path=visit.query.get("path", "").strip())
    selection, page = SessionSelection.from_query(query), PageRequest(limit, visit.number("before"))
    tenant = visit.require_capture().tenant
    return await search_turns(tenant, visit.caller, text, selection, None, page)


def _has_case(text: str) -> bool:
    return text != text.lower()


def _finder(text: str, *, is_regex: bool, has_case: bool) -> Callable[[str], tuple[int, int]]:
    """Git does not say where in a line it matched. What RE2 cannot express goes unmarked."""
    options = re2.Options()
    options.case_sensitive, options.literal, options.log_errors = has_case, not is_regex, False
    try:
        pattern = re2.compile(text, options)
    except re2.error:
        return lambda _: (0, 0)
    return lambda line: match.span() if (match := pattern.search(line)) else (0, 0)
