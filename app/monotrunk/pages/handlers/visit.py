"""One request for a page: who is asking, what they sent, and the answer's frame."""

import asyncio
import hmac
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar, TypeVarTuple
from urllib.parse import parse_qsl

from starlette.responses import HTMLResponse, RedirectResponse, Response

from monotrunk.auth import sign_ins
from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.errors import Unavailable
from monotrunk.monorepo import paths
from monotrunk.monorepo.history.revisions import locate
from monotrunk.pages.links import Links, query_string
from monotrunk.pages.rendering import templates
from monotrunk.pages.site import Site
from monotrunk.provenance.service import Provenance
from monotrunk.web.bundle import Json
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import BadRequest, Forbidden
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import parse_int

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

COOKIE = "monotrunk_sign_in"

_TURN_SECONDS = 30
_FORM_BYTES = 512 * 1024
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "private, no-store",
}


class Portion(NamedTuple, Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    skipped: int
    total: int
    page: int
    pages: int


class Visit:
    def __init__(self, site: Site, request: ApiRequest) -> None:
        self.site = site
        self.request = request
        self.query = request.query
        self.caller = ANONYMOUS
        self.reader: Caller | None = None  # The caller as admitted to code, if it is.
        self.secret = ""  # Of a live sign-in.
        self.held = AsyncExitStack()  # Until the page is made, which is before it is sent.
        self.raw_path: str = request.scope["raw_path"].decode("latin-1")
        # Relative addresses work under any sub-path, whether or not the proxy names it.
        climb = "../" * (self.raw_path.count("/") - 1) or "./"
        self.links = Links(f"{prefix}/" if (prefix := request.proxy_prefix) else climb, ANONYMOUS)

    async def identify(self) -> None:
        site, request = self.site, self.request
        self.caller = caller_of(request)
        if not self.caller.has_token and (secret := request.cookies.get(COOKIE)):
            self.caller = await sign_ins.signed_in_as(site.keyring, site.database, secret)
            if self.caller.has_token:
                self.secret, request.principal, request.owner = (
                    secret,
                    self.caller,
                    self.caller.name,
                )
        try:
            self.reader = site.monorepo.access.reader(self.caller)
        except ApiError:
            return
        self.links = Links(self.links.root, self.reader)

    @property
    def provenance(self) -> Provenance | None:
        """If this server has sessions, and this visitor may read some."""
        return self.site.provenance if self.caller.uses_sessions else None

    @cached_property
    def may_write(self) -> bool:
        """Anywhere at all, so that forms are offered. Each operation decides for itself."""
        try:
            return bool(self.site.monorepo.access.writer(self.caller).paths)
        except ApiError:
            return False

    def require_capture(self) -> Provenance:
        if self.site.provenance is None:
            raise ApiError(
                404, "this server keeps no sessions; agent_capture.enabled turns them on"
            )
        return self.site.provenance

    @property
    def proof(self) -> str:
        return sign_ins.form_proof(self.secret) if self.secret else ""

    @property
    def address(self) -> str:
        """This page's, from the home page. A form's answer has none to come back to."""
        is_read = self.request.method != "POST"
        return self.raw_path.lstrip("/") + query_string(self.query) if is_read else ""

    def same_page(self, **changes: object) -> str:
        return self.links.root + self.raw_path.lstrip("/") + query_string(self.query | changes)

    def number(self, name: str) -> int | None:
        if not (text := self.query.get(name)):
            return None
        if (number := parse_int(text)) is None or not 0 < number < 2**62:
            raise BadRequest(f"{name} must be a positive number")
        return number

    def checked(self, operation_id: str, **query: str | None) -> Json:
        """The values as that operation of the API would take them, with its defaults."""
        given = {name: value for name, value in query.items() if value}
        return self.site.operations[operation_id].parse_query(given)

    def portion(self, items: Sequence[T], size: int) -> Portion[T]:
        pages = max(math.ceil(len(items) / size), 1)
        page = min(self.number("page") or 1, pages)
        skipped = (page - 1) * size
        return Portion(items[skipped : skipped + size], skipped, len(items), page, pages)

    async def take_turn_for_large_file(self) -> None:
        try:
            async with asyncio.timeout(_TURN_SECONDS):
                await self.held.enter_async_context(self.site.large_files)
        except TimeoutError:
            raise Unavailable("too many pages of large files are waiting") from None

    def crosses_mount(self, scope: str, path: str) -> bool:
        """Whether a path may lie in an ImportRepo, which knows none of `scope`'s revisions."""
        imports = self.site.monorepo.layout.import_dir
        return paths.is_below(path, imports) and not paths.is_below(scope, imports)

    async def finds(self, path: str, rev: str = "") -> bool:
        """Before linking to what may have gone, or be out of this visitor's reach."""
        try:
            return bool(await (await locate(self.site.monorepo, self.caller, path, rev)).find())
        except ApiError:
            return False

    async def form(self) -> Mapping[str, str]:
        """Refuses one that another site made the browser send."""
        if self._is_from_elsewhere():
            raise Forbidden("this form was sent from another site")
        text = (await self.request.read(_FORM_BYTES)).decode(errors="replace")
        try:
            fields = dict(parse_qsl(text, max_num_fields=32))
        except ValueError:
            raise BadRequest("the form has too many fields") from None
        if self.secret and not hmac.compare_digest(
            fields.get("proof", "").encode(), self.proof.encode()
        ):
            raise Forbidden("this form is out of date; load its page again, and send it once more")
        if any("\0" in each for each in fields.values()):
            raise BadRequest("a field must not hold NUL")
        return {name: value.replace("\r\n", "\n") for name, value in fields.items()}

    async def show(self, template: str, status: int = 200, /, **context: object) -> Response:
        return await self.aside(self.render, template, status, context)

    def aside(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> Awaitable[T]:
        """For what would keep the event loop too long. It starts at once."""
        return asyncio.get_running_loop().run_in_executor(self.site.renderers, work, *arguments)

    def render(self, template: str, status: int, context: Mapping[str, object]) -> Response:
        page = templates.render(template, {**context, "visit": self, "links": self.links})
        return HTMLResponse(page, status, _HEADERS)

    def go_to(self, address: str) -> Response:
        return RedirectResponse(address, 303, _HEADERS)

    def _is_from_elsewhere(self) -> bool:
        """Signing in has no proof to show, and over plain HTTP a browser names only the origin."""
        headers = self.request.headers
        if site := headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        if self.secret or "origin" not in headers:
            return False
        hosts = headers.get("host"), headers.get("x-forwarded-host")
        return headers["origin"].partition("://")[2] not in hosts
