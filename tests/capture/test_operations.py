"""The operations, called without a request: each one authorizes and audits for itself."""

from dataclasses import replace

import pytest

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.capture.blobs.downloads import open_blob, open_transcript
from monotrunk.capture.blobs.finalizing import finalize_blob
from monotrunk.capture.blobs.staging import stage_blob
from monotrunk.capture.errors import Unauthorized
from monotrunk.capture.events.batch import prepare_batch
from monotrunk.capture.events.file_ops import add_file_ops, list_file_ops
from monotrunk.capture.events.ingest import add_events
from monotrunk.capture.events.reading import list_events
from monotrunk.capture.sessions.checkpoints import add_checkpoint, list_checkpoints
from monotrunk.capture.sessions.overviews import list_sessions
from monotrunk.capture.sessions.records import get_session, put_session
from monotrunk.capture.sessions.search import SessionFilter, search_sessions
from monotrunk.capture.tenant import Tenant
from monotrunk.config import load_config
from monotrunk.storage.resources import open_resources
from monotrunk.web.paging import PageRequest
from monotrunk.web.refusals import NotFound

pytestmark = pytest.mark.anyio

REPO, PAGE = "/direct/app", PageRequest()
OWNER = Caller("owner", uses_sessions=True, prefixes=("/direct/",))
COLLEAGUE = replace(OWNER, name="colleague")
AUDITOR = replace(COLLEAGUE, read_all=True)
OUTSIDER = replace(OWNER, prefixes=("/elsewhere/",), read_all=True)
EVENT = {"event_uid": "0:0", "event_kind": "message", "payload": {}}


@pytest.fixture
async def tenant(server):
    config = load_config(server.directory / "config.toml", server.data_dir)
    async with open_resources(config) as resources:
        yield Tenant(config, resources.database, resources.objects)


async def raw():
    yield b"raw"


async def read(opening):
    async with opening as content:
        return content.size, b"".join([chunk async for chunk in content.chunks])


async def test_a_session_is_open_only_to_those_who_may_touch_it(server, tenant):
    put = {"session_kind": "external_capture"}
    capture_id = (await put_session(tenant, OWNER, REPO, "direct", put))["capture_id"]
    lease_id = (await stage_blob(tenant, OWNER, capture_id, raw()))["lease_id"]
    digest = (await finalize_blob(tenant, OWNER, capture_id, lease_id))["digest"]
    batch = prepare_batch({"batch_id": "b", "events": [dict(EVENT)]}, tenant.settings)
    ops = {"batch_id": "b", "ops": [{"source_event_uid": "0:0", "op": "read", "path": "a"}]}
    writes = [
        lambda *who: stage_blob(*who, raw()),
        lambda *who: finalize_blob(*who, lease_id),
        lambda *who: add_events(*who, batch),
        lambda *who: add_file_ops(*who, ops),
        lambda *who: add_checkpoint(*who, {"checkpoint_id": "c", "transcript_digest": digest}),
    ]
    reads = [
        get_session,
        lambda *who: list_events(*who, PAGE),
        lambda *who: list_file_ops(*who, PAGE),
        lambda *who: list_checkpoints(*who, PAGE),
        lambda *who: read(open_blob(*who, digest)),
        lambda *who: read(open_transcript(*who)),
    ]
    for operations, allowed, refused in [
        (writes, OWNER, [COLLEAGUE, OUTSIDER, AUDITOR]),
        (reads, AUDITOR, [COLLEAGUE, OUTSIDER]),
    ]:
        for operation in operations:
            with pytest.raises(Unauthorized):
                await operation(tenant, ANONYMOUS, capture_id)
            for caller in refused:
                with pytest.raises(NotFound):
                    await operation(tenant, caller, capture_id)
            await operation(tenant, allowed, capture_id)

    with pytest.raises(NotFound):
        await put_session(tenant, OUTSIDER, REPO, "direct", put)
    with pytest.raises(NotFound):
        await list_sessions(tenant, OUTSIDER, REPO, PAGE)
    for caller, count in [(OWNER, 1), (COLLEAGUE, 0), (OUTSIDER, 0)]:
        found = await search_sessions(tenant, caller, SessionFilter(REPO), PAGE)
        assert len(found["items"]) == count

    assert await read(open_transcript(tenant, OWNER, capture_id, size_only=True)) == (3, b"")
    audited = server.sql(
        "SELECT * FROM agent_capture_access_audit WHERE capture_id = $1 ORDER BY id", capture_id
    )
    assert [(row["actor"], row["action"]) for row in audited] == [
        ("colleague", "events.read"),
        ("colleague", "blob.read"),
        ("colleague", "transcript.read"),
    ]
