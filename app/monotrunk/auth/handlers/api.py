"""The token routes' handlers, by operationId."""

from functools import partial

from starlette.responses import Response

from monotrunk.auth import ssh_keys, tokens
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.auth.keyring import Keyring
from monotrunk.config import Config
from monotrunk.storage.database import Database
from monotrunk.web.json_bodies import SMALL_BODY_BYTES, checked, parse_document, read_body
from monotrunk.web.json_errors import json_error
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import BadRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api
from monotrunk.web.scalars import parse_int
from monotrunk_models.auth import SshKeyRequest

_BODY_BYTES = 256 * 1024


def build_api(config: Config, database: Database, keyring: Keyring) -> Api:
    return Api(
        {
            "issueToken": partial(_issue, config, database),
            "listTokens": partial(_list, database),
            "revokeToken": partial(_revoke, database, keyring),
            "revokeOwner": partial(_revoke_owner, database, keyring),
            "getMe": partial(_get_me, database),
            "addSshKey": partial(_add_key, database),
            "listSshKeys": partial(_list_keys, database),
            "removeSshKey": partial(_remove_key, database),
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
    await tokens.revoke(database, caller, _id(request, "id"))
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


async def _add_key(database: Database, request: ApiRequest) -> Response:
    caller, token_id = tokens.require_manager(caller_of(request)), _id(request, "id")
    fields = parse_document(await read_body(request, SMALL_BODY_BYTES, "key"))
    line = checked(request.operation, fields, SshKeyRequest)["key"]
    return json_response(await ssh_keys.add_key(database, caller, token_id, line), 201)


async def _list_keys(database: Database, request: ApiRequest) -> Response:
    caller, token_id = tokens.require_token(caller_of(request)), _id(request, "id")
    request.operation.parse_query(request.query)
    page = PageRequest.parse(request.query)
    return json_response(await ssh_keys.list_keys(database, caller, token_id, page))


async def _remove_key(database: Database, request: ApiRequest) -> Response:
    caller = tokens.require_manager(caller_of(request))
    await ssh_keys.remove_key(database, caller, _id(request, "id"), _id(request, "key_id"))
    return Response(status_code=204)


def _id(request: ApiRequest, name: str) -> int:
    number = parse_int(request.segment(name))
    if number is None or number < 1:
        raise BadRequest(f"invalid {name}")
    return number
