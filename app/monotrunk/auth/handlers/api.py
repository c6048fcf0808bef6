"""The token routes' handlers, by operationId."""

from functools import partial

from starlette.responses import Response

from monotrunk.auth import tokens
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.auth.keyring import Keyring
from monotrunk.config import Config
from monotrunk.storage.database import Database
from monotrunk.web.json_bodies import parse_document, read_body
from monotrunk.web.json_errors import json_error
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api
from monotrunk.web.scalars import parse_int

_BODY_BYTES = 256 * 1024


def build_api(config: Config, database: Database, keyring: Keyring) -> Api:
    return Api(
        {
            "issueToken": partial(_issue, config, database),
            "listTokens": partial(_list, database),
            "revokeToken": partial(_revoke, database, keyring),
            "revokeOwner": partial(_revoke_owner, database, keyring),
            "getMe": partial(_get_me, database),
        },
        json_error,
    )


async def _issue(config: Config, database: Database, request: ApiRequest) -> Response:
    caller = tokens.require_manager(caller_of(request))
    fields = parse_document(await read_body(request, _BODY_BYTES, "token"))
    issued = await tokens.issue(config, database, caller, fields)
    return json_response(issued, 201, {"cache-control": "no-store"})


async def _list(database: Database, request: ApiRequest) -> Response:
    caller = tokens.require_token(caller_of(request))
    query = request.operation.parse_query(request.query)
    page = PageRequest.parse(request.query)
    return json_response(await tokens.list_tokens(database, caller, query.get("owner"), page))


async def _revoke(database: Database, keyring: Keyring, request: ApiRequest) -> Response:
    caller = tokens.require_manager(caller_of(request))
    token_id = parse_int(request.segment("id"))
    if token_id is None or token_id < 1:
        raise BadRequest("invalid id")
    await tokens.revoke(database, caller, token_id)
    keyring.forget_issued()
    return Response(status_code=204)


async def _revoke_owner(database: Database, keyring: Keyring, request: ApiRequest) -> Response:
    caller = tokens.require_admin(caller_of(request))
    owner = request.operation.parse_query(request.query)["owner"]
    await tokens.revoke_owner(database, caller, owner)
    keyring.forget_issued()
    return Response(status_code=204)


async def _get_me(database: Database, request: ApiRequest) -> Response:
    return json_response(await tokens.rights_of(database, caller_of(request)))
