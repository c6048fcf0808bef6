"""A repeat is acknowledged no sooner than a first request would be.

PostgreSQL shows a commit whose wait for the standby was cancelled, though a failover would lose it.
"""

import base64
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from random import Random

import pytest

from tests.support import INGEST_TOKEN, PUSH_TOKEN, open_lab, wait_until
from tests.support.postgres import commits_waiting_for_standby, configure, run_sql

A_WRITE = "SELECT pg_logical_emit_message(TRUE, 'probe', '')"


@pytest.fixture(scope="module")
def apart():
    """The setting holds for a whole cluster."""
    with open_lab(shortcuts=True) as lab, lab.server() as server:
        session(server).raise_for_status()
        yield lab.postgres, server


def commit_of(size):
    content = base64.b64encode(Random(0).randbytes(size)).decode()
    change = {"op": "write", "path": f"/project/a/{size}", "content_base64": content}
    body = {"message": "Add a file", "idempotency_key": str(size), "changes": [change]}
    return lambda server: server.client(PUSH_TOKEN).post("/api/v1/commit", json=body)


def session(server):
    address = "/api/v1/agent-capture/repos/%2Fproject/sessions/one"
    return server.client(INGEST_TOKEN).put(address, json={"session_kind": "external_capture"})


def event_batch(server):
    api = server.client(INGEST_TOKEN, "/api/v1/agent-capture")
    [(capture_id,)] = server.sql("SELECT id FROM agent_capture_session")
    event = {"event_uid": "0:0", "event_kind": "message", "payload": {}}
    body = {"batch_id": "only", "events": [event]}
    return api.post(f"/sessions/{capture_id}/events:batch", json=body)


@pytest.mark.parametrize(
    "send",
    [commit_of(1), commit_of(2 << 20), session, event_batch],
    ids=["small", "large", "session", "events"],
)
def test_a_repeat_waits_for_the_standby(apart, send):
    cluster, server = apart
    write = partial(run_sql, cluster.url(), A_WRITE)
    first = send(server).raise_for_status()
    with ThreadPoolExecutor(64) as threads:
        try:
            configure(cluster, synchronous_standby_names="absent")
            # The setting takes hold a moment later.
            wait_until(lambda: threads.submit(write) and commits_waiting_for_standby(cluster))
            repeat = threads.submit(send, server)
            assert wait([repeat], 1).not_done
        finally:
            configure(cluster, synchronous_standby_names="")
        assert repeat.result().raise_for_status().json() == first.json()
