"""A small client for the capture API, and the tokens that the tests share."""

import hashlib
import uuid
from urllib.parse import quote

PREFIX = "/api/v1/agent-capture"

TOKENS = {
    "agent": {},
    "other": {},
    "auditor": {"read_all": True},
    "team": {"paths": ["/team/app", " team\\tool_s/ "], "read_all": True},
}


def secret(name):
    return f"secret-of-{name}"


def capture_config(**settings):
    tokens = [{"name": name, "token": secret(name), **more} for name, more in TOKENS.items()]
    return {"agent_capture": {"ingest_tokens": tokens, **settings}}


def unique():
    return uuid.uuid4().hex


def digest_of(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def event(uid, payload="text", kind="message", **more):
    return {"event_uid": uid, "event_kind": kind, "payload": payload, **more}


def file_op(path="a.py", op="write", uid="0:0", **more):
    return {"source_event_uid": uid, "op": op, "path": path, **more}


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["message"]


def session_url(repo, name):
    return f"/repos/{quote(repo, safe='')}/sessions/{quote(name, safe='')}"


class Producer:
    """One token's view of a server."""

    def __init__(self, server, name="agent"):
        self.http = server.client(secret(name), PREFIX)

    def put(self, repo="/project", name=None, kind="external_capture", **times):
        return self.http.put(
            session_url(repo, name or unique()), json={"session_kind": kind, **times}
        )

    def new_session(self, *arguments, **options):
        return self.at(ok(self.put(*arguments, **options))["capture_id"])

    def at(self, capture_id):
        return Session(self.http, capture_id)

    def search(self, **filters):
        page = ok(self.http.get("/sessions", params=filters))
        return [item["capture_id"] for item in page["items"]]


class Session:
    def __init__(self, http, capture_id):
        self.http = http
        self.id = capture_id

    def get(self, path="", **query):
        return self.http.get(f"/sessions/{self.id}{path}", params=query)

    def post(self, path, json=None, **options):
        return self.http.post(f"/sessions/{self.id}{path}", json=json, **options)

    def items(self, path, **query):
        return ok(self.get(path, **query))["items"]

    def state(self):
        session = ok(self.get())
        return session["completeness"], session["partial_reason"]

    def events(self, *events, batch_id=None, **more):
        return self.post(
            "/events:batch", {"batch_id": batch_id or unique(), "events": events} | more
        )

    def file_ops(self, *ops, batch_id=None, **more):
        return self.post("/file-ops:batch", {"batch_id": batch_id or unique(), "ops": ops} | more)

    def checkpoint(self, checkpoint_id=None, **fields):
        return self.post("/checkpoints", {"checkpoint_id": checkpoint_id or unique()} | fields)

    def stage(self, content):
        return ok(self.post("/blobs/staging", content=content))["lease_id"]

    def finalize(self, lease_id, **options):
        return self.post(f"/blobs/{lease_id}/finalize", options or None)

    def upload(self, content, **options):
        return ok(self.finalize(self.stage(content), **options))["digest"]


def lease_row(server, lease_id):
    [row] = server.sql(
        "SELECT lease_state, upload_intent, cleanup_intent FROM agent_capture_blob"
        " WHERE lease_id = $1",
        lease_id,
    )
    return tuple(row)


def make_overdue(server, capture_id):
    server.sql(
        "UPDATE agent_capture_blob SET lease_expires_at = now() WHERE capture_id = $1", capture_id
    )
