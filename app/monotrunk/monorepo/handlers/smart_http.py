"""Git's three HTTP endpoints, for any directory and any ImportRepo."""

from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.handlers.git_bodies import inflated
from monotrunk.monorepo.handlers.push_progress import answer_push
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport import advertising, fetching, receiving
from monotrunk.monorepo.transport.wire import ProtocolVersion, protocol_version, repository_path
from monotrunk.web.budget import Spool
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk.web.router import plain_error

_PUSH_TYPE = "application/x-git-receive-pack-request"
_FETCH_RESULT_TYPE = "application/x-git-upload-pack-result"
_NO_CACHE = {"cache-control": "no-cache, max-age=0, must-revalidate"}


def render_error(error: ApiError) -> Response:
    """Git shows a plain-text body to its user, and sends credentials only when challenged."""
    response = plain_error(error)
    if error.status == 401:
        response.headers["www-authenticate"] = 'Basic realm="monotrunk"'
    return response


async def advertise(monorepo: Monorepo, request: ApiRequest) -> Response:
    address, service = request.segment("path"), request.query.get("service", "")
    body = await advertising.advertise(
        monorepo, caller_of(request), address, service, _version(request)
    )
    return Response(body, 200, _NO_CACHE, f"application/x-{service}-advertisement")


async def upload_pack(monorepo: Monorepo, request: ApiRequest) -> Response:
    address, sent = request.segment("path"), inflated(request, fetching.MAX_REQUEST_BYTES)
    spool = request.resources.enter_context(Spool(request.share))
    answer = await request.resources.enter_async_context(
        fetching.fetch(monorepo, caller_of(request), address, _version(request), sent, spool)
    )
    if isinstance(answer, bytes):
        return Response(answer, 200, _NO_CACHE, _FETCH_RESULT_TYPE)
    return Stream(answer, _FETCH_RESULT_TYPE, _NO_CACHE)


async def receive_pack(monorepo: Monorepo, request: ApiRequest) -> Response:
    address, caller = request.segment("path"), caller_of(request)
    # A web page can make a browser post only a few types, so this keeps it from pushing.
    if request.headers.get("content-type") != _PUSH_TYPE:
        receiving.admit_pusher(monorepo, caller, repository_path(address))  # Its refusals go first.
        raise ApiError(415, f"a push must be sent as {_PUSH_TYPE}")
    sent = inflated(request, monorepo.config.git.max_push_bytes)
    push, settle = await receiving.receive(monorepo, caller, address, sent, request.server_url)
    return await answer_push(request, push, settle())


def _version(request: ApiRequest) -> ProtocolVersion:
    return protocol_version(request.headers.get("git-protocol", ""))
