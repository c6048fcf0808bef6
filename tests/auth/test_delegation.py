"""Tokens that a holder issues, and the sessions that each token reaches."""

import pytest

from tests.capture.support import PREFIX, Session, event, file_op, ok, session_url, unique
from tests.support import INGEST_TOKEN
from tests.support.tokens import issue, issue_token

END = "2999-01-01T00:00:00Z"


@pytest.fixture(scope="module")
def server(make_server):
    return make_server({"git": {"anonymous_access": False}})


def ask(server, issuer, **fields):
    body = {"owner": issuer["owner"]} | fields
    return server.client(issuer["token"]).post("/api/v1/tokens", json=body)


def delegate(server, issuer, **fields):
    return ask(server, issuer, **fields).raise_for_status().json()


def revoke(server, holder, token):
    return server.client(holder["token"]).delete(f"/api/v1/tokens/{token['id']}").status_code


def is_live(server, token):
    return server.client(token["token"]).get("/api/v1/tree").status_code != 401


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("owner", "another"),
        ("admin", True),
        ("read", ["/"]),
        ("read", ["/project/app", "/project/apple"]),
        ("write", ["/project"]),
        ("write", ["/doc"]),
        ("sessions", "all"),
        ("expires_at", None),
        ("expires_at", "2999-01-01T00:00:00.000001Z"),
    ],
)
def test_a_wider_or_later_token_is_refused(server, field, value):
    rights = {"read": ["/doc"], "write": ["/project/app"], "expires_at": END}
    issuer = issue_token(server, owner=unique(), **rights)
    refused = ask(server, issuer, **rights | {field: value})
    assert refused.status_code == 403
    assert refused.json()["error"]["message"].startswith(field)
    assert len(ok(server.client(issuer["token"]).get("/api/v1/tokens"))["items"]) == 1
    assert delegate(server, issuer, **rights)["issuer_id"] == issuer["id"]


def test_a_chain_is_bounded_and_ends_with_any_link(server):
    chain = [issue_token(server, owner=unique())]
    for _ in range(7):
        chain.append(delegate(server, chain[-1]))
    assert ask(server, chain[-1]).status_code == 403
    sibling = delegate(server, chain[0])
    assert revoke(server, chain[1], chain[0]) == revoke(server, chain[1], sibling) == 403
    assert revoke(server, chain[0], issue_token(server)) == 404
    assert revoke(server, chain[0], chain[2]) == 204
    assert [is_live(server, each) for each in chain] == [True] * 2 + [False] * 6
    assert revoke(server, chain[0], chain[2]) == 404
    assert revoke(server, chain[0], chain[0]) == 204
    assert not is_live(server, sibling)


def test_what_an_admin_issued_outlives_the_admin(server):
    admin = issue_token(server, owner=unique(), admin=True, expires_at=END)
    issued = delegate(server, admin, owner="colleague")
    assert revoke(server, admin, admin) == 204
    assert is_live(server, issued)


def test_an_owners_tokens_issue_a_bounded_number(server):
    issuer = issue_token(server, owner=unique())
    server.sql(
        """
        INSERT INTO auth_token
            (secret_hash, owner, label, read_paths, write_paths, sessions, is_admin, issuer_ids)
        SELECT int4send(n), $1, '', '{}', '{}', 'none', FALSE, ARRAY[$2::bigint]
        FROM generate_series(1, 999) AS n
        """,
        issuer["owner"],
        issuer["id"],
    )
    last = delegate(server, issuer)
    assert ask(server, issuer).status_code == 409
    assert revoke(server, issuer, last) == 204
    assert ask(server, issuer).status_code == 201


def test_a_list_names_no_directory_outside_the_callers_scopes(server):
    issuer = issue_token(server, owner=unique(), write=["/project", "/secret"])
    agent = delegate(server, issuer, read=["/project/app"])
    listed = ok(server.client(agent["token"]).get("/api/v1/tokens"))["items"]
    assert [each["read"] for each in listed] == [["/project"], ["/project/app"]]
    assert listed[0]["write"] == ["/project"]


class Uploader:
    def __init__(self, server, secret):
        self.http = server.client(secret, PREFIX)

    def put(self, repo, name):
        return self.http.put(session_url(repo, name), json={"session_kind": "external_capture"})

    def upload(self, repo, name="one"):
        session = Session(self.http, ok(self.put(repo, name))["capture_id"])
        ok(session.events(event("0:0")))
        ok(session.file_ops(file_op()))
        return session

    def sees(self, repos, sessions):
        """The sessions that it reaches, which must be the same by every way."""
        by_id = [each for each in sessions if Session(self.http, each.id).get().is_success]
        ids = sorted(each.id for each in by_id)
        lists = [self.http.get(session_url(repo, "").removesuffix("/")) for repo in repos]
        listed = [item for each in lists if each.is_success for item in each.json()["items"]]
        assert sorted(each["capture_id"] for each in listed) == ids
        for query in ({}, {"op": "write"}):
            found = ok(self.http.get("/sessions", params={"path": "/team"} | query))["items"]
            assert sorted(each["capture_id"] for each in found) == ids
        return by_id


def test_each_token_reaches_its_own_part_of_the_sessions(server):
    app, apple = repos = "/team/app", "/team/apple"
    ann = issue_token(server, owner="ann", sessions="all")
    agent = Uploader(server, delegate(server, ann, read=[app])["token"])
    hers = Uploader(server, ann["token"]).upload(app)
    hers_outside = Uploader(server, ann["token"]).upload(apple)
    bobs = Uploader(server, issue(server, owner="bob")).upload(app)
    agents = agent.upload(app, "two")
    everything = [hers, hers_outside, bobs, agents]
    for secret, expected in (
        (ann["token"], everything),
        (issue(server, owner="ann"), [hers, hers_outside, agents]),
        (issue(server, owner="ann", read=[app]), [hers, agents]),
        (issue(server, owner="cy", read=[app], sessions="all"), [hers, bobs, agents]),
        (issue(server, owner="ann", read=[], sessions="all"), []),
        (delegate(server, ann, read=[app], sessions="all")["token"], [hers, bobs, agents]),
        (delegate(server, ann)["token"], []),
    ):
        assert Uploader(server, secret).sees(repos, everything) == expected
    assert agent.sees(repos, everything) == [agents]

    assert agent.put(app, "one").status_code == agent.put(apple, "new").status_code == 404
    assert Session(agent.http, hers.id).events(event("0:9")).status_code == 404
    cited = {"transcript_digest": hers.upload(b"her words")}
    assert agents.checkpoint(**cited).status_code == 400
    ok(Session(hers.http, agents.id).checkpoint(**cited))


def test_sessions_none_is_refused_with_its_reason(server):
    response = server.client(issue(server, sessions="none"), PREFIX).get("/sessions")
    assert response.status_code == 401
    assert "sessions 'none'" in response.text


def test_an_owner_takes_over_the_sessions_of_a_configured_token_of_its_name(server):
    before = Uploader(server, INGEST_TOKEN).upload("/moved")
    assert Uploader(server, issue(server, owner="agent")).upload("/moved").id == before.id
