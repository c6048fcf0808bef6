"""The routes of sessions and their checkpoints."""

from monotrunk.capture.handlers.admission import (
    admit,
    admit_reader,
    admit_to_repo,
    admit_writer,
    capture_id_of,
)
from monotrunk.capture.sessions import checkpoints, families, overviews, records, search, tombstones
from monotrunk.capture.sessions.writes import replay_or_refuse
from monotrunk.capture.tenant import Tenant
from monotrunk.web.errors import SchemaViolation
from monotrunk.web.json_bodies import (
    SMALL_BODY_BYTES,
    checked,
    parse_document,
    read_body,
)
from monotrunk.web.paging import PageRequest
from monotrunk.web.request import ApiRequest
from monotrunk.web.scalars import parse_time
from monotrunk_models.capture import (
    CheckpointAccepted,
    CheckpointInput,
    CheckpointPage,
    Session,
    SessionCreated,
    SessionErased,
    SessionPage,
    SessionPut,
    SessionSummaryPage,
    SubAgentPage,
)


async def put_session(tenant: Tenant, request: ApiRequest) -> SessionCreated:
    caller, repo_id = admit_to_repo(request)
    client_session_id = request.segment("client_session_id")
    await records.require_usable_identity(tenant, caller, repo_id, client_session_id)
    document = parse_document(await read_body(request, SMALL_BODY_BYTES, "session put"))
    body = checked(request.operation, document, SessionPut)
    return await records.put_session(tenant, caller, repo_id, client_session_id, body)


async def get_session(tenant: Tenant, request: ApiRequest) -> Session:
    return await records.get_session(tenant, admit(request), capture_id_of(request))


async def list_sessions(tenant: Tenant, request: ApiRequest) -> SessionPage:
    caller, repo_id = admit_to_repo(request)
    return await overviews.list_sessions(tenant, caller, repo_id, PageRequest.parse(request.query))


async def search_sessions(tenant: Tenant, request: ApiRequest) -> SessionSummaryPage:
    caller = admit(request)
    page = PageRequest.parse(request.query)
    query = request.operation.parse_query(request.query)
    wanted = search.SessionFilter(
        path=query.get("path", ""),
        producer=query.get("producer"),
        since=parse_time("since", query.get("since")),
        file=query.get("file"),
        op=query.get("op"),
        writers=query["writers"],
        active_since=parse_time("active_since", query.get("active_since")),
        name=query.get("session"),
    )
    return await search.search_sessions(tenant, caller, wanted, page)


async def list_sub_agents(tenant: Tenant, request: ApiRequest) -> SubAgentPage:
    caller = admit(request)
    page = PageRequest.parse(request.query)
    parents = request.operation.parse_query(request.query)["parents"]
    return await families.list_sub_agents(tenant, caller, [*map(int, parents.split(","))], page)


async def erase_session(tenant: Tenant, request: ApiRequest) -> SessionErased:
    return await tombstones.erase_for(tenant, admit(request), capture_id_of(request))


async def add_checkpoint(tenant: Tenant, request: ApiRequest) -> CheckpointAccepted:
    caller, capture_id = await admit_writer(tenant, request)
    document = parse_document(await read_body(request, SMALL_BODY_BYTES, "checkpoint"))
    try:
        checkpoint = checked(request.operation, document, CheckpointInput)
    except SchemaViolation as fault:
        receipt = checkpoints.checkpoint_receipt(document)
        answer: CheckpointAccepted = await replay_or_refuse(
            tenant, caller, capture_id, *receipt, fault
        )
        return answer
    return await checkpoints.add_checkpoint(tenant, caller, capture_id, checkpoint)


async def list_checkpoints(tenant: Tenant, request: ApiRequest) -> CheckpointPage:
    async with admit_reader(tenant, request) as (caller, capture_id):
        page = PageRequest.parse(request.query)
    return await checkpoints.list_checkpoints(tenant, caller, capture_id, page)
