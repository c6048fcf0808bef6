"""Checkpoints, stream bindings, and the transcripts that they make."""

import pytest

from tests.capture.support import Producer, digest_of, event, ok, refusal, unique

MISSING_RAW = {"error": {"code": "missing_raw", "message": "committed raw transcript is missing"}}


def transcript(session, **query):
    response = session.get("/transcript", **query)
    if response.status_code == 409:
        assert response.json() == MISSING_RAW
        return None
    assert response.status_code == 200
    assert int(response.headers["content-length"]) == len(response.content)
    return response.content


def test_the_transcript_is_that_of_the_latest_raw_checkpoint(session):
    first, second = session.upload(b"first"), session.upload(b"second")
    assert transcript(session) is None
    ok(session.checkpoint("z", transcript_digest=f" {first}\n", redacted_digest=" "))
    ok(session.checkpoint("a", transcript_digest=second, metadata={"z": "\0", "a": [1.5]}))
    ok(session.checkpoint("r", transcript_digest="", redacted_digest=" anything "))
    assert transcript(session) == b"second"
    assert transcript(session, checkpoint_id="z") == b"first"
    assert transcript(session, checkpoint_id="r") is None
    assert session.get("/transcript", checkpoint_id="unknown").status_code == 404
    assert session.get("/transcript", checkpoint_id="\0").status_code == 400

    fields = ["checkpoint_id", "transcript_digest", "redacted_digest", "transcript_bytes"]
    items = session.items("/checkpoints")
    assert [[item[name] for name in fields] for item in items] == [
        ["z", first, None, 5],
        ["a", second, None, 6],
        ["r", None, "anything", None],
    ]
    assert list(items[1]["metadata"].items()) == [("z", "\0"), ("a", [1.5])]


def test_appending_makes_a_transcript_larger_than_any_blob(session):
    parts, previous = [b"a" * 1000, b"", b"b" * 1000, b"a" * 1000], None
    for name, part in enumerate(parts):
        ok(
            session.checkpoint(
                f"c{name}", transcript_digest=session.upload(part), appends_to=previous
            )
        )
        previous = f"c{name}"
    assert transcript(session) == b"".join(parts)
    ok(session.checkpoint("fork", transcript_digest=session.upload(b"!"), appends_to="c0"))
    assert transcript(session) == parts[0] + b"!"
    lengths = [
        (item["appends_to"], item["transcript_bytes"]) for item in session.items("/checkpoints")
    ]
    assert lengths == [(None, 1000), ("c0", 1000), ("c1", 2000), ("c2", 3000), ("c0", 1001)]


def test_a_checkpoint_is_refused_for_each_fault_in_turn(agent, session):
    raw, staged = session.upload(b"raw"), unique().encode()
    session.stage(staged)
    ok(session.checkpoint("redacted", redacted_digest="x"))
    internal = agent.new_session(kind="internal_code")
    for response, message in [
        (internal.post("/checkpoints", {"extra": 1}), "checkpoint_id required"),
        (internal.checkpoint(extra=1), "extra"),
        (internal.checkpoint(), "internal_code"),
        (session.checkpoint(transcript_digest=" ", appends_to="x"), "or redacted_digest required"),
        (session.checkpoint(transcript_digest=raw.upper()), "transcript_digest"),
        (session.checkpoint(transcript_digest=digest_of(staged), appends_to="x"), "committed"),
        (session.checkpoint(redacted_digest="x", appends_to="redacted"), "needs transcript_digest"),
        (session.checkpoint(transcript_digest=raw, appends_to="redacted"), "appends_to"),
        (session.checkpoint("self", transcript_digest=raw, appends_to="self"), "appends_to"),
    ]:
        status, text = refusal(response)
        assert (status, message in text) == (400, True), text
    assert session.checkpoint("redacted", extra=1).status_code == 409
    assert session.checkpoint("redacted", redacted_digest="x", metadata=None).status_code == 409
    assert len(session.items("/checkpoints")) == 1


@pytest.fixture
def internal(agent):
    return agent.new_session(kind="internal_code")


def test_an_internal_transcript_is_bound_to_the_highest_generation(internal):
    internal.upload(b"unbound")
    assert transcript(internal) is None
    internal.upload(b"one", generation=1)
    internal.upload(b"lower", generation=0, stream_kind="other")
    assert transcript(internal) == b"one"
    internal.upload(b"tie", generation=1, stream_kind="other")
    assert transcript(internal) == b"tie"
    ok(internal.events(event("2:0")))
    assert transcript(internal) is None


def test_a_conflicting_binding_leaves_the_lease_usable(internal):
    internal.upload(b"one", generation=1)
    lease_id = internal.stage(b"different")
    assert internal.finalize(lease_id, generation=1).status_code == 409
    assert internal.finalize(lease_id, generation=0).status_code == 409
    assert internal.finalize(lease_id, generation=-1).status_code == 400
    ok(internal.finalize(lease_id, generation=2))
    internal.upload(b"one", generation=1)
    assert transcript(internal) == b"different"


def test_each_successful_read_of_content_is_audited(server, session):
    auditor = Producer(server, "auditor").at(session.id)
    digest = session.upload(b"raw")
    assert transcript(session) is None
    ok(session.checkpoint(transcript_digest=digest))
    for path in ["", "/checkpoints", "/file-ops", "/events", f"/blobs/{digest}", "/blobs/unknown"]:
        auditor.get(path)
    transcript(session)
    audit = server.sql(
        "SELECT actor, action FROM agent_capture_access_audit WHERE capture_id = $1 ORDER BY id",
        session.id,
    )
    assert list(map(tuple, audit)) == [
        ("auditor", "events.read"),
        ("auditor", "blob.read"),
        ("agent", "transcript.read"),
    ]
