"""The pages' routes. A path that no route of the server takes is one of the monorepo."""

from collections.abc import Awaitable, Callable
from functools import partial

from starlette.responses import Response

from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.pages.handlers import (
    account,
    code,
    history,
    home,
    reviews,
    search,
    sessions,
    ssh_keys,
    usage,
)
from monotrunk.pages.handlers.visit import Visit
from monotrunk.pages.rendering.templates import StaticFile, static_files
from monotrunk.pages.site import Site
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import BadRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, Route

PageHandler = Callable[[Visit], Awaitable[Response]]

_ROUTES: list[tuple[str, str, PageHandler]] = [
    ("GET", "/-/login", account.show_login),
    ("POST", "/-/login", account.sign_in),
    ("POST", "/-/logout", account.sign_out),
    ("GET", "/-/tokens", account.show_tokens),
    ("POST", "/-/tokens", account.change_tokens),
    ("GET", "/-/tokens/{id}/keys", ssh_keys.show_keys),
    ("POST", "/-/tokens/{id}/keys", ssh_keys.change_keys),
    ("GET", "/-/reviews", reviews.show_reviews),
    ("POST", "/-/reviews", reviews.open_review),
    ("GET", "/-/reviews/{link}", reviews.show_review),
    ("POST", "/-/reviews/{link}", reviews.act_on_review),
    ("GET", "/-/search", search.show_search),
    ("GET", "/-/sessions", sessions.show_sessions),
    ("GET", "/-/sessions/{id}", sessions.show_session),
    ("GET", "/-/usage", usage.show_usage),
]

_VIEWS: dict[str, Callable[[Visit, str], Awaitable[Response]]] = {
    "": code.show_entry,
    "source": code.show_entry,
    "blame": code.show_blame,
    "raw": code.download_file,
    "archive": code.download_archive,
    "refs": code.show_refs,
    "history": history.show_log,
    "commit": history.show_commit,
    "compare": history.show_comparison,
}


def build_api(site: Site) -> Api:
    routes = [
        Route("getPageAsset", "GET", f"/-/static/{name}", partial(_static, file))
        for name, file in static_files().items()
    ]
    routes += (
        Route(f"{method.lower()}Page", method, template, partial(_answer, site, handler))
        for method, template, handler in _ROUTES
    )
    fallback = Route("getPage", "GET", "", partial(_answer, site, _show_path))
    return Api({}, other_routes=routes, fallback=fallback)


async def _answer(site: Site, handler: PageHandler, request: ApiRequest) -> Response:
    visit = Visit(site, request)
    request.render_error = partial(_error_page, visit)
    await visit.identify()
    if any("\0" in each for each in visit.query.values()):
        raise BadRequest("an address must not hold NUL")
    try:
        async with visit.held:
            return await handler(visit)
    except RepositoryRemoved:
        raise ApiError(404, "the ImportRepo was removed") from None


async def _show_path(visit: Visit) -> Response:
    path, view = visit.request.segment("path"), visit.query.get("view", "")
    if path.startswith("/-/"):
        raise ApiError(404, "there is no such page")
    if path == "/" and not view and not visit.query.keys() & {"rev", "page"}:
        return await home.show_home(visit)
    if view not in _VIEWS:
        raise BadRequest(f"view must be one of {', '.join(filter(None, _VIEWS))}")
    return await _VIEWS[view](visit, path)


def _error_page(visit: Visit, error: ApiError) -> Response:
    if error.status == 401:
        context = {"next": visit.address, "fault": None, "is_required": True}
        response = visit.render("login.html", 401, context)
        response.headers["www-authenticate"] = "Bearer"
        return response
    return visit.render("error.html", error.status, {"error": error})


async def _static(file: StaticFile, request: ApiRequest) -> Response:
    # During an upgrade, an older node may be asked for the newer file.
    is_current = request.query.get("v") == file.version
    caching = "public, max-age=31536000, immutable" if is_current else "no-cache"
    headers = {"cache-control": caching, "x-content-type-options": "nosniff"}
    return Response(file.content, 200, headers, file.media_type)
