"""Change lists: reading one, and acting on it."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import cast

from starlette.responses import Response

from monotrunk.monorepo import paths
from monotrunk.monorepo.review import discussion, opening, operations
from monotrunk.monorepo.review.patches import read_change_list
from monotrunk.monorepo.service import Monorepo
from monotrunk.pages.handlers.history import NO_SOURCES, ShownPatches, page_of_patches, sources_for
from monotrunk.pages.handlers.visit import Portion, Visit
from monotrunk.web.errors import ApiError
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.scalars import parse_int
from monotrunk_models.monorepo import ChangeListDetail, ChangeListFilter, MergeStrategy
from monotrunk_models.review import Comment, CommentRequest, OpenChangeListRequest

_PER_PAGE = 50
_LAST_PAGE = 1_000_000
_COMMENTS_PER_PAGE = 200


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
    """With a `fault`, what was typed into the refused `form` is shown again."""
    monorepo, link = _with_reviews(visit), visit.request.segment("link")
    review, comparison = await read_change_list(monorepo, visit.caller, link)
    path, head, merged = review["path"], review["head"], review["merge_commit"]
    patches = await visit.aside(page_of_patches, visit, comparison["files"])
    page = PageRequest(_COMMENTS_PER_PAGE, visit.number("comments"))
    comments = await discussion.list_comments(monorepo, visit.caller, link, page)
    # Once its branch has gone, the head of a squashed or closed change list has no page.
    has_head = await visit.finds(path, head)
    return await visit.show(
        "review.html",
        fault.status if fault else 200,
        review=review,
        comparison=comparison,
        patches=patches,
        has_head=has_head,
        has_merge=bool(merged and await visit.finds(path, merged)),
        sources=await sources_for(visit, path, head, patches) if has_head else NO_SOURCES,
        comments=_by_place(comments["items"], review, patches),
        more_comments=comments["next_cursor"],
        fault=fault,
        form=form or {},
    )


async def open_review(visit: Visit) -> Response:
    monorepo, form = _with_reviews(visit), await visit.form()
    if "openChangeList" not in visit.site.operations:
        raise BadRequest("on this server, a push opens a change list")
    body = {name: form.get(name, "") for name in ("path", "branch", "title", "description")}
    visit.site.operations["openChangeList"].check_body(body)
    request = cast(OpenChangeListRequest, body)
    opened = await opening.open_change_list(monorepo, visit.caller, request)
    return visit.go_to(visit.links.page(f"reviews/{opened['link']}"))


async def act_on_review(visit: Visit) -> Response:
    monorepo, link = _with_reviews(visit), visit.request.segment("link")
    caller, form = visit.caller, await visit.form()
    if not (head := form.get("head")):
        raise BadRequest("the form must name the head that was read")
    place = ""
    try:
        match form.get("action"):
            case "comment":
                place = f"#c{(await _comment(visit, link, form))['id']}"
            case "approve":
                await discussion.approve(monorepo, caller, link, head)
            case "merge":
                strategy: MergeStrategy = "merge" if form.get("strategy") == "merge" else "squash"
                await operations.merge_change_list(monorepo, caller, link, head, strategy)
            case "close":
                await opening.close_change_list(monorepo, caller, link)
            case "reopen":
                await opening.reopen_change_list(monorepo, caller, link)
            case _:
                raise BadRequest("unknown action")
    except ApiError as refusal:
        return await show_review(visit, refusal, form)
    return visit.go_to(visit.same_page(on=None, line=None) + place)


async def _comment(visit: Visit, link: str, form: Mapping[str, str]) -> Comment:
    body: CommentRequest = {
        "body": form.get("body", "").strip(),
        "path": form.get("path"),
        "line": parse_int(form.get("line", "")),
        "head": form["head"],
    }
    visit.site.operations["addComment"].check_body(body)
    return await discussion.add_comment(visit.site.monorepo, visit.caller, link, body)


def _by_place(
    comments: Sequence[Comment], review: ChangeListDetail, patches: ShownPatches
) -> Mapping[tuple[str, int | None] | None, list[Comment]]:
    """By file and line where this page shows that line as it was meant. The rest under None."""
    shown = {(file["path"], line.new) for file, lines, _ in patches.shown for line in lines}
    placed: dict[tuple[str, int | None] | None, list[Comment]] = defaultdict(list)
    for each in comments:
        place = paths.join(review["path"], each["path"] or ""), each["line"]
        is_inline = each["line"] and each["head"] == review["head"] and place in shown
        placed[place if is_inline else None].append(each)
    return dict(placed)


def _with_reviews(visit: Visit) -> Monorepo:
    if not visit.site.has_reviews:
        raise ApiError(404, "this server has no change lists; monorepo.protected turns them on")
    return visit.site.monorepo
