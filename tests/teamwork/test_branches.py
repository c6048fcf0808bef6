"""Branches and tags of a directory, by Git and by the API."""

import pytest

from tests.monorepo.api import Api, at_once, ok
from tests.monorepo.repositories import local, unique
from tests.monorepo.wire import NO_ID, pack_of, raw_push
from tests.support.tokens import issue
from tests.teamwork.team import error, push, refused


@pytest.fixture
def place():
    return f"/project/{unique()}"


@pytest.fixture
def work(team, git, place):
    """A clone of a directory that nothing protects."""
    local(git, {"a": "a\n", "lib/b": "b\n"})("push", team.author.url(place), "main")
    return git.clone(team.author.url(place), "work")


def branches(api, path):
    refs = api.refs(path).items()
    return {ref[11:]: oid for ref, oid in refs if ref.startswith("refs/heads/")}


def test_a_branch_is_pushed_forced_fetched_and_deleted_and_changes_no_tree(team, git, work, place):
    api, main, root = team.author, work.head(), team.author.tip()
    first = work.commit({"a": "first\n"})
    push(work, "origin", "HEAD:refs/heads/fix/one")
    assert git.clone(team.peer.url(place), "peer", "--branch=fix/one").head() == first
    assert api.text(f"{place}/a") == "a\n"
    assert api.get("/raw", path=f"{place}/a", rev="fix/one").text == "first\n"
    assert [list(branches(api, each)) for each in ("/project", f"{place}/lib")] == [["main"]] * 2

    work("commit", "--amend", "--message=Again")
    refused(work, "origin", "HEAD:fix/one")
    push(work, "--force", "origin", "HEAD:fix/one")
    assert branches(api, place) == {"main": main, "fix/one": work.head()}
    push(work, "origin", ":fix/one")
    assert (branches(api, place), api.tip()) == ({"main": main}, root)
    items = api.get("/changes", path=place).json()["items"]
    moves = [each["new"] for each in items if each["ref"] == "refs/heads/fix/one"]
    assert moves == [first, work.head(), None]


def test_one_push_takes_main_branches_and_tags_to_a_new_directory(team, git, place):
    source = local(git, {"a": "a\n"})
    source("tag", "--annotate", "--message=First", "v1")
    source("branch", "old")
    source.commit({"a": "b\n"})
    source("tag", "light")
    push(source, "--mirror", team.author.url(place))
    copy = git.clone(team.author.url(place), "copy", "--mirror")
    assert copy("show-ref") == source("show-ref")
    copy("fsck", "--strict")
    tag = ok(team.author.get_tag(place, "v1"))
    assert (tag["message"], tag["object_id"]) == ("First", source("rev-parse", "old"))


def test_a_refused_main_stops_the_other_refs_only_in_an_atomic_push(team, work, place):
    ok(team.peer.create(place, "meanwhile"))
    head = work.commit({"a": "late\n"})
    refs = "origin", "+HEAD:main", "HEAD:refs/heads/side"
    assert "non-fast-forward" in refused(work, "--atomic", *refs)
    assert list(branches(team.author, place)) == ["main"]
    assert "non-fast-forward" in refused(work, *refs)
    assert branches(team.author, place)["side"] == head


def test_a_refused_branch_stops_main_only_in_an_atomic_push(team, work, place):
    start = work.head()
    push(work, "origin", "HEAD:refs/heads/fix")
    head = work.commit({"a": "next\n"})
    refs = "origin", "HEAD:main", "HEAD:refs/heads/fix/more"
    assert "'refs/heads/fix' exists" in refused(work, "--atomic", *refs)
    assert branches(team.author, place) == {"main": start, "fix": start}
    assert "cannot be created; rename it" in refused(work, *refs)
    assert branches(team.author, place) == {"main": head, "fix": start}


@pytest.mark.parametrize(
    ("ref", "reason"),
    [
        ("refs/heads/main/x", "beside main"),
        ("refs/heads/" + "/".join(["n" * 100] * 3), "at most 255 bytes"),
        ("refs/cl/AAAAAAAA", "only branches and tags"),
        ("refs/tags/list", "not a valid Git tag name"),
    ],
)
def test_a_name_that_cannot_be_kept_is_refused(team, work, place, ref, reason):
    assert reason in refused(work, "origin", f"HEAD:{ref}")
    assert ref not in team.author.refs(place)


def test_a_branch_is_held_to_the_limits_on_trees(work):
    work.commit({"/".join("d" * 130): "deep"})
    assert "deeper than" in refused(work, "origin", "HEAD:refs/heads/deep")
    assert "deeper than" in refused(work, "origin", "HEAD:refs/tags/deep")


def test_a_tag_is_not_moved_by_force_but_can_be_deleted(team, work, place):
    first = work.head()
    push(work, "origin", "HEAD:refs/tags/v1")
    work.commit({"a": "next\n"})
    assert "not moved by force" in refused(work, "--force", "origin", "HEAD:refs/tags/v1")
    assert "must name a commit" in refused(work, "origin", "HEAD^{tree}:refs/tags/tree")
    assert [each["object_id"] for each in team.author.tags(place)["items"]] == [first]
    push(work, "origin", ":refs/tags/v1")
    assert team.author.tags(place)["total"] == 0


def test_racing_pushes_of_one_new_branch_have_one_winner(team, git, work, place):
    clones = [git.clone(team.author.url(place), f"racer-{number}") for number in range(4)]
    heads = [each.commit({"a": str(each.path)}) for each in clones]
    outcomes = at_once(lambda each: each.run("push", "origin", "HEAD:refs/heads/race"), clones)
    winners = [head for head, each in zip(heads, outcomes, strict=True) if not each.returncode]
    assert winners == [branches(team.author, place)["race"]]


def test_the_commit_route_works_on_a_branch(team, work, place):
    api, start, on = team.author, work.head(), {"path": place, "branch": "agent"}
    answers = at_once(lambda n: api.commit({f"{place}/lib/{n}": "x"}, **on).json(), range(4))
    assert {(each["scope"], each["cl_link"]) for each in answers} == {(place, None)}
    keyed = [api.commit({f"{place}/a": "y"}, **on, idempotency_key=place).json() for _ in range(2)]
    assert keyed[0] == keyed[1]
    assert error(api.commit({f"{place}/a": "y"}, idempotency_key=place))[0] == 409
    work("fetch")
    assert work("rev-parse", "origin/main", "origin/agent").split() == [
        start,
        keyed[0]["commit_id"],
    ]
    assert work("rev-list", "--count", "main..origin/agent") == "5"
    assert len(work("diff", "--name-only", "main", "origin/agent").split()) == 5

    api.commit({f"{place}/a": "z"}, path=place, branch="main").raise_for_status()
    assert api.text(f"{place}/a") == "z"


def test_the_commit_route_works_on_a_branch_of_an_import(team, git):
    path, source = f"/third-party/{unique()}", local(git, {"a": "a\n"})
    push(source, team.author.url(path), "main")
    made = team.author.commit({f"{path}/a": "b"}, path=path, branch="patch").json()["commit_id"]
    assert branches(team.author, path) == {"main": source.head(), "patch": made}


def test_the_commit_route_refuses_a_branch_that_does_not_fit(team, work, place):
    api, files = team.author, {f"{place}/a": "x"}
    push(work, "origin", "HEAD:refs/heads/taken")
    narrow = team.using(issue(team.server, read=[place], write=[f"{place}/lib"]))
    before = api.refs(place)
    for response, status, text in [
        (api.commit(files, branch="x"), 400, "come together"),
        (api.commit(files, path=place, branch="a..b"), 400, "not a valid branch name"),
        (api.commit(files, path=place, branch="a\0"), 400, "not a valid branch name"),
        (api.commit(files, path=f"{place}/lib", branch="x"), 400, "does not lie below"),
        (api.commit(files, path=place, branch="taken/x"), 409, "choose another name"),
        (api.commit({f"{place}/a/b": ""}, path=f"{place}/a", branch="x"), 409, "not a directory"),
        (narrow.commit({f"{place}/lib/b": ""}, path=place, branch="x"), 403, "not authorized"),
    ]:
        assert (error(response)[0], text in error(response)[1]) == (status, True), response.text
    assert api.refs(place) == before


def test_a_confined_token_cannot_make_a_ref_of_what_it_may_not_read(team, git, work, place):
    inside = f"{place}/lib"
    agent = team.using(issue(team.server, write=[inside]))
    own = git.clone(agent.url(inside), "own")
    ids = {"outside": work.head(), "own": own.head()}
    updates = [
        (NO_ID, oid, f"refs/{kind}/{name}")
        for name, oid in ids.items()
        for kind in ("heads", "tags")
    ]
    report = raw_push(agent, inside, updates, pack_of(own))
    assert [ref for ref, said in report.items() if said == "ok"] == [
        "refs/heads/own",
        "refs/tags/own",
    ]
    assert ids["outside"] not in team.author.refs(inside).values()


def test_a_confined_ci_reports_on_a_head_that_was_forced_away(team, work, place):
    ci = team.using(issue(team.server, owner="ci", write=[place]))
    start, head = work.head(), work.commit({"a": "gone\n"})
    push(work, "origin", "HEAD:refs/heads/topic")
    push(work, "--force", "origin", f"{start}:topic")
    said = {"commit": head, "context": "tests", "state": "success"}
    ci.post("/statuses", path=place, **said).raise_for_status()
    assert error(ci.post("/statuses", path=f"{place}/lib", **said))[0] == 404


def test_each_setting_is_named_where_it_is_missing(make_server, git, place):
    api, source = Api(make_server()), local(git, {"a": "a\n"})
    push(source, api.url(place), "main")
    said = refused(source, api.url(place), "HEAD:refs/heads/x", "HEAD:refs/tags/v1")
    assert "remote: To push other branches, the server needs monorepo.branches = true." in said
    assert "remote: To push tags, the server needs monorepo.tag_pushes = true." in said
    assert "the only public branch is refs/heads/main" in said
    changes = [{"op": "write", "path": f"{place}/a", "content": ""}]
    status, text = error(api.post("/commit", message="m", changes=changes, path=place, branch="x"))
    assert (status, "monorepo.branches" in text) == (409, True)

    api.server.config["monorepo"] = {"branches": True}
    api.server.restart()
    said = push(source, "-o", "review", api.url(place), "HEAD:refs/heads/x")
    assert "no monorepo.protected entry" in said
    source.commit({"a": "b\n"})
    assert "a review needs a branch" in refused(source, "-o", "review", api.url(place), "main")
    assert "/api/v1/cl/list" not in api.server.document["paths"]
