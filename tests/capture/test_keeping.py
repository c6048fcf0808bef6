"""Erasing over HTTP, sub-agents, last activity and retention."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.capture.support import PREFIX, Producer, capture_config, event, file_op, ok, unique
from tests.support import wait_until
from tests.support.tokens import admin_token, issue


def holding(server, token):
    producer = Producer(server)
    producer.http = server.client(token, PREFIX)
    return producer


def filled(producer, name=None, repo="/project", **metadata):
    session = producer.new_session(repo, name)
    ok(session.events(event("0:0")))
    ok(session.checkpoint(transcript_digest=session.upload(unique().encode()), metadata=metadata))
    return session


def child_of(producer, parent, name=None, **options):
    return filled(producer, name, parent=parent, relation="sub-agent", **options)


def kept(*sessions):
    return [bool(session.items("/events")) for session in sessions]


def sub_agents(producer, *parents):
    query = {"parents": ",".join(str(parent.id) for parent in parents)}
    items = ok(producer.http.get("/sub-agents", params=query))["items"]
    return [(item["parent_id"], item["session"]["capture_id"]) for item in items]


def age(server, days, *sessions):
    for table, key in (("session", "id"), ("ingest_receipt", "capture_id")):
        server.sql(
            f"UPDATE agent_capture_{table} SET created_at = now() - $2::interval"
            f" WHERE {key} = any($1)",
            [session.id for session in sessions],
            timedelta(days=days),
        )


@pytest.fixture
def owner(server):
    return holding(server, issue(server, owner=unique()))


def test_only_the_owner_and_an_admin_erase(server):
    token = issue(server, owner="agent", sessions="all")
    grant = {"owner": "agent", "sessions": "all"}
    delegated = server.client(token).post("/api/v1/tokens", json=grant).json()["token"]
    session, second = filled(Producer(server)), filled(Producer(server))
    for producer, status in [
        (Producer(server), 403),
        (Producer(server, "other"), 404),
        (holding(server, delegated), 403),
        (holding(server, issue(server, sessions="all")), 403),
        (holding(server, issue(server)), 404),
        (holding(server, issue(server, owner="agent", read=["/doc"])), 404),
        (holding(server, "wrong"), 401),
    ]:
        assert producer.at(session.id).post("/erase").status_code == status
    assert kept(session) == [True]

    for _ in range(2):
        answer = ok(holding(server, token).at(session.id).post("/erase"))
        assert answer == {"capture_ids": [session.id], "waiting_objects": 0}
    ok(holding(server, admin_token(server)).at(second.id).post("/erase"))
    assert kept(session, second) == [False, False]
    assert session.events(event("0:1")).status_code == 409
    erasers = (
        "SELECT actor FROM agent_capture_access_audit WHERE action = 'erase' AND capture_id=$1"
    )
    assert [row[0] for row in server.sql(erasers, session.id)] == ["agent"]


def test_erasing_takes_sub_agents_and_leaves_forks_and_copies(server, owner, agent):
    name = f"claude-code:{unique()}"
    parent = filled(owner, name)
    child = child_of(owner, name, "child")
    elsewhere = child_of(owner, name, repo="/doc")
    released = filled(owner, f"{name}:a1", parent=name)
    grandchild = child_of(owner, "child")
    others = [filled(owner, parent=name, relation=each) for each in ("fork", "continuation", None)]
    others += [filled(owner, name, "/copy"), child_of(owner, name, repo="/copy")]
    others += [child_of(agent, name), filled(owner, f"{name}0:a1")]
    direct = [child, elsewhere, released]
    assert sub_agents(owner, parent) == [(parent.id, each.id) for each in direct]
    assert sub_agents(agent, parent) == []

    family = [parent, *direct, grandchild]
    assert ok(parent.post("/erase"))["capture_ids"] == [each.id for each in family]
    assert not any(kept(*family))
    assert all(kept(*others))
    assert sub_agents(owner, parent) == []


def test_a_sub_agent_out_of_reach_is_neither_shown_nor_erased(server):
    name = unique()
    wide = holding(server, issue(server, owner=name))
    narrow = holding(server, issue(server, owner=name, read=["/project"]))
    parent, child = filled(wide, name), child_of(wide, name, repo="/doc")
    assert sub_agents(narrow, parent) == []
    assert narrow.at(parent.id).post("/erase").status_code == 403
    assert kept(parent, child) == [True, True]


def test_a_sub_agent_that_arrives_after_the_erasure_is_erased_too(owner):
    older = filled(owner)
    ok(filled(owner, "gone").post("/erase"))
    late, metadata = owner.new_session(), {"parent": "gone", "relation": "sub-agent"}
    ok(late.events(event("0:0")))
    assert late.checkpoint(redacted_digest="d", metadata=metadata).status_code == 409
    ok(older.checkpoint(redacted_digest="d", metadata=metadata))
    assert kept(late, older) == [False, True]


def test_the_admin_command_takes_an_agents_id_and_ends_in_a_circle(server, owner):
    own_id = unique()
    first, second = child_of(owner, "b", f"codex:{own_id}"), child_of(owner, f"codex:{own_id}", "b")
    server.admin("tombstone", own_id, "--erase")
    assert kept(first, second) == [False, False]


@pytest.mark.parametrize(
    "value",
    ["a\0b", "x" * 5000, 7, "0001-01-01T00:00:00+23:00"],
    ids=["nul", "long", "number", "year 0"],
)
def test_odd_metadata_is_stored_as_ever(owner, value):
    session = filled(owner, parent=value, relation="sub-agent", active_at=value)
    assert session.items("/checkpoints")[0]["metadata"]["parent"] == value


def test_finding_by_activity_name_and_writers(server, owner):
    now, long_ago = datetime.now(UTC), "2020-01-01T00:00:00Z"
    sessions = [owner.new_session(name=f"codex:s{n}", started_at=long_ago) for n in range(4)]
    for session, time in zip(sessions, [now.isoformat(), None, long_ago, None], strict=True):
        ok(session.checkpoint(redacted_digest="d", metadata={"active_at": time}))
    age(server, 2, sessions[3])
    ids, yesterday = [each.id for each in sessions], (now - timedelta(days=1)).isoformat()
    assert owner.search(active_since=yesterday) == [ids[1], ids[0]]
    assert owner.search(since=yesterday) == []
    assert owner.search(session="s2") == owner.search(session="codex:s2") == [ids[2]]

    for session, op in zip(sessions, ["read", "write", "patch", "delete"], strict=True):
        ok(session.events(event("0:0")))
        ok(session.file_ops(file_op(op=op)))
    assert owner.search(file="/project/a.py", writers=True) == ids[:0:-1]
    assert owner.search(writers=True, op="read") == []


def test_retention_erases_idle_families_once(make_server):
    server = make_server(capture_config(retention_days=30), workers=2)
    agent = Producer(server)
    recent, busy_parent, idle_child = filled(agent), filled(agent, "a"), child_of(agent, "a")
    idle_parent, busy_child = filled(agent, "b"), child_of(agent, "b")
    doomed = [child_of(agent, "absent"), filled(agent, "c"), child_of(agent, "c"), filled(agent)]
    age(server, 29, recent)
    age(server, 31, idle_child, idle_parent, *doomed)
    server.restart()

    erased = "SELECT capture_id, actor FROM agent_capture_access_audit WHERE action = 'erase'"
    wait_until(lambda: len(server.sql(erased)) >= len(doomed))
    assert sorted(map(tuple, server.sql(erased))) == [(each.id, "retention") for each in doomed]
    agent = Producer(server)
    assert not any(kept(*(agent.at(each.id) for each in doomed)))
    spared = [recent, busy_parent, idle_child, idle_parent, busy_child]
    assert all(kept(*(agent.at(each.id) for each in spared)))
