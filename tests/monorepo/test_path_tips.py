"""How a directory gets a history of its own, and how that history follows other writes."""

import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import (
    clone,
    grow,
    local,
    publish,
    subjects,
    write_commit,
    write_tree,
)
from tests.monorepo.wire import MAIN

DETAILS = ("log", "--date=raw", "--format=%an <%ae> %ad %cd %s")


@pytest.fixture(scope="module")
def api(make_server):
    return Api(make_server({"monorepo": {"max_push_commits": 5}}))


def gained(repository):
    """The subjects of the commits that a fast-forward pull brings."""
    before = repository.head()
    repository("pull", "--ff-only")
    return subjects(repository, f"{before}..")


def test_a_fresh_monorepo_and_a_root_added_later(make_server, git):
    api = Api(make_server())
    root = clone(git, api, "/")
    assert len(subjects(root)) == 1
    roots = ["doc", "project", "release", "third-party"]
    assert root("ls-files").split() == [f"{name}/.gitkeep" for name in roots]
    tips = api.server.sql("SELECT scope FROM git_ref WHERE name = $1", MAIN)
    assert {row["scope"] for row in tips} == {"/", "/doc", "/project", "/release"}

    api.server.config["monorepo"] = {"root_dirs": [*roots, "tools"]}
    api.server.restart()
    assert len(gained(root)) == 1
    assert ok(api.create("/tools", "a"))["commit_id"] == api.tip("/tools")


def test_a_first_clone_has_the_directorys_real_history(api, git, place):
    origin = local(git, {"README": "r"})
    grow(origin, 60, merge_every=4)
    origin("push", api.url(place), "main")
    directory = clone(git, api, f"{place}/dir2")
    assert directory(*DETAILS) == origin(*DETAILS, "--", "dir2")
    changes = origin("rev-list", "HEAD", "--", "dir2").split()
    trees = origin("rev-parse", *(f"{commit}:dir2" for commit in changes))
    assert directory("log", "--format=%T") == trees
    directory("fsck", "--strict")


def test_history_spans_a_time_when_the_directory_was_gone(api, git, place):
    origin = publish(git, api, place, {"keep": "k", "dir/a": "1"})
    origin.commit({"dir/a": None}, "Remove")
    origin.commit({"dir/a": "2"}, "Bring back")
    origin("push")
    directory = clone(git, api, f"{place}/dir")
    history = subjects(directory)
    assert (history[0], history[-1]) == ("Start", "Bring back")
    directory("fsck", "--strict")


def test_a_message_keeps_its_encoding_when_it_is_copied(api, git, place):
    origin = local(git, {"dir/a": "a"})
    tree, latin = origin("rev-parse", "HEAD^{tree}"), "encoding ISO-8859-1\n"
    commit = write_commit(origin, tree, headers=latin, message="Caf\udce9\n")
    origin("push", api.url(place), f"{commit}:{MAIN}")
    assert subjects(clone(git, api, f"{place}/dir")) == ["Café"]


def test_other_tips_follow_commit_by_commit(api, git, place):
    origin = publish(git, api, place, {"a/x": "0", "b/x": "0", "c/x": "0"})
    root, parent, a, b, c = (
        clone(git, api, path) for path in ("/", "/project", *(f"{place}/{n}" for n in "abc"))
    )
    origin.commit({"a/x": "1"}, "One")
    origin.commit({"b/x": "2"}, "Two")
    origin.commit({}, "Nothing")
    origin.commit({"a/x": "3"}, "Three\n\nWhy.")
    origin(
        "commit",
        "--amend",
        "--no-edit",
        "--author=Bot <b@example.invalid>",
        "--date=@1234567890 +0530",
    )
    origin("push")

    assert gained(root) == gained(parent) == ["One", "Two", "Three"]
    assert (gained(a), gained(b), gained(c)) == (["One", "Three"], ["Two"], [])
    for follower in (root, parent, a):
        assert follower(*DETAILS, "-1") == origin(*DETAILS, "-1")
        message = follower("log", "-1", "--format=%B")
        assert message == f"Three\n\nWhy.\n\nMono-Source: {place}@{origin.head()}"

    a.commit({"y": "y"}, "From below")
    a("push")
    assert gained(origin) == gained(root) == ["From below"]
    assert origin("rev-parse", "HEAD:a") == a("rev-parse", "HEAD^{tree}")


@pytest.mark.parametrize("count", [5, 6])
def test_a_long_push_joins_other_tips_with_one_commit(api, git, place, count):
    origin = publish(git, api, place, {"a": "a"})
    start, parent = origin.head(), clone(git, api, "/project")
    grow(origin, count)
    origin("push")
    joining = [] if count == 5 else [f"Land 6 commits at {place}"]
    assert gained(parent) == [*subjects(origin, f"{start}.."), *joining]
    assert len(parent("log", "-1", "--format=%P").split()) == 1 + len(joining)


def test_many_versions_of_a_wide_directory_are_copied_outside_the_writer(trunk, git, place):
    wide = {f"{number:0200}": "x" for number in range(2000)}  # A tree of 450 kB.
    origin = publish(git, trunk, place, wide | {"dir1/a": "a"})
    below, parent = clone(git, trunk, f"{place}/dir1"), clone(git, trunk, "/project", "--sparse")
    grow(origin, 20)
    origin("push")
    assert gained(below) == origin("log", "-2", "--reverse", "--format=%s", "--", "dir1").split(
        "\n"
    )
    assert gained(parent) == [*subjects(origin, "HEAD~20.."), f"Land 20 commits at {place}"]
    assert trunk.tip(place) == origin.head()


def test_a_message_too_long_to_copy_to_every_tip_keeps_its_subject(trunk, git, place):
    origin = publish(git, trunk, place, {"dir/a": "a"})
    below = clone(git, trunk, f"{place}/dir")
    (origin.path / "dir" / "a").write_text("b")
    origin("commit", "--all", "--file=-", input="Bump all\n\n" + "a package\n" * 200_000)
    origin("push")
    below("pull", "--ff-only")
    assert below("log", "-1", "--format=%B") == f"Bump all\n\nMono-Source: {place}@{origin.head()}"
    assert trunk.tip(place) == origin.head()


def test_a_directory_named_like_a_revision_gets_its_own_history(make_server, git, place):
    api, origin = Api(make_server()), local(git, {"f": "f"})
    tree = origin("rev-parse", "HEAD:")
    names = [f"v1-3-g{origin.head()[:7]}", f"x-g{tree[:7]}", "a@{u}", "a^{tree}", "a~1"]
    for text in "123":
        origin.commit({f"{name}/notes": text for name in names}, f"Edit {text}")
    origin("push", api.url(place), "main")
    for name in names:
        assert subjects(clone(git, api, f"{place}/{name}")) == ["Edit 1", "Edit 2", "Edit 3"]
    api.server.admin("check")


def test_a_push_after_a_merging_pull_brings_each_commit_once(api, git, place):
    origin = publish(git, api, place, {"a": "a"})
    origin.commit({"b": "b"}, "Mine")
    ok(api.create(place, "c"))
    parent = clone(git, api, "/project")
    origin("pull", "--no-rebase", "--no-edit")
    origin("push")
    assert api.tip(place) == origin.head()
    assert gained(parent) == ["Mine", subjects(origin)[-1], f"Land 2 commits at {place}"]


@pytest.mark.parametrize("replacement", [{}, {"dir": "now a file"}], ids=["missing", "file"])
def test_old_clones_fast_forward_over_a_tombstone(api, git, place, replacement):
    origin = publish(git, api, place, {"keep": "k", "dir/deep/a": "a"})
    directory, deep = clone(git, api, f"{place}/dir"), clone(git, api, f"{place}/dir/deep")
    origin("rm", "-r", "dir")
    origin.commit(replacement)
    origin("push")
    for path in (f"{place}/dir", f"{place}/dir/deep"):
        assert api.info_refs(path).status_code == 404 if replacement else api.refs(path) == {}

    if replacement:
        ok(api.delete(place, "dir", is_directory=False))
    ok(api.create(f"{place}/dir/deep", "b"))
    ok(api.create(f"{place}/dir/deep", "c"))
    made = ["create new file b", "create new file c"]
    assert gained(deep) == gained(directory) == ["Change files", *made]
    assert deep("ls-files").split() == ["b", "c"]


def test_a_push_replaces_a_tombstone_with_its_own_history(api, git, place):
    publish(git, api, f"{place}/dir", {"old/a": "a"})
    below = clone(git, api, f"{place}/dir/old")
    ok(api.delete(place, "dir"))
    fresh = publish(git, api, f"{place}/dir", {"old/b": "b"})
    assert clone(git, api, f"{place}/dir")("rev-list", "HEAD") == fresh.head()
    assert gained(below) == ["Start", f"Restore {place}/dir/old"]


def test_a_directory_that_moves_back_continues_its_old_clones(api, git, place):
    source = publish(git, api, f"{place}/from", {"a": "a"})
    ok(api.move(place, "from", place, "to"))
    assert api.refs(f"{place}/from") == {}
    assert subjects(clone(git, api, f"{place}/to")) == ["Start"]
    ok(api.move(place, "to", place, "from"))
    source("pull", "--ff-only")
    assert source.head() == api.tip(f"{place}/from")


def test_like_wildcards_in_a_path_mean_nothing(api, git, place):
    for name in ("a_c", "abc", "a%", "a_c-d", "a_c0"):
        ok(api.create(f"{place}/{name}/dir", "file"))
    tips = {name: api.tip(f"{place}/{name}/dir") for name in ("abc", "a_c-d", "a_c0")}
    ok(api.delete(place, "a_c"))
    ok(api.delete(place, "a%"))
    assert {name: api.tip(f"{place}/{name}/dir") for name in tips} == tips


def test_a_directory_that_never_held_a_file_gets_a_tip(api, git, place):
    origin = git.init("hollow")
    hollow = write_tree(origin, ("40000", b"empty", write_tree(origin)))
    commit = write_commit(origin, write_tree(origin, ("40000", b"dir", hollow)))
    origin("push", api.url(place), f"{commit}:{MAIN}")
    assert clone(git, api, f"{place}/dir")("rev-parse", "HEAD:") == hollow
    assert ok(api.tag(f"{place}/dir/empty", "v1"))["object_id"] == api.tip(f"{place}/dir/empty")
