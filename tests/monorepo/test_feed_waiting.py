"""Waiting for the feed, and following it from one node or installation to another."""

import asyncio
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from monotrunk.auth.caller import ANONYMOUS
from monotrunk.monorepo.feed import landings
from monotrunk.monorepo.feed.landings import JournalMark, Vicinity
from monotrunk.monorepo.feed.operations import follow_changes
from monotrunk.storage.chores import in_background
from monotrunk.web.errors import ApiError
from tests.monorepo.api import Api, ok
from tests.monorepo.commits import refused
from tests.monorepo.following import Follower
from tests.monorepo.test_operations import beside
from tests.support import wait_until
from tests.support.tokens import admin_token, issue_token

FOREVER = 300  # Longer than the client's own patience.


@pytest.fixture(scope="module")
def node(make_server):
    return Api(make_server())


@pytest.fixture
def threads():
    with ThreadPoolExecutor(4) as threads:
        yield threads


def begin_waiting(server, query, token=None):
    """A socket whose request the server has taken up, since it has answered a later one."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    head = f"GET /api/v1/changes?wait={FOREVER}&{query} HTTP/1.1\r\nHost: a\r\n{authorization}\r\n"
    connection.sendall(head.encode())
    Follower(Api(server, token), "/")
    return connection


def answered(server):
    counts = re.findall(
        r'monotrunk_requests_total\{operation="listChanges".*\} (\S+)',
        server.client().get("/metrics").text,
    )
    return sum(map(float, counts))


def test_followers_are_woken_by_another_node_for_their_own_paths(node, lab, threads, place):
    with lab.server(beside=node.server) as second:
        followers = [Follower(Api(second), f"{place}/{name}") for name in "aab"]
        waits = [threads.submit(each.changed, wait=FOREVER) for each in followers]
        ok(node.create(f"{place}/a", "x"))
        assert [each.result() for each in waits[:2]] == [[[f"{place}/a/x"]]] * 2
        ok(node.create(place, "near"))
        ok(node.create(f"{place}/b", "y"))
        assert waits[2].result() == [[f"{place}/b/y"]]

        followers[0].api = node
        ok(Api(second).create(f"{place}/a", "z"))
        assert followers[0].changed() == [[f"{place}/a/z"]]

        # A stop would otherwise wait for it, and then cut it off.
        with begin_waiting(second, "cursor=now") as connection:
            assert second.stop() == 0
            assert re.match(rb'HTTP/1.1 200 .*"items":\[\]', connection.makefile("rb").read(), re.S)


def test_a_wait_ends_with_a_cursor_past_what_happened_elsewhere(node, place):
    follower = Follower(node, place)
    ok(node.create("/doc", "elsewhere"))
    assert follower.read(wait=1) == []
    assert follower.cursor == Follower(node, "/").cursor


def test_a_client_that_leaves_is_not_waited_for(node):
    with begin_waiting(node.server, "cursor=now"):
        before = answered(node.server)
    wait_until(lambda: answered(node.server) > before)


def test_a_token_revoked_while_it_waits_hears_nothing(node, place):
    server, token = node.server, issue_token(node.server)
    query = f"path={place}&cursor={Follower(node, place).cursor}"
    with begin_waiting(server, query, token["token"]) as connection:
        server.client(admin_token(server)).delete(
            f"/api/v1/tokens/{token['id']}"
        ).raise_for_status()
        ok(node.create(place, "a"))
        assert connection.recv(12) == b"HTTP/1.1 401"


def test_a_cursor_that_a_restore_has_undone_is_refused(node, lab, place, tmp_path):
    kept = Follower(node, place)
    ok(node.create(place, "saved"))
    node.server.admin("backup", tmp_path / "backup")
    ok(node.create(place, "lost"))
    undone = Follower(node, place)

    with lab.server(start=False) as restored:
        restored.admin("restore", tmp_path / "backup")
        kept.api = undone.api = Api(restored.start())
        assert refused(undone.request(wait=FOREVER))[0] == 409
        ok(kept.api.create(place, "takes-its-id"))
        status, message = refused(undone.request())
        assert (status, "cursor=now" in message) == (409, True)
        assert kept.changed() == [[f"{place}/saved"], [f"{place}/takes-its-id"]]


@pytest.mark.anyio
async def test_one_query_serves_all_who_wait(node, place, tmp_path, monkeypatch):
    ok(node.create(place, "a"))
    async with beside(node, tmp_path) as monorepo:
        database, watcher, never = monorepo.database, monorepo.watcher, asyncio.Future()
        start, asked, fetch = await landings.last_mark(database), [], database.fetch
        places = [f"{place}/busy", *(f"{place}/quiet{number}" for number in range(50))]
        waits = [
            asyncio.create_task(watcher.wait(Vicinity([each]), start, never)) for each in places
        ]
        ok(node.provision(f"{place}/busy"))  # A write to their parent concerns them all.
        monkeypatch.setattr(database, "fetch", lambda *given: asked.append(given) or fetch(*given))
        async with in_background("feed", watcher.run):
            assert set(await asyncio.gather(*waits)) == {start}
            assert len(asked) == 1

            start, until = await landings.last_mark(database), asyncio.Future()
            ok(node.create(f"{place}/busy", "c"))
            busy, quiet = (
                asyncio.create_task(watcher.wait(Vicinity([each]), start, until))
                for each in places[:2]
            )
            assert await busy == start
            until.set_result(None)
            assert await quiet == await landings.last_mark(database) != start


@pytest.mark.anyio
async def test_a_failover_during_a_wait_is_noticed(node, place, tmp_path):
    ok(node.create(place, "a"))
    async with beside(node, tmp_path) as monorepo:
        mark = await landings.last_mark(monorepo.database)
        ok(node.create("/doc", "after the failover"))
        lost = JournalMark(mark.id, mark.time.replace(year=2000))
        async with in_background("feed", monorepo.watcher.run):
            assert await monorepo.watcher.wait(Vicinity([place]), lost, asyncio.Future()) == lost
        with pytest.raises(ApiError, match="undone"):
            await follow_changes(monorepo, ANONYMOUS, place, lost.cursor, 1)


def test_a_long_journal_with_gaps_is_read_through(node, place):
    follower = Follower(node, place)
    ok(node.create(place, "first"))
    node.server.sql(
        "INSERT INTO monorepo_landing (kind, actor, repo_id, path, ref, new_oid, followers)"
        " SELECT 'api', 'a', 0, '/release', 'refs/tags/' || n, 'a', '{}'"
        " FROM generate_series(1, 21000) n"
    )
    node.server.sql("SELECT setval('monorepo_landing_id_seq', 100000)")
    ok(node.create(place, "last"))

    items = follower.read()
    assert [item["changed_paths"] for item in items] == [[f"{place}/first"], [f"{place}/last"]]
