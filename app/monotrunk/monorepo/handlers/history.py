"""The routes that read history."""

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.history import blame, changes, log
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.request import ApiRequest
from monotrunk_models.history import Blame, CommitDetail, CommitPage, Comparison


async def get_log(monorepo: Monorepo, request: ApiRequest) -> CommitPage:
    caller = monorepo.access.reader(caller_of(request))
    return await log.read_log(monorepo, caller, **request.operation.parse_query(request.query))


async def get_commit(monorepo: Monorepo, request: ApiRequest) -> CommitDetail:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    return await changes.read_commit(monorepo, caller, **query)


async def compare(monorepo: Monorepo, request: ApiRequest) -> Comparison:
    caller = monorepo.access.reader(caller_of(request))
    return await changes.compare(monorepo, caller, **request.operation.parse_query(request.query))


async def get_blame(monorepo: Monorepo, request: ApiRequest) -> Blame:
    caller = monorepo.access.reader(caller_of(request))
    return await blame.read_blame(monorepo, caller, **request.operation.parse_query(request.query))
