"""Blobs in the object store, on disk and in S3, with the store failing at each step."""

import random

import pytest

from tests.capture.stores import raw_key, staged_key
from tests.capture.support import (
    Producer,
    capture_config,
    digest_of,
    lease_row,
    make_overdue,
    ok,
    unique,
)
from tests.support import wait_until


@pytest.fixture(scope="module")
def server(lab, on_each_store):
    """The store's server, with a second node whose short lease lifetime makes it sweep often."""
    server, _ = on_each_store
    with lab.server(capture_config(lease_ttl_seconds=1), beside=server):
        yield server


@pytest.fixture
def objects(on_each_store):
    return on_each_store[1]


@pytest.fixture
def session(server):
    return Producer(server).new_session()


@pytest.fixture
def content():
    return unique().encode()


def wait_for_state(server, lease_id, state):
    wait_until(lambda: lease_row(server, lease_id) == (state, None, None))


@pytest.mark.parametrize("size", [0, 16 * 1024 * 1024])
def test_a_blob_comes_back_byte_for_byte(objects, session, size):
    content = random.Random(size).randbytes(size)
    lease_id = session.stage(content)
    assert objects.has(staged_key(lease_id))
    digest = ok(session.finalize(lease_id))["digest"]
    assert digest == digest_of(content)
    assert objects.has(raw_key(digest))
    assert not objects.has(staged_key(lease_id))
    ok(session.checkpoint("one", transcript_digest=digest))
    ok(session.checkpoint("two", transcript_digest=digest, appends_to="one"))
    assert session.get(f"/blobs/{digest}").content == content
    assert session.get("/transcript").content == content * 2


def test_a_body_past_the_quota_leaves_no_object(server, objects, session):
    chunks = iter([bytes(1024 * 1024)] * 16 + [b"x"])
    assert session.post("/blobs/staging", content=chunks).status_code == 413
    [(lease_id,)] = server.sql(
        "SELECT lease_id FROM agent_capture_blob WHERE capture_id = $1", session.id
    )
    assert not objects.has(staged_key(lease_id))


def test_equal_content_is_stored_once(server, session, content):
    other = Producer(server, "other").new_session()
    digest = session.upload(content)
    assert other.upload(content) == digest
    assert other.get(f"/blobs/{digest}").content == content
    first, second = server.sql(
        "SELECT id, digest, duplicate_of FROM agent_capture_blob WHERE staged_digest = $1"
        " ORDER BY id",
        digest,
    )
    assert (first["digest"], second["digest"], second["duplicate_of"]) == (
        digest,
        None,
        first["id"],
    )


def test_a_failed_staging_keeps_its_intent_until_the_sweep(server, objects, session, content):
    with objects.failing("put"):
        response = session.post("/blobs/staging", content=content)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "unavailable")
    [(lease_id,)] = server.sql(
        "SELECT lease_id FROM agent_capture_blob WHERE capture_id = $1", session.id
    )
    assert lease_row(server, lease_id) == ("staging", "stage", None)
    assert session.finalize(lease_id).status_code == 409

    assert session.upload(content) == digest_of(content)
    make_overdue(server, session.id)
    wait_for_state(server, lease_id, "expired")


def test_a_failed_copy_keeps_its_intent_and_a_retry_finishes(server, objects, session, content):
    lease_id = session.stage(content)
    with objects.failing("copy"):
        assert session.finalize(lease_id).status_code == 503
    assert lease_row(server, lease_id) == ("finalizing", "put_committed", None)
    assert session.checkpoint(transcript_digest=digest_of(content)).status_code == 400

    digest = ok(session.finalize(lease_id))["digest"]
    assert lease_row(server, lease_id) == ("committed", None, None)
    assert session.get(f"/blobs/{digest}").content == content
    generation = "SELECT lease_generation FROM agent_capture_blob WHERE lease_id = $1"
    assert server.sql(generation, lease_id)[0][0] == 2


def test_a_copy_whose_commit_failed_is_swept_away(server, objects, session, content):
    lease_id, key = session.stage(content), raw_key(digest_of(content))
    alter = "ALTER TABLE agent_capture_ingest_receipt"
    server.sql(f"{alter} ADD CONSTRAINT broken CHECK (capture_id <> {session.id}) NOT VALID")
    try:
        assert session.finalize(lease_id).status_code == 500
    finally:
        server.sql(f"{alter} DROP CONSTRAINT broken")
    assert objects.has(key)

    make_overdue(server, session.id)
    wait_for_state(server, lease_id, "expired")
    wait_until(lambda: not objects.has(key))
    assert not objects.has(staged_key(lease_id))
    assert session.finalize(lease_id).status_code == 409


def test_the_sweep_spares_content_that_another_lease_committed(server, objects, session, content):
    abandoned = session.stage(content)
    with objects.failing("copy"):
        assert session.finalize(abandoned).status_code == 503
    digest = session.upload(content)
    make_overdue(server, session.id)
    outcome = "SELECT outcome FROM agent_capture_deletion_ledger WHERE digest = $1"
    wait_until(lambda: [row[0] for row in server.sql(outcome, digest)] == ["kept"])
    assert session.get(f"/blobs/{digest}").content == content


def test_a_failed_cleanup_is_still_a_success_and_is_swept(server, objects, session, content):
    session.upload(content)  # So that the staged copy, which the fault makes unreadable, is spare.
    lease_id = session.stage(content)
    with objects.failing("delete", staged_key(lease_id)):
        ok(session.finalize(lease_id))
        assert lease_row(server, lease_id) == ("committed", None, "delete_staging")
    wait_for_state(server, lease_id, "committed")
    assert not objects.has(staged_key(lease_id))
