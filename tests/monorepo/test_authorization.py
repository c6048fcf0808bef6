"""Who may read and write, over the API and over Git."""

from base64 import b64encode

import pytest

from tests.monorepo.api import UNKNOWN_ID, coded, ok, refusal
from tests.monorepo.repositories import clone, local, publish, refused_push
from tests.monorepo.wire import post_service
from tests.support import PUSH_TOKEN

UNAUTHORIZED = (401, "authentication required")
# Each write, with the path that is authorized for it.
WRITES = [
    pytest.param(lambda api: api.create("/doc/", "a"), "/doc/", id="create"),
    pytest.param(lambda api: api.create("", "project"), "/", id="create-at-root"),
    pytest.param(lambda api: api.create("/projectX", "a"), "/projectX", id="longer-name"),
    pytest.param(lambda api: api.create("/doc", ".."), "/doc", id="before-validation"),
    pytest.param(lambda api: api.delete("/", "project"), "/", id="delete"),
    pytest.param(lambda api: api.move("/doc", "a", "/release", "a"), "/doc", id="move-from"),
    pytest.param(lambda api: api.move("/project", "a", "/doc", "a"), "/doc", id="move-to"),
    pytest.param(lambda api: api.save("/doc/a"), "/doc/a", id="save"),
    pytest.param(lambda api: api.tag("/doc", "bad name"), "/doc", id="tag"),
    pytest.param(lambda api: api.post("/tags", name="v1"), "/", id="root-tag"),
    pytest.param(lambda api: api.delete_tag("/doc", "v1"), "/doc", id="untag"),
    pytest.param(lambda api: api.http.delete("/api/v1/tags/v1"), "/", id="root-untag"),
]
READS = [
    "/tree",
    "/blob",
    "/file/tree",
    f"/file/blob/{UNKNOWN_ID}",
    "/tags/list?page=1&per_page=1&path=/",
    "/tags/v0",
]


def basic(text):
    return "Basic " + b64encode(text.encode()).decode()


def audit(api, commit_id):
    rows = api.server.sql(
        "SELECT requester, path FROM monorepo_audit WHERE commit_id = $1", commit_id
    )
    return [tuple(row) for row in rows]


@pytest.mark.parametrize("api", ["trunk", "private_review"], indirect=True)
@pytest.mark.parametrize(("write", "path"), WRITES)
def test_a_write_needs_a_covering_token(api, write, path):
    for token in (None, "wrong"):
        response = write(api.using(token))
        assert refusal(response) == UNAUTHORIZED
        assert "www-authenticate" not in response.headers
    response = write(api.using("project-secret"))
    assert refusal(response) == (403, f"token is not authorized for path {path}")


@pytest.mark.parametrize(
    ("header", "status"),
    [
        (f"bEARER {PUSH_TOKEN}", 200),
        (f"Bearer    {PUSH_TOKEN}", 200),
        (basic(f"anyone:{PUSH_TOKEN}"), 200),
        (basic(f":{PUSH_TOKEN}").replace("Basic", "BASIC"), 200),
        (basic("anyone:pass:word-secret"), 200),
        (basic(f"{PUSH_TOKEN}:"), 401),
        (basic(PUSH_TOKEN), 401),
        ("Basic !!!", 401),
        ("Basic /w==", 401),
        (b"Basic \xff", 401),
        (b"Bearer \xff", 401),
        ("Bearer", 401),
        (f"Bearer {PUSH_TOKEN}x", 401),
        (f"Token {PUSH_TOKEN}", 401),
        ("Bearer test-ingest-token", 401),
    ],
)
def test_spellings_of_the_credential(trunk, header, status):
    api = trunk.using(None, headers={"authorization": header})
    assert api.provision("/project").status_code == status


@pytest.mark.parametrize(
    ("path", "covered"),
    [
        ("/doc", True),
        ("/doc/", True),
        ("doc", True),
        ("/project/a_c/deep", True),
        ("/project/abc", False),
        ("/project/a_cd", False),
        ("/project", False),
        ("/Doc", False),
        ("//doc", False),
        (" /doc", False),
    ],
)
def test_scopes_match_whole_components(trunk, path, covered):
    status, _ = refusal(trunk.using("two-secret").delete(path, "missing"))
    assert (status != 403) is covered


def test_dot_dot_does_not_lead_out_of_a_scope(trunk, unchanged):
    api, outside = trunk.using("project-secret"), "/project/../doc"
    for response in (
        api.create(outside, "a"),
        api.delete(outside, ".gitkeep", is_directory=False),
        api.move("/project", "fixed", outside, "a"),
        api.save(f"{outside}/.gitkeep"),
        api.provision(f"{outside}/a"),
        api.tag(outside, "v1"),
        api.delete_tag(outside, "v1"),
        api.http.get("/project/%2E%2E/doc/info/refs?service=git-receive-pack"),
    ):
        assert response.status_code == 400, response.request


def test_a_scoped_token_manages_the_tags_of_its_paths(trunk, place):
    api = trunk.using("project-secret")
    ok(api.tag(f" {place}//", "v1"))
    ok(api.delete_tag(place, "v1"))


@pytest.mark.parametrize("api", ["trunk", "review", "tokenless"], indirect=True)
def test_reads_ignore_credentials(api):
    for token in (None, "wrong"):
        assert "project" in api.using(token).names("/")
        assert api.using(token).tip("/project") == api.tip("/project")


@pytest.mark.parametrize("api", ["private_trunk", "private_review"], indirect=True)
def test_a_private_server_lets_any_known_token_read_everything(api, git):
    for route in READS:
        for token in (None, "wrong"):
            assert refusal(api.using(token).http.get(f"/api/v1{route}")) == UNAUTHORIZED
        assert api.using("leaf-secret").http.get(f"/api/v1{route}").status_code in (200, 404)
    stranger = api.using(None)
    assert stranger.get("/status").text == '"http ready"'
    for response in (
        stranger.info_refs("/doc"),
        stranger.info_refs("/missing"),
        post_service(stranger, "/doc", "git-upload-pack", b"0000"),
    ):
        assert response.status_code == 401
        assert response.headers["www-authenticate"] == 'Basic realm="monotrunk"'
    assert clone(git, api.using("leaf-secret"), "/doc").head() == api.tip("/doc")


def test_a_private_server_checks_the_token_first_on_change_lists(private_review):
    stranger, page = private_review.using(None), {"pagination": {"page": 1, "per_page": 1}}
    for response in (
        stranger.post("/cl/list", **page, additional={"status": "all", "asc": True}),
        stranger.get("/cl/AAAAAAAA/detail"),
        stranger.get("/cl/AAAAAAAA/files-list"),
        stranger.post("/cl/AAAAAAAA/files-changed", **page),
        *(stranger.post(f"/cl/AAAAAAAA/{verb}") for verb in ("merge", "close", "reopen")),
    ):
        assert refusal(response) == UNAUTHORIZED


@pytest.mark.parametrize("api", ["trunk", "review"], indirect=True)
@pytest.mark.parametrize("path", ["/doc", "/third-party/fixed"])
def test_a_push_is_refused_at_both_endpoints(api, path):
    def knock(token):
        caller = api.using(token)
        yield caller.info_refs(f"{path}.git", "git-receive-pack")
        yield post_service(caller, path, "git-receive-pack", b"0000")

    for response in (*knock(None), *knock("wrong")):
        assert response.status_code == 401
        assert response.headers["www-authenticate"] == 'Basic realm="monotrunk"'
    for response in knock("project-secret"):
        assert response.status_code == 403
        assert response.text.strip() == f"token is not authorized for path {path}"


def test_a_narrow_token_cannot_create_the_parents_of_its_path(private_trunk, git):
    leaf, repository = private_trunk.using("leaf-secret"), local(git, {"a": "a"})
    denied = "token is not authorized for path /project/team"
    assert refusal(leaf.provision("/project/team/x")) == (403, denied)
    assert denied in refused_push(repository, leaf.url("/project/team/x"), "main")
    assert "team" not in leaf.names("/project")

    ok(private_trunk.provision("/project/team"))
    assert ok(leaf.provision("/project/team/x"))["created"]
    repository("push", leaf.url("/project/team/x/pushed"), "main")


def test_without_push_auth_anyone_writes_but_nobody_removes(tokenless, git, place):
    pushed = publish(git, tokenless, place, {"a": "a"})
    created = ok(tokenless.using("wrong").create(place, "b", author_username="tester"))
    assert audit(tokenless, pushed.head()) == [("anonymous", place)]
    assert [requester for requester, _ in audit(tokenless, created["commit_id"])] == ["anonymous"]
    for token in (None, PUSH_TOKEN):
        response = tokenless.using(token).remove_import("/third-party/vendor/a")
        assert refusal(response) == (403, "forbidden")


def test_tree_writes_are_audited_under_the_tokens_name_and_tags_are_not(trunk, git, place):
    api = trunk.using("project-secret")
    assert audit(api, publish(git, api, place, {"a": "a"}).head()) == [("project", place)]
    for response in (
        api.mkdir(place, "b", author_username="tester"),
        api.move(place, "b", place, "c"),
        api.delete(place, "c"),
        api.save(f"{place}/a"),
        api.provision(f"{place}/d"),
    ):
        ((requester, path),) = audit(api, ok(response)["commit_id"])
        assert requester == "project"
        assert path.startswith(place)
    before = api.server.sql("SELECT count(*) FROM monorepo_audit")
    ok(api.tag(place, "v1"))
    ok(api.delete_tag(place, "v1"))
    assert coded(api.mkdir(place, "d"))[0] == 400
    assert api.server.sql("SELECT count(*) FROM monorepo_audit") == before


def test_no_token_reaches_the_log(trunk, git, place):
    publish(git, trunk.using("project-secret"), place, {"a": "a"})
    assert refusal(trunk.using("wrong-secret").create(place, "b")) == UNAUTHORIZED
    assert place in trunk.server.log
    assert "-secret" not in trunk.server.log
    assert PUSH_TOKEN not in trunk.server.log
