"""The audit route's handler."""

from functools import partial

from starlette.responses import Response

from monotrunk.audit.trail import AuditFilter, TrailPlace, list_entries
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.auth.tokens import require_admin
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.json_errors import json_error
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api
from monotrunk.web.scalars import parse_time


def build_api(monorepo: Monorepo) -> Api:
    return Api({"listAudit": partial(_list, monorepo)}, json_error)


async def _list(monorepo: Monorepo, request: ApiRequest) -> Response:
    caller = require_admin(caller_of(request))
    query = request.operation.parse_query(request.query)
    wanted = AuditFilter(
        query.get("owner"),
        query.get("path", "/"),
        parse_time("since", query.get("since")),
        parse_time("until", query.get("until")),
    )
    after = TrailPlace.parse(query["cursor"]) if "cursor" in query else None
    page = await list_entries(monorepo, caller, wanted, query["limit"], after)
    return json_response(page)
