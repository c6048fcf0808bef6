"""Creating, listing and finding sessions."""

import pytest

from tests.capture.support import Producer, event, file_op, ok, refusal, session_url, unique

BODY = {"session_kind": "external_capture"}


def test_a_new_session_spells_out_every_field(agent):
    name = f"a/b +%2F é {unique()}"
    created = agent.new_session("team/x", name, started_at="2026-01-02t05:04:05.1234567+02:00")
    session = ok(created.get())
    assert session.pop("created_at") == session.pop("updated_at")
    assert session == {
        "capture_id": created.id,
        "client_session_id": name,
        "repo_id": "/team/x",
        "tenant_id": "default",
        "deployment_id": "default",
        "producer_id": "agent",
        "session_kind": "external_capture",
        "started_at": "2026-01-02T03:04:05.123456Z",
        "ended_at": None,
        "completeness": "empty",
        "partial_reason": None,
    }


@pytest.mark.parametrize(
    ("segment", "repo_id"),
    [
        ("%20a%2Fb%20", "/a/b"),
        ("%2F%2F%2F", "/"),
        ("team%2F%2F.%2Fapp%2F", "/team/app"),
        ("Team%2FApp.git", "/Team/App.git"),
        ("%2Fproject%2Fa", "/project/a"),
        ("%2Fproject%2Fa%252Fb", "/project/a%2Fb"),
        ("a+b", "/a+b"),
        ("a%2F[...slug]", "/a/[...slug]"),
        ("ab:c", "/ab:c"),
        ("x" * 1023, "/" + "x" * 1023),
    ],
    ids=lambda text: text[:24],
)
def test_a_repo_is_decoded_once_and_normalized(agent, segment, repo_id):
    created = ok(agent.http.put(f"/repos/{segment}/sessions/{unique()}", json=BODY))
    assert ok(agent.at(created["capture_id"]).get())["repo_id"] == repo_id


@pytest.mark.parametrize(
    "segment",
    ["%20", "a%2F..%2Fb", "..%2F", "a%5Cb", "a%0Ab", "a%00", ":a", "C:x", ".%2F", "%ff", "é" * 512],
    ids=lambda text: text[:24],
)
def test_a_bad_repo_is_400(agent, segment):
    assert agent.http.put(f"/repos/{segment}/sessions/s", json=BODY).status_code == 400
    assert agent.http.get(f"/repos/{segment}/sessions").status_code == 400


def test_a_literal_slash_matches_no_route(agent):
    response = agent.http.put("/repos/a/b/sessions/s", json=BODY)
    assert (response.status_code, response.content) == (404, b"")


def test_the_client_session_id_is_checked_after_coverage(server, agent):
    url = "/repos/project/sessions/"
    assert refusal(agent.http.put(f"{url}%ff", json=BODY)) == (
        400,
        "invalid client_session_id encoding",
    )
    assert Producer(server, "team").http.put(f"{url}%ff", json=BODY).status_code == 404
    assert agent.http.put(f"{url}a%00", json=BODY).status_code == 400
    assert agent.put(name="é" * 128).status_code == 200
    assert agent.put(name="é" * 128 + "x").status_code == 400


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"session_kind": "other"},
        BODY | {"completeness": "complete"},
        BODY | {"tenant_id": "default"},
        BODY | {"started_at": "2026-01-02T03:04:05"},
        BODY | {"started_at": "0001-01-01T00:00:00+01:00"},
        BODY | {"ended_at": 5},
    ],
)
def test_a_bad_body_creates_nothing(agent, body):
    repo = unique()
    assert agent.http.put(session_url(repo, "s"), json=body).status_code == 400
    assert agent.search(path=repo) == []


def test_the_ends_of_the_calendar_come_back_as_sent(agent):
    times = {"started_at": "0001-01-01T00:00:00Z", "ended_at": "9999-12-31T23:59:59.999999Z"}
    assert ok(agent.new_session(**times).get()).items() >= times.items()


def test_repeating_the_put_returns_the_same_session(server, agent):
    name, start = unique(), "2026-01-02T03:04:05Z"
    first = agent.new_session(name=name, started_at=start)
    ok(first.events(event("0:0"), completeness="complete"))
    same_instant = {"started_at": "2026-01-02T04:04:05.000+01:00", "ended_at": None}
    assert agent.new_session("project/", name, **same_instant).id == first.id

    assert refusal(agent.put(name=name)) == (409, "conflict")
    assert agent.put(name=name, started_at=start, ended_at=start).status_code == 409
    assert agent.new_session(name=name, kind="internal_code").id > first.id
    assert Producer(server, "other").new_session(name=name).id > first.id


def test_a_repo_lists_its_own_sessions_oldest_first(server, agent):
    repo = unique()
    ours = [agent.new_session(repo).id for _ in range(3)]
    theirs = Producer(server, "other").new_session(repo).id
    agent.new_session(f"{repo}/below")

    def page(producer, **query):
        found = ok(producer.http.get(f"/repos/{repo}/sessions", params=query))
        return [item["capture_id"] for item in found["items"]], found["next_cursor"]

    assert page(agent, cursor="", unknown="x") == (ours, None)
    assert page(agent, limit=2) == (ours[:2], str(ours[1]))
    assert page(agent, limit=1, cursor=ours[1]) == (ours[2:], None)
    assert page(agent, cursor=theirs) == ([], None)
    assert page(Producer(server, "auditor")) == ([*ours, theirs], None)


@pytest.mark.parametrize("path", ["/events", "/file-ops", "/checkpoints"])
def test_bad_paging_is_400(session, path):
    for limit in ["", "0", "-1", "x", "1.5", 2**32]:
        assert refusal(session.get(path, limit=limit)) == (400, "invalid limit")
    for cursor in ["x", "1.5", "\0", 2**63]:
        assert refusal(session.get(path, cursor=cursor)) == (400, "invalid cursor")
    assert ok(session.get(path, limit=2**32 - 1, cursor=-5)) == {"items": [], "next_cursor": None}


def test_search_filters_and_pages_newest_first(server, agent):
    root, auditor = f"/{unique()}", Producer(server, "auditor")
    old = agent.new_session(f"{root}/app", started_at="2020-01-01T00:00:00Z").id
    below = agent.new_session(f"{root}/app/lib").id
    sibling = agent.new_session(f"{root}/app-two").id
    theirs = Producer(server, "other").new_session(f"{root}/app").id

    assert agent.search(path=root) == [sibling, below, old]
    assert agent.search(path=f"{root}/app/") == [below, old]
    assert agent.search(path=root, since="2020-01-01T00:00:01Z") == [sibling, below]
    assert agent.search(path=root, producer="other") == []
    assert auditor.search(path=root, producer="other") == [theirs]
    assert auditor.search(limit=2) == [theirs, sibling]
    assert auditor.search(path=root, cursor=sibling) == [below, old]
    for name in ["path", "file", "op", "producer", "since"]:
        assert agent.http.get("/sessions", params={name: "a\0"}).status_code == 400


def test_search_stays_within_the_tokens_paths(server, agent):
    repos = ["/team/app/x", "/team/tool_s", "/team/apple"]
    app, tools, _ = (agent.new_session(repo).id for repo in repos)
    team = Producer(server, "team")
    assert team.search(limit=2) == team.search(path="/team", limit=2) == [tools, app]
    assert team.search(path="/team/apple") == []


def test_search_finds_the_sessions_that_touched_a_file(server, agent):
    root, deep = f"/{unique()}", "d" * 600

    def touching(repo, path, op="write"):
        session = agent.new_session(repo)
        ok(session.events(event("0:0")))
        ok(session.file_ops(file_op(path, op), file_op(path, op)))
        return session.id

    from_above = touching("/", f"{root[1:]}/app/src/a.py")
    from_inside = touching(f"{root}/app", "./src/a.py", "read")
    lookalike = touching(root, "app/src/a.pyc")
    long_path = touching(root, f"{deep}/one")
    touching(root, f"{deep}/two")

    assert agent.search(file=f"{root}/app/src/a.py") == [from_inside, from_above]
    assert agent.search(file=f"{root}/app/src/a.py", op="write") == [from_above]
    assert agent.search(file=f"{root}/app") == [lookalike, from_inside, from_above]
    assert agent.search(file=f"{root}/app", path=f"{root}/app") == [from_inside]
    assert agent.search(file=f"{root}/a_p") == []
    assert agent.search(file=f"{root}/{deep}/one") == [long_path]
    assert Producer(server, "other").search(file=root) == []


def test_search_shows_the_latest_checkpoints_metadata(agent, session):
    def metadata():
        return ok(agent.http.get("/sessions", params={"limit": 1}))["items"][0]["metadata"]

    assert metadata() is None
    for title in ["first", "second\0"]:
        ok(session.checkpoint(redacted_digest="x", metadata={"title": title}))
    assert metadata() == {"title": "second\0"}
