"""The checks that open a request, in the order that decides its status: 401, 400, 404, 409.

The operations authorize for themselves. These only refuse sooner: before a body is read, and
before a fault in the rest of the request is reported.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import parse_repo_id
from monotrunk.capture.sessions.permissions import readable_session, require_repo, require_writable
from monotrunk.capture.tenant import Tenant
from monotrunk.web.errors import ApiError, BadEncoding
from monotrunk.web.refusals import BadRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import parse_int


def admit(request: ApiRequest) -> Caller:
    return require_capture_token(caller_of(request))


def admit_to_repo(request: ApiRequest) -> tuple[Caller, str]:
    caller = admit(request)
    repo_id = parse_repo_id(request.segment("repo"))
    require_repo(caller, repo_id)
    return caller, repo_id


@asynccontextmanager
async def admit_reader(tenant: Tenant, request: ApiRequest) -> AsyncIterator[tuple[Caller, int]]:
    """Parse the rest of the request inside: a session out of reach outranks a fault there."""
    caller, capture_id = admit(request), capture_id_of(request)
    try:
        yield caller, capture_id
    except ApiError:
        await readable_session(tenant, caller, capture_id)
        raise


async def admit_writer(tenant: Tenant, request: ApiRequest) -> tuple[Caller, int]:
    caller, capture_id = admit(request), capture_id_of(request)
    await require_writable(tenant, caller, capture_id)
    return caller, capture_id


def text_segment(request: ApiRequest, name: str) -> str:
    text = request.segment(name)
    if "\0" in text:
        raise BadRequest(f"{name} must not hold NUL")
    return text


def capture_id_of(request: ApiRequest) -> int:
    try:
        capture_id = parse_int(request.segment("capture_id"))
    except BadEncoding:
        capture_id = None
    if capture_id is None:
        raise BadRequest("invalid capture_id")
    return capture_id
