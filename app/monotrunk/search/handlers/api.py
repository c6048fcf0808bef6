"""The handler of the search through sessions."""

from monotrunk.capture.handlers.admission import admit
from monotrunk.capture.index.selection import SessionSelection
from monotrunk.capture.tenant import Tenant
from monotrunk.search.turns import search_turns
from monotrunk.web.json_errors import json_error
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, as_json
from monotrunk_models.turns import SessionHitPage


def build_api(tenant: Tenant) -> Api:
    return Api({"searchTurns": as_json(_search, tenant)}, json_error)


async def _search(tenant: Tenant, request: ApiRequest) -> SessionHitPage:
    caller, query = admit(request), request.operation.parse_query(request.query)
    page = PageRequest(query["limit"], int(query["cursor"]) if "cursor" in query else None)
    selection = SessionSelection.from_query(query)
    return await search_turns(tenant, caller, query["q"], selection, query.get("role"), page)
