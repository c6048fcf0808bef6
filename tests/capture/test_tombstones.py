"""`admin tombstone`, with and without `--erase`, and its races with uploads."""

from concurrent.futures import ThreadPoolExecutor

from tests.capture.stores import raw_key, staged_key
from tests.capture.support import (
    Producer,
    digest_of,
    event,
    file_op,
    lease_row,
    ok,
    refusal,
    unique,
)
from tests.support import wait_until

CONFLICT = (409, "conflict")


def tables_holding(server, marker):
    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    search = "SELECT 1 FROM {} AS t WHERE strpos(t::text, $1) > 0 LIMIT 1"
    return {name for (name,) in tables if server.sql(search.format(name), marker)}


def test_a_tombstone_refuses_every_write_and_no_read(server, agent):
    name = unique()
    session = agent.new_session(name=name)
    lease_id = session.stage(b"raw")
    ok(session.checkpoint("c", transcript_digest=ok(session.finalize(lease_id))["digest"]))
    ok(session.events(event("0:0"), batch_id="b"))

    def body_that_outlasts_the_tombstone():
        yield b'{"batch_id":"late",'
        assert "tombstoned" in server.admin("tombstone", session.id).stdout
        yield b'"events":[]}'

    for response in [
        session.post("/events:batch", content=body_that_outlasts_the_tombstone()),
        session.events(event("0:0"), batch_id="b"),
        session.post("/blobs/staging", content=b"x" * 2000),
        session.finalize(lease_id),
        session.post("/file-ops:batch", content=b"{"),
        session.checkpoint(redacted_digest="x"),
        agent.put(name=name),
        agent.put(name=name, kind="internal_code"),
        agent.put(name=name, kind="nonsense"),
    ]:
        assert refusal(response) == CONFLICT
    assert Producer(server, "other").at(session.id).events().status_code == 404
    ok(Producer(server, "other").put(name=name))
    assert session.get("/transcript").content == b"raw"
    assert len(session.items("/events")) == 1


def test_erasing_leaves_a_prompt_in_no_table_and_no_object(on_each_store):
    server, objects = on_each_store
    agent, marker, shared = Producer(server), unique(), unique().encode()
    session, neighbour = agent.new_session(), agent.new_session()
    ok(session.events(event("0:0", {"prompt": marker}, native_id=marker), batch_id=marker))
    digest = session.upload(marker.encode(), generation=0)
    session.upload(marker.encode())
    open_lease = session.stage(f"unfinished {marker}".encode())
    ok(session.file_ops(file_op(marker, digest=digest)))
    ok(session.checkpoint("a", transcript_digest=session.upload(shared), metadata=marker))
    ok(session.checkpoint(marker, transcript_digest=digest, appends_to="a"))
    ok(neighbour.checkpoint(transcript_digest=neighbour.upload(shared)))
    assert session.get("/transcript").content == shared + marker.encode()

    def objects_holding_it():
        return [key for key, content in objects.contents().items() if marker.encode() in content]

    wait_until(lambda: len(tables_holding(server, marker)) == 6)  # Two are the index's.
    assert len(objects_holding_it()) == 2
    server.admin("tombstone", session.id, "--erase")
    assert (tables_holding(server, marker), objects_holding_it()) == (set(), [])

    assert lease_row(server, open_lease) == ("aborted", None, None)
    assert session.get("/transcript").json()["error"]["code"] == "missing_raw"
    assert session.get(f"/blobs/{digest_of(shared)}").status_code == 404
    assert session.items("/events") == session.items("/checkpoints") == []
    audit = "SELECT action FROM agent_capture_access_audit WHERE capture_id = $1 ORDER BY id"
    assert server.sql(audit, session.id)[0][0] == "transcript.read"

    assert neighbour.get("/transcript").content == shared
    server.admin("tombstone", neighbour.id, "--erase")
    assert not objects.has(raw_key(digest_of(shared)))
    fresh = agent.new_session()
    assert fresh.get(f"/blobs/{fresh.upload(shared)}").content == shared


def test_an_interrupted_erase_is_finished_by_repeating_it(on_each_store):
    server, objects = on_each_store
    session = Producer(server).new_session()
    key = raw_key(session.upload(unique().encode()))
    with objects.failing("delete", key):
        failed = server.admin("tombstone", session.id, "--erase", check=False)
    assert (failed.returncode, "Traceback" in failed.stderr) == (1, False)
    server.admin("tombstone", session.id, "--erase")
    assert not objects.has(key)


def test_a_backup_defers_deletion_and_a_new_commit_cancels_it(on_disk):
    server, objects = on_disk
    agent, recommitted = Producer(server), unique().encode()
    session, successor = agent.new_session(), agent.new_session()
    doomed, spared = session.upload(unique().encode()), session.upload(recommitted)
    server.sql("INSERT INTO storage_backup_lease VALUES (gen_random_uuid(), 'infinity')")
    try:
        assert "still using: 2" in server.admin("tombstone", session.id, "--erase").stdout
        assert objects.has(raw_key(doomed))
        successor.upload(recommitted)
    finally:
        server.sql("DELETE FROM storage_backup_lease")
    server.admin("tombstone", session.id, "--erase")
    assert not objects.has(raw_key(doomed))
    assert successor.get(f"/blobs/{spared}").content == recommitted


def test_a_blob_that_is_being_committed_survives_another_sessions_erase(on_s3):
    server, objects = on_s3
    agent, content = Producer(server), unique().encode()
    erased, survivor = agent.new_session(), agent.new_session()
    digest = erased.upload(content)
    lease_id = survivor.stage(content)
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory'"
    with ThreadPoolExecutor() as threads:
        with objects.holding("delete") as deleting:
            erasing = threads.submit(server.admin, "tombstone", erased.id, "--erase")
            assert deleting.wait(60)
            finalizing = threads.submit(survivor.finalize, lease_id)
            claiming = f"SELECT 1 FROM agent_capture_session WHERE id = {survivor.id}"
            wait_until(lambda: not server.sql(f"{claiming} FOR UPDATE SKIP LOCKED"))
            wait_until(lambda: server.sql(waiting))
        erasing.result()
        ok(finalizing.result())
    assert survivor.get(f"/blobs/{digest}").content == content


def test_a_tombstone_during_the_copy_refuses_the_commit_and_erase_removes_the_copy(on_s3):
    server, objects = on_s3
    session, content = Producer(server).new_session(), unique().encode()
    lease_id = session.stage(content)
    with ThreadPoolExecutor() as threads:
        with objects.holding("copy") as copying:
            finalizing = threads.submit(session.finalize, lease_id)
            assert copying.wait(60)
            server.admin("tombstone", session.id)
        assert refusal(finalizing.result()) == CONFLICT
    assert objects.has(raw_key(digest_of(content)))
    server.admin("tombstone", session.id, "--erase")
    assert not objects.has(raw_key(digest_of(content)))


def test_an_upload_that_outlasts_the_erase_is_refused_and_deleted(on_each_store):
    server, objects = on_each_store
    session = Producer(server).new_session()
    leases = "SELECT lease_id FROM agent_capture_blob WHERE capture_id = $1"

    def slow_body():
        yield b"before"
        wait_until(lambda: server.sql(leases, session.id))
        server.admin("tombstone", session.id, "--erase")
        yield b"after"

    assert refusal(session.post("/blobs/staging", content=slow_body())) == CONFLICT
    [(lease_id,)] = server.sql(leases, session.id)
    assert not objects.has(staged_key(lease_id))
