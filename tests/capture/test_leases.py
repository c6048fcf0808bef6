"""Staging and finalizing: who may use a lease, and when."""

import uuid

import pytest

from tests.capture.support import (
    Producer,
    capture_config,
    digest_of,
    make_overdue,
    ok,
    refusal,
    unique,
)

TOO_LARGE = (413, "blob exceeds max_blob_bytes")


def test_each_staging_opens_a_lease(session):
    first, second = session.stage(b""), session.stage(b"")
    assert first != second
    assert (str(uuid.UUID(first)), uuid.UUID(first).version) == (first, 4)


def test_the_quota_is_counted_while_streaming(session):
    assert refusal(session.post("/blobs/staging", content=b"x" * 1001)) == TOO_LARGE
    assert refusal(session.post("/blobs/staging", content=iter([b"x" * 1000, b"x"]))) == TOO_LARGE
    assert session.upload(iter([b"x" * 500] * 2)) == digest_of(b"x" * 1000)


@pytest.mark.parametrize(
    "body", [b"", b" \n", b"{}", b'{"object_key":"mine","size":7,"digest":null}']
)
def test_the_server_names_the_blob(session, body):
    content = unique().encode()
    digest = digest_of(content)
    assert ok(session.post(f"/blobs/{session.stage(content)}/finalize", content=body)) == {
        "digest": digest,
        "object_key": f"default/default/raw/sha256/{digest.removeprefix('sha256:')}",
    }


def test_an_unknown_lease_is_404(session):
    for lease_id in [uuid.uuid4(), "nonsense", session.stage(b"").upper()]:
        assert session.finalize(lease_id, extra=1).status_code == 404
    assert session.finalize("%00").status_code == 400
    assert session.get("/blobs/%00").status_code == 400


def test_another_sessions_lease_conflicts_only_while_it_is_live(server, agent, session):
    other = agent.new_session()
    committed, overdue = other.stage(b"one"), other.stage(b"two")
    assert session.finalize(committed, extra=1).status_code == 409
    ok(other.finalize(committed))
    make_overdue(server, other.id)
    assert session.finalize(committed).status_code == 404
    assert session.finalize(overdue).status_code == 404


def test_an_overdue_lease_conflicts_unless_it_was_committed(server, session):
    committed, overdue = session.stage(b"one"), session.stage(b"two")
    first = ok(session.finalize(committed))
    make_overdue(server, session.id)
    assert session.finalize(overdue, extra=1).status_code == 409
    assert ok(session.finalize(committed)) == first


def test_a_refused_body_leaves_the_lease_usable(session):
    lease_id = session.stage(b"content")
    for digest in ["", digest_of(b"other"), digest_of(b"content").upper()]:
        assert refusal(session.finalize(lease_id, digest=digest)) == (400, "digest mismatch")
    assert session.finalize(lease_id, size="7").status_code == 400
    ok(session.finalize(lease_id, digest=digest_of(b"content")))


def test_a_committed_lease_answers_only_the_same_request(session):
    lease_id = session.stage(b"content")
    first = ok(session.finalize(lease_id, generation=0))
    same = {"generation": 0, "stream_kind": "jsonl", "digest": first["digest"]}
    assert ok(session.finalize(lease_id, **same)) == first
    assert session.finalize(lease_id, extra=1).status_code == 400
    for change in [{"digest": ""}, {"generation": None}, {"generation": 1}, {"stream_kind": "x"}]:
        assert session.finalize(lease_id, **same | change).status_code == 409


def test_finalize_applies_a_quota_lowered_since_staging(lab, server, session):
    committed, staged = session.stage(b"four"), session.stage(b"five!")
    ok(session.finalize(committed))
    with lab.server(capture_config(max_blob_bytes=3), beside=server) as stricter:
        there = Producer(stricter).at(session.id)
        assert refusal(there.finalize(staged, digest="wrong")) == TOO_LARGE
        ok(there.finalize(committed))
