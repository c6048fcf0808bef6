"""Signing in and out, and issuing and revoking tokens."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from starlette.responses import Response

from monotrunk.auth import sign_ins, tokens
from monotrunk.auth.errors import DeadToken
from monotrunk.pages.handlers.visit import COOKIE, Visit
from monotrunk.web.errors import ApiError
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.scalars import format_time, parse_int
from monotrunk_models.auth import IssuedToken

_TOKENS_PER_PAGE = 100
# From the home page, so that it names no other host and does not climb out of a sub-path.
_OWN_ADDRESS = re.compile(r"(?!/|([^?]*/)?(\.|%2e){2}([/?#]|$))[!-\[\]-~]*", re.IGNORECASE)


async def show_login(visit: Visit) -> Response:
    following = visit.query.get("next", "")
    return await visit.show("login.html", next=following, fault=None, is_required=False)


async def sign_in(visit: Visit) -> Response:
    site, form = visit.site, await visit.form()
    following = form.get("next", "")
    try:
        token = form.get("token", "").strip().removeprefix("\ufeff")
        secret = await sign_ins.sign_in(site.keyring, site.database, token)
    except DeadToken as refusal:
        context = {"next": following, "fault": refusal.message, "is_required": False}
        return await visit.show("login.html", 403, **context)
    if visit.secret:
        await sign_ins.sign_out(site.database, visit.secret)
    is_own = _OWN_ADDRESS.fullmatch(following)
    return _with_cookie(
        visit, visit.go_to(visit.links.root + (following if is_own else "")), secret
    )


async def sign_out(visit: Visit) -> Response:
    if visit.secret:
        await visit.form()
        await sign_ins.sign_out(visit.site.database, visit.secret)
        return _with_cookie(visit, visit.go_to(visit.links.root), "")
    return visit.go_to(visit.links.root)


async def show_tokens(
    visit: Visit,
    issued: IssuedToken | None = None,
    fault: ApiError | None = None,
    form: Mapping[str, str] | None = None,
) -> Response:
    database, page = visit.site.database, PageRequest(_TOKENS_PER_PAGE, visit.number("cursor"))
    return await visit.show(
        "tokens.html",
        fault.status if fault else 200,
        me=await tokens.rights_of(database, visit.caller),
        tokens=await tokens.list_tokens(database, visit.caller, None, page),
        issued=issued,
        fault=fault,
        form=form,
    )


async def change_tokens(visit: Visit) -> Response:
    site, caller = visit.site, tokens.require_token(visit.caller)
    form = await visit.form()
    try:
        if "revoke" not in form:
            fields = await _request_in(visit, form)
            issued = await tokens.issue(site.monorepo.config, site.database, caller, fields)
            return await show_tokens(visit, issued)
        await tokens.revoke(site.database, caller, parse_int(form["revoke"]) or 0)
    except ApiError as refusal:
        return await show_tokens(visit, fault=refusal, form=None if "revoke" in form else form)
    site.keyring.forget_issued()
    is_own = parse_int(form["revoke"]) == caller.token_id
    return visit.go_to(visit.links.page("login" if is_own else "tokens"))


async def _request_in(visit: Visit, form: Mapping[str, str]) -> dict[str, object]:
    fields: dict[str, object] = {
        "owner": form.get("owner", "").strip() or visit.caller.name,
        "label": form.get("label", "").strip(),
        "sessions": form.get("sessions", "own"),
        "admin": "admin" in form,
    }
    for name in ("read", "write"):
        lines = (each.strip() for each in form.get(name, "").split("\n"))
        if scopes := [each.rstrip("/") or "/" for each in lines if each]:
            fields[name] = scopes
    if "hours" in form:
        if not 0 < (hours := parse_int(form["hours"]) or 0) < 10**6:
            raise BadRequest("hours must be a positive number")
        fields["expires_at"] = format_time(datetime.now(UTC) + timedelta(hours=hours))
    elif not visit.caller.is_admin:
        own = await tokens.rights_of(visit.site.database, visit.caller)
        fields["expires_at"] = own["expires_at"]
    return fields


def _with_cookie(visit: Visit, response: Response, secret: str) -> Response:
    """Lax, so that a link from elsewhere opens signed in. No GET changes anything."""
    origin = visit.request.headers.get("origin", "")
    response.set_cookie(
        COOKIE,
        secret,
        max_age=int(sign_ins.LIFETIME.total_seconds()) if secret else 0,
        path=visit.request.proxy_prefix or "/",
        secure=origin.startswith("https:") or visit.request.server_url.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response
