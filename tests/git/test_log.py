"""The pack log, its compaction and the disk cache, through a running server."""

import math
import os
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monotrunk.git.compaction import next_run
from monotrunk.git.pack_log import Span
from tests.support.forms import PUSH_TOKEN
from tests.support.waiting import wait_until

NEVER = {"git": {"compact_after_entries": 100_000}}


def create(client, name, content="x"):
    body = {"path": "/project", "name": name, "is_directory": False, "content": content}
    response = client.post("/api/v1/create-entry", json=body)
    assert response.status_code == 200
    return response.json()["data"]


def cached_packs(server):
    return list((server.data_dir / "cache/git/0/pack").glob("*.pack"))


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(100, 10**6), min_size=1, max_size=200))
def test_compaction_keeps_the_log_logarithmic(sizes):
    log = []
    for seq, size in enumerate(sizes):
        log.append(Span(seq, seq + 1, b"", size, None))
        while run := next_run(log):
            start = log.index(run[0])
            merged = Span(run[0].lo, run[-1].hi, b"", sum(each.size for each in run), "key")
            log[start : start + len(run)] = [merged]
    assert [each.lo for each in log] + [len(sizes)] == [0] + [each.hi for each in log]
    assert len(log) <= math.log2(sum(sizes) / 100) + 1


def test_compaction_happens_by_itself_and_drops_nothing(make_server, git):
    server = make_server({"git": {"compact_after_entries": 8}})
    client = server.client(PUSH_TOKEN)
    clone = git.clone(server.git_url("/project"), "clone")
    clone.commit({"large": os.urandom(400_000)})
    clone("push")
    blobs = {create(client, f"f{n}", f"text {n}")["new_oid"]: f"text {n}" for n in range(40)}

    wait_until(lambda: not server.sql("SELECT 1 FROM git_log_entry WHERE pack IS NOT NULL"))
    stored = server.data_dir / "objects"
    assert server.sql("SELECT 1 FROM storage_garbage WHERE due_at > now() + interval '23 hours'")

    def only_the_log_is_stored():
        server.sql("UPDATE storage_garbage SET due_at = now() WHERE is_retired")
        keys = {row[0] for row in server.sql("SELECT object_key FROM git_log_entry")}
        files = {str(file.relative_to(stored)) for file in stored.rglob("*.pack")}
        return files == keys and len(cached_packs(server)) == len(keys)

    wait_until(only_the_log_is_stored)
    server.stop()
    shutil.rmtree(server.data_dir / "cache")
    server.start()
    clone("pull", "--ff-only")
    git.clone(server.git_url("/"), "root")("fsck", "--strict")
    client = server.client()
    assert {oid: client.get(f"/api/v1/file/blob/{oid}").text for oid in blobs} == blobs


def test_a_cache_that_is_read_after_every_write_keeps_few_packs(make_server):
    server = make_server(NEVER)
    client = server.client(PUSH_TOKEN)
    for number in range(60):
        oid = create(client, f"f{number}", str(number))["new_oid"]
        assert client.get(f"/api/v1/file/blob/{oid}").text == str(number)
    assert len(cached_packs(server)) <= 7


@pytest.mark.parametrize("writes_since", [0, 3])
def test_a_running_node_notices_a_database_that_lost_writes(make_server, git, writes_since):
    """As after a failover to a replica that was behind."""
    node = make_server(NEVER)
    other = make_server(beside=node)
    client = node.client(PUSH_TOKEN)
    node.sql("CREATE TABLE old_head AS SELECT * FROM git_repository")
    node.sql("CREATE TABLE old_refs AS SELECT * FROM git_ref")
    lost = create(client, "lost", "only on the old primary")
    assert client.get(f"/api/v1/file/blob/{lost['new_oid']}").status_code == 200
    node.sql(
        "WITH entries AS (DELETE FROM git_log_entry WHERE hi > (SELECT head_seq FROM old_head)),"
        " refs AS (UPDATE git_ref r SET oid = o.oid FROM old_refs o WHERE r.scope = o.scope)"
        " UPDATE git_repository r SET head_seq = o.head_seq, head_stamp = o.head_stamp"
        " FROM old_head o"
    )
    for number in range(writes_since):
        create(other.client(PUSH_TOKEN), f"new{number}")

    tag = client.post("/api/v1/tags", json={"name": "v1", "target": lost["commit_id"]})
    assert tag.status_code == 404
    assert client.get(f"/api/v1/file/blob/{lost['new_oid']}").status_code == 404
    create(client, "lost", "again")
    clone = git.clone(node.git_url("/project"), "clone")
    clone("fsck", "--strict")
    assert len(clone("ls-files").split()) == 2 + writes_since


def test_clones_are_whole_with_bitmaps_that_the_log_has_left_behind(make_server, git):
    server = make_server(NEVER)
    client = server.client(PUSH_TOKEN)
    for number in range(3):
        create(client, f"old{number}", str(number))
    server.admin("compact")
    bitmaps = server.data_dir / "cache/git/0/bitmaps/pack"
    wait_until(lambda: list(bitmaps.glob("*.bitmap")))
    create(client, "new")
    variants = [[], ["--depth=2"], ["--filter=blob:none"], ["--config=protocol.version=0"]]
    for number, options in enumerate(variants):
        clone = git.clone(server.git_url("/project"), f"clone{number}", *options)
        clone("fsck", "--strict")
        assert clone("ls-files").split() == [".gitkeep", "new", "old0", "old1", "old2"]
        assert (clone.path / "old2").read_text() == "2"
