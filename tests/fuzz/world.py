"""Stores what the contract's examples refer to, so that fuzzing starts from more than 404s."""

from tests.support import INGEST_TOKEN


def populate(server):
    if server.config.get("agent_capture", {}).get("enabled"):
        _capture_a_session(server.client(INGEST_TOKEN, "/api/v1/agent-capture"))


def _capture_a_session(client):
    def send(method, path, **options):
        return client.request(method, path, **options).raise_for_status().json()

    created = send("PUT", "/repos/project/sessions/one", json={"session_kind": "external_capture"})
    session = f"/sessions/{created['capture_id']}"
    lease = send("POST", f"{session}/blobs/staging", content=b"")["lease_id"]
    digest = send("POST", f"{session}/blobs/{lease}/finalize")["digest"]
    checkpoint = {"checkpoint_id": "turn-0", "transcript_digest": digest}
    send("POST", f"{session}/checkpoints", json=checkpoint)
