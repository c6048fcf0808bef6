"""What a caller may not read leaves no trace, and what is erased leaves nothing behind."""

from copy import copy

import pytest

from tests.monorepo.locks import table_held
from tests.provenance.team import AgentSession, Project, function, settle
from tests.support import INGEST_TOKEN, PUSH_TOKEN, wait_until
from tests.support.tokens import admin_token, issue

TAX, FEE = function("tax"), function("fee")
DERIVED = ["index", "turn", "passage", "usage", "edit", "index_request", "edit_notice"]


@pytest.fixture(scope="module")
def server(make_server):
    return make_server({"git": {"anonymous_access": False}})


@pytest.fixture
def project(server, git):
    project = Project(server, git)
    project.api = server.client(admin_token(server), "/api/v1")
    return project


def api_of(server, **rights):
    token = issue(server, **rights)
    return token, server.client(token, "/api/v1")


@pytest.mark.parametrize(
    "route", ["/provenance/blame?path=/x", "/provenance/commit", "/provenance/status", "/usage"]
)
def test_a_token_must_read_both_code_and_sessions(server, route):
    for token in (None, PUSH_TOKEN, INGEST_TOKEN, issue(server, sessions="none")):
        assert server.client(token, "/api/v1").get(route).status_code == 401


def test_anothers_session_is_unattributed_and_uncounted(server, project):
    mine, api = api_of(server, owner="ada", write=[project.path], sessions="own")
    theirs = issue(server, owner="bob", write=[project.path], sessions="own")
    project.session().prompt(0, "Add the tax").edit(1, "a.py", TAX).upload(server, mine)
    hidden = project.session().prompt(2, "Confidential fee").edit(3, "a.py", FEE[:-32])
    hidden.edit(4, "a.py", FEE[-32:]).upload(server, theirs)
    project.land(10, {"a.py": TAX + FEE})
    assert project.prompts("a.py")[4] == "Confidential fee"

    ranges = project.get("/provenance/blame", api, path=f"{project.path}/a.py")["ranges"]
    assert [(each["start"], each["end"], bool(each["source"])) for each in ranges] == [
        *((1, 4, True), (5, 8, False))
    ]
    commit = project.get("/provenance/commit", api, path=project.path)
    assert (commit["attributed_lines"], len(commit["files"][0]["ranges"])) == (4, 2)
    assert [each["key"] for each in project.get("/usage", api)["items"]] == ["ada"]
    assert project.get("/usage", api, owner="bob")["items"] == []
    assert project.get("/search/sessions", api, q="confidential")["items"] == []
    assert project.get("/search/sessions", api, q="confidential", owner="bob")["items"] == []
    for route in ("/provenance/sessions/{}", "/agent-capture/sessions/{}/turns"):
        assert api.get(route.format(hidden.capture_id)).status_code == 404


@pytest.mark.parametrize("minute", [0, -100_000], ids=["matched", "older than every edit"])
def test_a_commit_that_waits_for_a_session_is_counted_only_by_its_readers(server, project, minute):
    outsider = api_of(server, owner="gus", sessions="own")[1]
    project.session().prompt(-9, "Earlier").edit(-8, "b.py", FEE).upload(server)
    project.land(minute + 10, {"a.py": TAX})
    settle(project.api)
    with table_held(server, "provenance_claim", "SHARE"):
        project.session().prompt(minute, "Late").edit(minute + 1, "a.py", TAX).upload(server)
        wait_until(lambda: server.sql("SELECT FROM provenance_commit WHERE due_at IS NOT NULL"))
        statuses = [api.get("/provenance/status").json() for api in (outsider, project.api)]
    assert statuses == [{"sessions_behind": n, "landings_behind": 0} for n in (0, 1)]
    assert project.prompts("a.py") == ["Late"] * 4


def test_a_session_keeps_its_lines_when_somebody_else_uploaded_it_first(server, project):
    mine, api = api_of(server, owner="cy", write=[project.path], sessions="own")
    first = project.session().prompt(0, "Add the tax").edit(1, "a.py", TAX)
    second = copy(first)
    first.upload(server, issue(server, owner="archive", write=[project.path]))
    second.upload(server, mine)
    project.land(10, {"a.py": TAX})

    sources = project.sources("a.py", api)
    assert [each and each["capture_id"] for each in sources] == [second.capture_id] * 4
    (landed,) = project.get(f"/provenance/sessions/{second.capture_id}", api)["items"]
    (usage,) = project.get("/usage", api)["items"]
    assert (landed["lines"], usage["lines_landed"]) == (4, 4)
    (both,) = project.get("/usage", path=project.path, by="repo")["items"]
    assert (both["lines_written"], both["lines_landed"]) == (4, 4)


def test_lines_in_a_directory_out_of_reach_are_not_counted(server, project):
    session = (
        project.session().prompt(0, "Both").edit(1, "open/a.py", TAX).edit(2, "shut/b.py", FEE)
    )
    session.upload(server, issue(server, owner="cy"))
    project.land(10, {"open/a.py": TAX, "shut/b.py": FEE})
    rights = {"read": [f"{project.path}/open"], "write": [], "sessions": "all"}
    api = api_of(server, owner="di", **rights)[1]
    assert (
        api.get("/provenance/blame", params={"path": f"{project.path}/shut/b.py"}).status_code
        == 404
    )
    commit = project.get("/provenance/commit", api, path=project.path)
    assert [each["path"] for each in commit["files"]] == [f"{project.path}/open/a.py"]
    assert commit["added_lines"] == 4


def test_a_confined_token_cannot_claim_lines_elsewhere(server, project):
    inner = f"{project.path}/inner"
    token = issue(server, owner="eve", write=[inner])
    session = AgentSession(inner).prompt(0, "Mine").edit(1, "a.py", TAX).edit(2, "../b.py", FEE)
    session.upload(server, token)
    project.land(10, {"a.py": TAX, "b.py": FEE})
    assert project.prompts("a.py") + project.prompts("b.py") == [None] * 8


def test_what_reveals_content_is_audited(server, project):
    session = project.session().prompt(0, "Audited quokka").edit(1, "a.py", TAX).upload(server)
    project.land(10, {"a.py": TAX})
    api = api_of(server, owner="flo", sessions="all")[1]
    project.get("/provenance/trace", api, path=project.path)
    project.prompts("a.py", api)
    project.get("/search/sessions", api, q="quokka")
    project.get(f"/agent-capture/sessions/{session.capture_id}/turns", api)
    entries = project.get("/audit", owner="flo")["items"]
    assert [(each["action"], each["capture_id"]) for each in entries] == [
        (action, session.capture_id) for action in ("turns.read", "search.read", "prompt.read")
    ]


def test_erasure_leaves_nothing_and_frees_the_lines_for_another_session(server, project):
    project.session().prompt(0, "First try").edit(1, "a.py", TAX).upload(server)
    parent = project.session().prompt(2, "Erasable wombat").upload(server)
    child = project.session(parent=parent).prompt(3, "Help").edit(4, "a.py", TAX + FEE)
    child.upload(server)
    project.land(10, {"a.py": TAX + FEE})
    assert project.prompts("a.py") == ["Erasable wombat"] * 8

    project.api.post(f"/agent-capture/sessions/{parent.capture_id}/erase").raise_for_status()
    assert project.prompts("a.py") == ["First try"] * 4 + [None] * 4
    assert project.get("/search/sessions", q="wombat")["items"] == []
    settle(project.api)
    for table in DERIVED:
        query = f"SELECT count(*) FROM agent_capture_{table} WHERE capture_id = any($1)"
        assert server.sql(query, [parent.capture_id, child.capture_id])[0][0] == 0, table
