"""What lists say of each session, so that a client needs no request for a row."""

from urllib.parse import quote

from tests.capture.support import Producer, event, ok, unique
from tests.support.indexing import await_index
from tests.transcripts.samples import ClaudeSession

FIELDS = ("title", "agent", "children")


def listed(producer, repo):
    """By id. Every list must say the same of a session."""
    found = ok(producer.http.get("/sessions", params={"path": repo}))["items"]
    of_repo = ok(producer.http.get(f"/repos/{quote(repo, safe='')}/sessions"))["items"]
    by_id = {item["capture_id"]: item for item in found}
    assert [item | {"metadata": 0} for item in found[::-1]] == [
        item | {"metadata": 0} for item in of_repo
    ]
    below = ok(producer.http.get("/sub-agents", params={"parents": ",".join(map(str, by_id))}))
    for link in below["items"]:
        assert link["session"] == by_id.get(link["session"]["capture_id"], link["session"])
    return by_id


def described(producer, repo, name=None, **metadata):
    session = producer.new_session(repo, name)
    ok(session.checkpoint(transcript_digest=session.upload(unique().encode()), metadata=metadata))
    return session.id


def test_the_latest_checkpoint_describes_a_session(server):
    producer, repo, name = Producer(server), f"/team/app/{unique()}", unique()
    active_at = "2026-03-04T05:06:07Z"
    described(producer, repo, name, title="Earlier")
    parent = described(producer, repo, name, title="Fix\0", agent="codex", active_at=active_at)
    child = described(producer, repo, title=["odd"], parent=name, relation="sub-agent")
    elsewhere = described(producer, f"/{unique()}", parent=name, relation="sub-agent")
    described(producer, repo, title="x" * 999, parent=name, relation="fork")

    items = listed(producer, repo)
    assert [[item[key] for key in FIELDS] for item in items.values()] == [
        ["x" * 200, None, []],
        [None, None, []],
        ["Fix\0", "codex", [child, elsewhere]],
    ]
    assert items[parent]["last_active_at"] == active_at
    assert listed(Producer(server, "team"), repo)[parent]["children"] == [child]


def test_without_one_its_events_do(server):
    producer, repo = Producer(server), f"/{unique()}"
    session = producer.new_session(repo, started_at="2020-01-01T00:00:00Z")
    assert listed(producer, repo)[session.id]["last_active_at"] == "2020-01-01T00:00:00Z"
    ok(session.events(event("0:0", ClaudeSession().prompt("Round the tax"))))
    await_index(producer.http)
    item = listed(producer, repo)[session.id]
    assert [item[key] for key in FIELDS] == ["Round the tax", "claude-code", []]
    assert item["last_active_at"] == session.items("/events")[0]["created_at"]
