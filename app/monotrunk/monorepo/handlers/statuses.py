"""The routes by which CI reports."""

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.statuses import operations
from monotrunk.web.json_bodies import SMALL_BODY_BYTES, checked, parse_document, read_body
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk_models.statuses import CommitStatus, CommitStatusPage, StatusRequest


async def post_status(monorepo: Monorepo, request: ApiRequest) -> CommitStatus:
    caller = caller_of(request)
    monorepo.access.writer(caller)  # Before the body is judged.
    document = parse_document(await read_body(request, SMALL_BODY_BYTES, "status"))
    body = checked(request.operation, document, StatusRequest)
    return await operations.post_status(monorepo, caller, body)


async def list_statuses(monorepo: Monorepo, request: ApiRequest) -> CommitStatusPage:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    page = PageRequest.parse(request.query)
    return await operations.list_statuses(monorepo, caller, query["path"], query["commit"], page)
