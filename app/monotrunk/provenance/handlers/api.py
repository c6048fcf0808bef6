"""The provenance routes' handlers, by operationId."""

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.capture.handlers.admission import capture_id_of
from monotrunk.capture.index.selection import SessionSelection
from monotrunk.provenance.reading.agent_trace import agent_trace
from monotrunk.provenance.reading.blame import blame_with_sources
from monotrunk.provenance.reading.commit import commit_provenance
from monotrunk.provenance.reading.landed import list_landed_work
from monotrunk.provenance.reading.status import index_status
from monotrunk.provenance.reading.usage import sum_usage
from monotrunk.provenance.service import Provenance
from monotrunk.web.bundle import Json
from monotrunk.web.json_errors import json_error
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, as_json
from monotrunk_models.provenance import (
    AgentTrace,
    CommitProvenance,
    IndexStatus,
    LandedWorkPage,
    SourcedBlame,
    UsageReport,
)


def build_api(provenance: Provenance) -> Api:
    handlers = {
        "getBlameWithSources": as_json(_get_blame, provenance),
        "getCommitProvenance": as_json(_get_commit, provenance),
        "getAgentTrace": as_json(_get_trace, provenance),
        "listLandedWork": as_json(_list_landed_work, provenance),
        "getIndexStatus": as_json(_get_status, provenance),
        "getUsage": as_json(_get_usage, provenance),
    }
    return Api(handlers, json_error)


async def _get_blame(provenance: Provenance, request: ApiRequest) -> SourcedBlame:
    caller, query = _admit(provenance, request)
    return await blame_with_sources(provenance, caller, **query)


async def _get_commit(provenance: Provenance, request: ApiRequest) -> CommitProvenance:
    caller, query = _admit(provenance, request)
    return await commit_provenance(provenance, caller, **query)


async def _get_trace(provenance: Provenance, request: ApiRequest) -> AgentTrace:
    caller, query = _admit(provenance, request)
    return await agent_trace(provenance, caller, request.server_url, **query)


async def _list_landed_work(provenance: Provenance, request: ApiRequest) -> LandedWorkPage:
    caller, query = _admit(provenance, request)
    page = PageRequest(query["limit"], int(query.get("cursor", 0)))
    return await list_landed_work(provenance, caller, capture_id_of(request), page)


async def _get_status(provenance: Provenance, request: ApiRequest) -> IndexStatus:
    return await index_status(provenance, caller_of(request))


async def _get_usage(provenance: Provenance, request: ApiRequest) -> UsageReport:
    caller, query = _admit(provenance, request)
    selection, skipped = SessionSelection.from_query(query), int(query.get("cursor", 0))
    return await sum_usage(provenance, caller, query["by"], selection, skipped, query["limit"])


def _admit(provenance: Provenance, request: ApiRequest) -> tuple[Caller, Json]:
    provenance.admit(caller := caller_of(request))
    return caller, request.operation.parse_query(request.query)
