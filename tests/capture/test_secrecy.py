"""No token and no captured text reaches a log or an error."""

import socket
from contextlib import closing

from tests.capture.stores import LocalObjects
from tests.capture.support import PREFIX, Session, event, file_op, ok

MARKER = "xyzzy-marker"


def test_no_error_or_log_line_quotes_a_token_a_prompt_or_a_payload(lab):
    objects, token = LocalObjects(lab.new_directory()), f"token-{MARKER}"
    config = {
        "log": {"level": "debug"},
        "server": {"body_timeout_seconds": 1},
        "object_storage": objects.settings,
        "agent_capture": {
            "max_event_bytes": 200,
            "ingest_tokens": [{"name": "agent", "token": token}],
        },
    }
    with lab.server(config) as server:
        http = server.client(token, PREFIX)
        created = http.put("/repos/r/sessions/s", json={"session_kind": "external_capture"})
        session = Session(http, ok(created)["capture_id"])
        prompt = event("0:0", {"prompt": MARKER})
        ok(session.events(prompt))
        responses = [
            server.client(f"wrong-{MARKER}", PREFIX).get("/discovery"),
            Session(http, 999).events(prompt),
            session.get("/transcript"),
            session.events(event("0:0", MARKER)),
            session.events(event("0:1", MARKER * 50)),
            session.events(event(MARKER)),
            session.events(event("0:1", lifecycle_seq=MARKER)),
            session.events(MARKER),
            session.events(completeness=MARKER),
            session.file_ops(file_op(f"/{MARKER}")),
            session.checkpoint(transcript_digest=MARKER, metadata=MARKER),
            session.finalize(session.stage(MARKER.encode()), digest=MARKER),
            session.post("/events:batch", content=f'{{"prompt": "{MARKER}'),
            session.post("/events:batch", content=MARKER.encode() + b"\xff"),
        ]
        with objects.failing("put"):
            responses.append(session.post("/blobs/staging", content=MARKER))
        # PostgreSQL's error for this quotes the whole row.
        server.sql("ALTER TABLE agent_capture_event ADD CHECK (byte_offset = 0)")
        responses.append(session.events(event("0:1", MARKER)))
        stalled = _stall(server, token, f"{PREFIX}/sessions/{session.id}/events:batch")

    assert {response.json()["error"]["code"] for response in responses} == {
        "unauthorized",
        "not_found",
        "missing_raw",
        "conflict",
        "payload_too_large",
        "bad_request",
        "unavailable",
        "internal_error",
    }
    assert stalled.startswith("HTTP/1.1 408")
    assert "request_timeout" in stalled
    assert "CheckViolationError" in server.log
    for text in [server.log, server.output, stalled, *(response.text for response in responses)]:
        assert MARKER not in text


def _stall(server, token, path):
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\nContent-Length: 99"
    with closing(socket.create_connection(("127.0.0.1", server.port), 60)) as connection:
        connection.sendall(f"{head}\r\n\r\n{MARKER}".encode())
        with connection.makefile() as answer:
            return answer.read()
