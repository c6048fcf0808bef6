"""The checks that open a request, in the order that decides its status: 401, 400, 404, 409."""

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import parse_repo_id
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.errors import BadEncoding
from monotrunk.web.refusals import BadRequest, NotFound, StateConflict
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import parse_int


def admit_to_repo(tenant: Tenant, request: ApiRequest) -> tuple[Caller, str]:
    caller = require_capture_token(caller_of(request))
    repo_id = parse_repo_id(request.segment("repo"))
    if not caller.covers_repo(repo_id):
        raise NotFound
    return caller, repo_id


async def admit_reader(tenant: Tenant, request: ApiRequest) -> tuple[Caller, Row]:
    caller = require_capture_token(caller_of(request))
    session = await tenant.database.fetch_one(
        "capture/session_get", *tenant.scope, _capture_id(request)
    )
    if session is None or not caller.covers_repo(session["repo_id"]):
        raise NotFound
    if caller.readable_producer not in (None, session["producer_id"]):
        raise NotFound
    return caller, session


async def admit_writer(tenant: Tenant, request: ApiRequest) -> tuple[Caller, int]:
    caller, session = await admit_reader(tenant, request)
    if session["producer_id"] != caller.name:
        raise NotFound
    if session["tombstoned"]:
        raise StateConflict
    return caller, session["id"]


def text_segment(request: ApiRequest, name: str) -> str:
    text = request.segment(name)
    if "\0" in text:
        raise BadRequest(f"{name} must not hold NUL")
    return text


def _capture_id(request: ApiRequest) -> int:
    try:
        capture_id = parse_int(request.segment("capture_id"))
    except BadEncoding:
        capture_id = None
    if capture_id is None:
        raise BadRequest("invalid capture_id")
    return capture_id
