"""The capture API's handlers, by operationId."""

from functools import partial

from monotrunk.capture.handlers import blobs, events, sessions
from monotrunk.capture.handlers.admission import admit
from monotrunk.capture.service import CaptureService
from monotrunk.capture.tenant import Tenant
from monotrunk.web.json_errors import json_error
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, Handler, as_json
from monotrunk_models.capture import CaptureDiscovery, CaptureLimits


def build_api(service: CaptureService) -> Api:
    tenant = service.tenant

    handlers: dict[str, Handler] = {
        "getCaptureDiscovery": as_json(_get_discovery, tenant),
        "getCaptureLimits": as_json(_get_limits, tenant),
        "putSession": as_json(sessions.put_session, tenant),
        "getSession": as_json(sessions.get_session, tenant),
        "listSessions": as_json(sessions.list_sessions, tenant),
        "searchSessions": as_json(sessions.search_sessions, tenant),
        "listSubAgents": as_json(sessions.list_sub_agents, tenant),
        "eraseSession": as_json(sessions.erase_session, tenant),
        "stageBlob": as_json(blobs.stage_blob, tenant),
        "finalizeBlob": as_json(blobs.finalize_blob, tenant),
        "getSessionBlob": partial(blobs.get_blob, tenant),
        "addEvents": as_json(events.add_events, tenant),
        "listEvents": as_json(events.list_events, tenant),
        "listTurns": as_json(events.list_turns, tenant),
        "addFileOps": as_json(events.add_file_ops, tenant),
        "addFileOpBatches": as_json(events.add_file_op_batches, tenant),
        "listFileOps": as_json(events.list_file_ops, tenant),
        "addCheckpoint": as_json(sessions.add_checkpoint, tenant),
        "listCheckpoints": as_json(sessions.list_checkpoints, tenant),
        "getTranscript": partial(blobs.get_transcript, tenant),
    }
    return Api(handlers, json_error)


async def _get_discovery(tenant: Tenant, request: ApiRequest) -> CaptureDiscovery:
    admit(request)
    return {"raw_accepted": True}


async def _get_limits(tenant: Tenant, request: ApiRequest) -> CaptureLimits:
    admit(request)
    settings = tenant.settings
    limits: CaptureLimits = {
        "max_blob_bytes": settings.max_blob_bytes,
        "max_events_per_batch": settings.max_events_per_batch,
        "max_event_bytes": settings.max_event_bytes,
        "max_batch_bytes": settings.max_batch_bytes,
        "max_file_blobs_per_session": settings.max_file_blobs_per_session,
    }
    if settings.redact:
        limits["redact"] = True
    if settings.redact_patterns:
        limits["redact_patterns"] = [
            {"name": rule.name, "pattern": rule.pattern} for rule in settings.redact_patterns
        ]
    return limits
