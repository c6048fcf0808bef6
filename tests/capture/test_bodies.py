"""The rules for JSON bodies, and the stored form of fingerprints."""

import hashlib
import json

import pytest

from monotrunk.capture.stored_json import canonical
from tests.capture.support import event, ok, refusal, session_url, unique


def batch_of(payload):
    return (
        b'{"batch_id":"b","events":[{"event_uid":"0:0","event_kind":"x","payload":%b}]}' % payload
    )


def nested(levels):
    """A payload that takes a batch to this depth."""
    return b"[" * (levels - 3) + b"]" * (levels - 3)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        batch_of(b"NaN"),
        batch_of(b"-Infinity"),
        batch_of(b"1e999"),
        batch_of(rb'{"t":"\ud83d"}'),
        batch_of(b"1") + b"x",
        batch_of(nested(129)),
        batch_of(nested(5000)),
    ],
    ids=lambda body: repr(body[70:90] or body),
)
def test_a_body_that_is_not_a_sound_json_object_is_400(session, body):
    for path in ["/events:batch", "/file-ops:batch", "/checkpoints"]:
        assert session.post(path, content=body).status_code == 400
    assert session.state() == ("empty", None)


def test_bad_utf8_is_named(session):
    response = session.post("/events:batch", content=batch_of(b'"\xff"'))
    assert refusal(response) == (400, "invalid utf-8 body")


@pytest.mark.parametrize(
    "payload",
    [
        b"null",
        rb'{"t":"a\u0000b","k\u0000":1}',
        b"[9223372036854775807,-9223372036854775808,0.1,1.7976931348623157e308,5e-324]",
        rb'"\ud83d\ude00 \u2028 \\u0000"',
        nested(128),
    ],
    ids=lambda payload: repr(payload[:20]),
)
def test_a_payload_is_read_back_as_it_was_sent(session, payload):
    headers = {"content-type": "text/plain"}
    ok(session.post("/events:batch", content=batch_of(payload), headers=headers))
    assert session.items("/events")[0]["payload"] == json.loads(payload)


@pytest.mark.parametrize("text", ["a\0", "é" * 128 + "x"], ids=["nul", "257 bytes"])
def test_an_id_holds_no_nul_and_at_most_256_bytes(session, text):
    responses = [
        session.events(batch_id=text),
        session.events(event(text)),
        session.events(event("0:0", native_id=text)),
        session.file_ops(batch_id=text),
        session.checkpoint(text, redacted_digest="x"),
        session.finalize(session.stage(b""), generation=0, stream_kind=text),
    ]
    assert [response.status_code for response in responses] == [400] * 6
    ok(session.events(event("0:0", native_id="é" * 128), batch_id="é" * 128))


@pytest.mark.parametrize(
    ("route", "body", "cap", "name"),
    [
        ("put", b'{"session_kind":"internal_code"}', 65536, "session put"),
        ("finalize", b"", 65536, "finalize"),
        ("/events:batch", b'{"batch_id":"b","events":[]}', 8 * 1024 * 1024, "events batch"),
        ("/file-ops:batch", b'{"batch_id":"b","ops":[]}', 1024 * 1024, "file-ops batch"),
        ("/checkpoints", b'{"checkpoint_id":"c","redacted_digest":"x"}', 65536, "checkpoint"),
    ],
)
def test_a_body_may_be_exactly_its_cap(session, route, body, cap, name):
    def send(content):
        if route == "put":
            return session.http.put(session_url("project", unique()), content=content)
        path = f"/blobs/{session.stage(b'')}/finalize" if route == "finalize" else route
        return session.post(path, content=content)

    too_large = (413, f"{name} body too large")
    assert refusal(send(body.ljust(cap + 1))) == too_large
    assert refusal(send(iter([body.ljust(cap), b" "]))) == too_large
    ok(send(body.ljust(cap)))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ({"b": 1, "a": {"é": None, "z": True}}, '{"a":{"z":true,"é":null},"b":1}'),
        ({"\U0001f600": 0, "\uffff": 0}, '{"\uffff":0,"\U0001f600":0}'),
        ('\0\x1f\n"\\/\x7f\u2028', '"\\u0000\\u001f\\n\\"\\\\/\x7f\u2028"'),
        ([2**64 - 1, -(2**63)], "[18446744073709551615,-9223372036854775808]"),
        ([1.0, -0.0, 0.1, 1e15, 1e16], "[1.0,-0.0,0.1,1000000000000000.0,1e+16]"),
        ([1e-5, 1e-6, 5e-324, 1.5e300], "[0.00001,1e-6,5e-324,1.5e+300]"),
    ],
)
def test_canonical_json_never_changes(value, text):
    """If this fails after an upgrade, retries of stored requests would turn into conflicts."""
    assert canonical(value) == text.encode()


def test_stored_fingerprints_never_change(server, agent):
    repo = unique()
    session = agent.new_session(repo, "s", started_at="2026-01-02T04:04:05+01:00")
    ok(session.events(event("0:0", {"b": 1, "a": 2}, "odd"), batch_id="e"))
    ok(session.file_ops(batch_id="f"))
    ok(session.checkpoint("c", redacted_digest="x"))
    digest = session.upload(b"", generation=3)

    def sha256(*parts):
        return hashlib.sha256(b"".join(parts)).digest()

    identity = f'"default","default","/{repo}","agent","s","external_capture"'
    receipts = server.sql(
        "SELECT operation, fingerprint FROM agent_capture_ingest_receipt WHERE capture_id = $1",
        session.id,
    )
    assert dict(receipts) == {
        "session.put": sha256(f'[{identity},"2026-01-02T03:04:05Z",null]'.encode()),
        "event.batch": sha256(b'["e",null]["0:0","odd",null,null]', sha256(b'{"a":2,"b":1}')),
        "file_op.batch": sha256(b'{"batch_id":"f","ops":[]}'),
        "checkpoint": sha256(b'{"checkpoint_id":"c","redacted_digest":"x"}'),
        "blob.finalize": sha256(f'["{digest}","jsonl",3]'.encode()),
    }
