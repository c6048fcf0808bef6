"""Change lists: reading one, and acting on it."""

import math
from collections.abc import Mapping

from starlette.responses import Response

from monotrunk.monorepo.review import opening, operations
from monotrunk.monorepo.review.patches import read_change_list
from monotrunk.monorepo.service import Monorepo
from monotrunk.pages.handlers.history import checks_at, page_of_patches, sources_for
from monotrunk.pages.handlers.visit import Portion, Visit
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import BadRequest
from monotrunk_models.monorepo import ChangeListFilter

_PER_PAGE = 50
_LAST_PAGE = 1_000_000


async def show_reviews(visit: Visit) -> Response:
    page, is_closed = min(visit.number("page") or 1, _LAST_PAGE), "closed" in visit.query
    wanted: ChangeListFilter = {"status": "closed" if is_closed else "open", "asc": False}
    found = await operations.list_change_lists(
        _with_reviews(visit), visit.caller, wanted, page, _PER_PAGE
    )
    total, skipped = found["total"], (page - 1) * _PER_PAGE
    reviews = Portion(found["items"], skipped, total, page, math.ceil(total / _PER_PAGE))
    return await visit.show("reviews.html", reviews=reviews, is_closed=is_closed)


async def show_review(
    visit: Visit, fault: ApiError | None = None, form: Mapping[str, str] | None = None
) -> Response:
    monorepo, link = _with_reviews(visit), visit.request.segment("link")
    review, comparison = await read_change_list(monorepo, visit.caller, link)
    path, head = review["path"], review["head"]
    patches = page_of_patches(visit, comparison["files"])
    has_head = await visit.finds(path, head)
    return await visit.show(
        "review.html",
        fault.status if fault else 200,
        review=review,
        comparison=comparison,
        patches=patches,
        has_head=has_head,
        sources=await sources_for(visit, path, head, patches) if has_head else {},
        checks=await checks_at(visit, path, head),
        may_write=_may_write(visit),
        fault=fault,
        form=form or {},
    )


async def act_on_review(visit: Visit) -> Response:
    monorepo, link = _with_reviews(visit), visit.request.segment("link")
    caller, form = visit.caller, await visit.form()
    try:
        match form.get("action"):
            case "merge":
                await operations.merge_change_list(monorepo, caller, link, form.get("head", ""))
            case "close":
                await opening.close_change_list(monorepo, caller, link)
            case "reopen":
                await opening.reopen_change_list(monorepo, caller, link)
            case _:
                raise BadRequest("unknown action")
    except ApiError as refusal:
        if refusal.status == 401:
            raise
        return await show_review(visit, refusal, form)
    return visit.go_to(visit.links.page(f"reviews/{link}"))


def _with_reviews(visit: Visit) -> Monorepo:
    if not visit.site.has_reviews:
        raise ApiError(404, "this server has no change lists")
    return visit.site.monorepo


def _may_write(visit: Visit) -> bool:
    """Anywhere at all. The operation decides about this change list."""
    try:
        return bool(visit.site.monorepo.access.writer(visit.caller).paths)
    except ApiError:
        return False
