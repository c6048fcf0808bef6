"""The SSH keys of one token."""

from starlette.responses import Response

from monotrunk.auth import ssh_keys, tokens
from monotrunk.pages.handlers.visit import Visit
from monotrunk.web.errors import ApiError, SchemaViolation
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.scalars import parse_int

_PER_PAGE = 200


async def show_keys(visit: Visit, fault: ApiError | None = None) -> Response:
    token_id, page = _token_id(visit), PageRequest(_PER_PAGE, visit.number("cursor"))
    keys = await ssh_keys.list_keys(visit.site.database, visit.caller, token_id, page)
    status = fault.status if fault else 200
    return await visit.show("ssh_keys.html", status, token_id=token_id, keys=keys, fault=fault)


async def change_keys(visit: Visit) -> Response:
    database, caller = visit.site.database, tokens.require_token(visit.caller)
    token_id, form = _token_id(visit), await visit.form()
    try:
        if "remove" in form:
            await ssh_keys.remove_key(database, caller, token_id, parse_int(form["remove"]) or 0)
        else:
            await ssh_keys.add_key(database, caller, token_id, _key_in(visit, form.get("key", "")))
    except ApiError as refusal:
        # What was sent is not shown again, since it may be a private key.
        return await show_keys(visit, refusal)
    return visit.go_to(visit.same_page())


def _token_id(visit: Visit) -> int:
    return parse_int(visit.request.segment("id")) or 0


def _key_in(visit: Visit, text: str) -> str:
    line = text.removeprefix("\ufeff").strip()
    try:
        visit.site.operations["addSshKey"].check_body({"key": line})
    except SchemaViolation:
        raise BadRequest("that is no public key; paste the one line of a .pub file") from None
    return line
