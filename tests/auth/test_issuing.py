"""The token routes and the admin command."""

import pytest

from tests.support import INGEST_TOKEN, PUSH_TOKEN
from tests.support.tokens import admin_token, issue, issue_token


@pytest.fixture(scope="module")
def server(make_server):
    return make_server({"git": {"anonymous_access": False}})


@pytest.fixture(scope="module")
def admin(server):
    return server.client(admin_token(server), "/api/v1")


def me(server, secret):
    return server.client(secret).get("/api/v1/me")


@pytest.mark.parametrize(
    ("fields", "read", "write"),
    [
        ({}, ["/"], []),
        ({"read": []}, [], []),
        ({"write": []}, [], []),
        ({"write": ["/a"]}, ["/a"], ["/a"]),
        (
            {"read": ["/b/c", "/b", "/b-c", "/b"], "write": ["/a/x"]},
            ["/a/x", "/b", "/b-c"],
            ["/a/x"],
        ),
        ({"read": ["/a/b"], "write": ["/a", "/a/c"]}, ["/a"], ["/a"]),
        ({"admin": True, "read": ["/a"]}, ["/"], ["/"]),
    ],
)
def test_scopes_get_their_defaults_and_are_normalized(server, fields, read, write):
    issued = issue_token(server, **fields)
    for shown in (issued, me(server, issued["token"]).json()):
        assert (shown["id"], shown["read"], shown["write"]) == (issued["id"], read, write)
    assert issued["warnings"] == []


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("read", [each]) for each in ("", "a", "/a/", "//a", "/a/..", "/./a", "/a\0", "/a\n", 1)),
        ("write", ["/a\\b"]),
        ("write", ["/" + "é" * 600]),
        ("write", [f"/{number}" for number in range(65)]),
        ("write", "/a"),
        *(("owner", each) for each in ("", " a", "a\n", "a\x1b[2J", "anonymous", "a" * 129, None)),
        ("label", "\0"),
        ("sessions", "some"),
        ("admin", "yes"),
        *(("expires_at", each) for each in ("30d", "2020-01-01T00:00:00Z", "2999-01-01T00:00:00")),
        ("expires_at", "9999-12-31T23:59:59-05:00"),
        ("paths", ["/a"]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_malformed_field_is_named_and_nothing_is_stored(server, admin, field, value):
    count = "SELECT (SELECT count(*) FROM auth_token), (SELECT count(*) FROM auth_audit)"
    before = server.sql(count)
    response = admin.post("/tokens", json={"owner": "bot", field: value})
    assert response.status_code == 400
    assert field in response.json()["error"]["message"]
    assert server.sql(count) == before


def test_the_secret_is_shown_once_and_the_log_names_only_its_owner(server, admin):
    secret = issue(server, owner="logged")
    assert secret.startswith("mt_")
    assert me(server, secret).status_code == 200
    listed = admin.get("/tokens", params={"owner": "logged"})
    assert len(listed.json()["items"]) == 1
    stored = str(server.sql("SELECT t::text FROM auth_token AS t"))
    assert secret[3:] not in listed.text + stored + server.log
    assert [each["path"] for each in server.log_records if each.get("owner") == "logged"] == [
        "/api/v1/me"
    ]


def test_one_token_serves_git_and_both_apis(server, git):
    secret = issue(server, owner="everywhere", read=["/"], write=["/project/one"])
    repository = git.init("one")
    repository.commit({"a": "a"})
    repository("push", server.git_url("/project/one", secret), "main")
    for client in (server.client(secret), server.client(auth=("anyone", secret))):
        assert client.get("/api/v1/tree", params={"path": "/project/one"}).status_code == 200
        assert client.get("/api/v1/agent-capture/sessions").status_code == 200
        entry = {"is_directory": True, "path": "/project", "name": "one-more"}
        assert client.post("/api/v1/create-entry", json=entry).status_code == 403


def test_configured_tokens_show_their_rights_and_manage_nothing(server):
    issued = issue_token(server, owner="tester")
    rights = {
        PUSH_TOKEN: ("tester", ["/"], ["/"], "none", []),
        INGEST_TOKEN: ("agent", [], [], "own", ["/"]),
    }
    for secret, expected in rights.items():
        shown = me(server, secret).json()
        keys = ("owner", "read", "write", "sessions", "session_repos")
        assert tuple(shown[key] for key in keys) == expected
        client = server.client(secret, "/api/v1")
        assert client.post("/tokens", json={"owner": shown["owner"], "read": []}).status_code == 403
        assert client.delete(f"/tokens/{issued['id']}").status_code == 403
        assert client.delete("/tokens", params={"owner": "tester"}).status_code == 403


@pytest.mark.parametrize("secret", [None, "wrong", "mt_" + "0" * 48])
def test_no_route_answers_without_a_valid_token(server, secret):
    client = server.client(secret, "/api/v1")
    calls = [("GET", "/me"), ("GET", "/tokens"), ("POST", "/tokens"), ("DELETE", "/tokens/1")]
    for method, path in [*calls, ("DELETE", "/tokens?owner=root")]:
        assert client.request(method, path).status_code == 401


def test_a_list_is_paged_and_holds_only_the_owners_tokens(server, admin):
    issued = [issue_token(server, owner="paged") for _ in range(3)]
    client = server.client(issued[0]["token"], "/api/v1")
    first = client.get("/tokens", params={"limit": 2}).json()
    rest = client.get("/tokens", params={"cursor": first["next_cursor"]}).json()
    assert [each["id"] for each in first["items"] + rest["items"]] == [x["id"] for x in issued]
    assert rest["next_cursor"] is None
    assert client.get("/tokens", params={"owner": "root"}).json()["items"] == []
    assert {"root", "paged"} <= {each["owner"] for each in admin.get("/tokens").json()["items"]}


def test_the_admin_command_prints_only_the_secret(server):
    options = ["--owner=cli", "--write=/a", "--read=/b", "--sessions=all", "--expires=30d"]
    (secret,) = server.admin("token", "create", *options).stdout.splitlines()
    shown = me(server, secret).json()
    assert (shown["read"], shown["write"], shown["sessions"]) == (["/a", "/b"], ["/a"], "all")
    assert shown["expires_at"]
    for option, named in (("--read=a", "read.0: must be"), ("--expires=soon", "--expires")):
        refused = server.admin("token", "create", "--owner=cli", option, check=False)
        assert refused.returncode and not refused.stdout and named in refused.stderr


def test_an_open_server_says_which_scopes_it_does_not_enforce(make_server):
    server = make_server(form="open")
    reading, writing = issue_token(server, read=["/a"])["warnings"]
    assert "anonymous_access" in reading and "push_auth" in writing
    assert issue_token(server, write=["/"])["warnings"] == []
    assert "anonymous_access" in server.admin("token", "create", "--owner=a", "--read=/a").stderr


def test_a_closed_server_needs_no_configured_token(make_server):
    git = {"anonymous_access": False, "push_tokens": None}
    server = make_server({"git": git, "agent_capture": {"ingest_tokens": None}})
    assert server.client().get("/api/v1/tree").status_code == 401
    assert server.client(issue(server)).get("/api/v1/tree").status_code == 200
