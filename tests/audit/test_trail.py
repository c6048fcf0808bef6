"""`GET /api/v1/audit`."""

import pytest

from tests.capture.support import PREFIX, Session, event, ok, session_url
from tests.monorepo.api import Api
from tests.support import PUSH_TOKEN, Git
from tests.support.tokens import admin_token, issue, issue_token


@pytest.fixture(scope="module")
def server(make_server):
    server = make_server()
    issued = issue_token(server, owner="ann", write=["/"])
    repository = Git(server.directory / "git").init("app")
    repository.commit({"a": "a"})
    for path in ("/project/a_p", "/project/a_pp"):
        repository("push", server.git_url(path, issued["token"]), "main")
    tag = {"name": "v1", "path_context": "/project/a_p"}
    ok(server.client(PUSH_TOKEN).post("/api/v1/tags", json=tag))
    http = server.client(issued["token"], PREFIX)
    made = http.put(session_url("/project/a_p", "one"), json={"session_kind": "external_capture"})
    session = Session(http, ok(made)["capture_id"])
    ok(session.events(event("0:0")))
    session.items("/events")
    server.client(issued["token"]).delete(f"/api/v1/tokens/{issued['id']}").raise_for_status()
    # As the first release wrote them, and all at the time of an entry in another table.
    server.sql("""
        INSERT INTO monorepo_audit (kind, requester, path, created_at)
        SELECT 'api', 'old', '/project/axp', (SELECT min(created_at) FROM auth_audit)
        FROM generate_series(1, 2)
    """)
    return server


@pytest.fixture(scope="module")
def page(server):
    client = server.client(admin_token(server))
    return lambda **query: ok(client.get("/api/v1/audit", params=query))


def brief(page):
    return [(each["owner"], each["action"], each["path"]) for each in page["items"]]


def test_every_kind_is_listed_once_and_newest_first(page):
    assert brief(page()) == [
        ("ann", "token.revoke", None),
        ("ann", "events.read", "/project/a_p"),
        ("tester", "api", "/project/a_p"),
        ("ann", "push", "/project/a_pp"),
        ("ann", "push", "/project/a_p"),
        ("root", "token.issue", None),
        ("admin", "token.issue", None),
        ("old", "api", "/project/axp"),
        ("old", "api", "/project/axp"),
    ]
    revoked, read, tagged, _, pushed, *_ = page()["items"]
    assert (revoked["kind"], revoked["token_owner"], read["capture_id"]) == ("token", "ann", 1)
    assert (tagged["ref"], tagged["old_id"]) == ("refs/tags/v1", None)
    assert (pushed["ref"], pushed["new_id"]) == ("refs/heads/main", tagged["new_id"])


def test_pages_skip_and_repeat_nothing(page):
    pages = [page(limit=1)]
    while pages[-1]["next_cursor"]:
        pages.append(page(limit=1, cursor=pages[-1]["next_cursor"]))
    assert [each["items"] for each in pages] == [[item] for item in page()["items"]]


def test_filters(page):
    items = page()["items"]
    assert page(owner="ann")["items"] == [each for each in items if each["owner"] == "ann"]
    assert page(path="/project/a_p/")["items"] == [items[1], items[2], items[4]]
    assert page(since=items[3]["time"], until=items[1]["time"])["items"] == items[2:4]
    assert page(until=items[-1]["time"])["items"] == []


def test_only_an_admin_reads_it(make_server):
    server = make_server()
    for secret, status in ((None, 401), (PUSH_TOKEN, 403), (issue(server, write=["/"]), 403)):
        assert server.client(secret).get("/api/v1/audit").status_code == status


@pytest.mark.parametrize(
    ("name", "value"),
    [("since", "today"), ("path", "project"), ("owner", "\0"), ("cursor", "1"), ("limit", "0")],
)
def test_a_malformed_filter_is_named(server, name, value):
    response = server.client(admin_token(server)).get("/api/v1/audit", params={name: value})
    assert response.status_code == 400
    assert response.json()["error"]["message"].startswith(name)


def test_a_write_is_found_by_a_directory_that_has_no_tip(make_server):
    server = make_server(form="open")
    ann, admin = Api(server, issue(server, owner="ann")), server.client(admin_token(server))
    repository = Git(server.directory / "git").init("app")
    pushed = repository.commit({"src/a": "a", "doc/a": "a"})
    repository("push", server.git_url("/project/app"), "main")
    edits = [("src", "b"), ("doc", "b"), ("doc", "c"), ("src", "c"), ("doc", "d")]
    made = [ok(ann.create(f"/project/app/{at}", name))["data"]["commit_id"] for at, name in edits]

    def pages(path, limit):
        query = {"path": path, "limit": limit}
        while query.get("cursor", "") is not None:
            page = ok(admin.get("/api/v1/audit", params=query))
            query["cursor"] = page["next_cursor"]
            yield [(each["owner"], each["new_id"]) for each in page["items"]]

    expected = [("ann", made[3]), ("ann", made[0]), ("anonymous", pushed)]
    assert list(pages("/project/app/src", 50)) == [expected]
    assert list(pages("/project/app/src/", 1)) == [[each] for each in expected]
    assert list(pages("/project/app/none", 1)) == [[]]
    server.sql("""
        INSERT INTO monorepo_landing (kind, actor, repo_id, path, ref, old_oid, new_oid, followers)
        SELECT kind, actor, repo_id, path, ref, old_oid, new_oid, followers
        FROM (SELECT * FROM monorepo_landing ORDER BY id DESC LIMIT 1) l, generate_series(1, 2500)
    """)
    assert list(pages("/project/app/src", 50)) == [[], expected]
