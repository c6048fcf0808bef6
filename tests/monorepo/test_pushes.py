"""What a push on trunk lands, and what it is refused."""

import pytest

from tests.monorepo.api import UNKNOWN_ID, not_allowed, ok
from tests.monorepo.repositories import (
    blob_id,
    clone,
    local,
    publish,
    refused_push,
    write_commit,
    write_object,
    write_tree,
)
from tests.monorepo.wire import MAIN, NO_ID, pack_of, raw_push

NON_FAST_FORWARD = "non-fast-forward: run git pull --rebase and push again"
NO_TAGS = "tag pushes are not supported on monorepo; manage tags through the tag API"
SIGNATURE = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n c2ln\n -----END PGP SIGNATURE-----\n"


@pytest.fixture
def repository(trunk, git, place):
    return publish(git, trunk, place, {"a": "a"})


def test_signatures_and_merges_keep_their_ids(trunk, git, repository, place):
    start = repository.head()
    side = repository.commit({"dir/b": "b"})
    tree = repository("rev-parse", "HEAD^{tree}")
    signed = write_commit(repository, tree, start, headers=SIGNATURE)
    merge = write_commit(repository, tree, signed, side, headers=SIGNATURE)
    repository("push", "origin", f"{merge}:main")
    assert set(clone(git, trunk, place)("rev-list", "HEAD").split()) == {merge, signed, side, start}
    for copy in (f"{place}/dir", "/project"):
        assert "gpgsig" not in clone(git, trunk, copy, "--depth=2")("log", "--format=raw")


def test_a_push_creates_missing_parents(trunk, git, place):
    publish(git, trunk, f"{place}/a/b", {"c": "c"})
    assert [trunk.names(place + below) for below in ("", "/a", "/a/b")] == [["a"], ["b"], ["c"]]


def test_a_push_elsewhere_is_no_reason_to_refuse(trunk, git, place):
    first, second = (publish(git, trunk, f"{place}/{name}", {"a": name}) for name in "xy")
    for repository in (first, second):
        repository.commit({"b": "b"})
    for repository in (first, second):
        repository("push")
    assert (trunk.tip(f"{place}/x"), trunk.tip(f"{place}/y")) == (first.head(), second.head())


@pytest.mark.parametrize("api", ["trunk", "review"], indirect=True)
def test_refusals_in_both_forms(api, git):
    repository = clone(git, api, "/release")
    tip = repository.head()
    ok(api.tag("/release", "kept"))
    head = repository.commit({"a": "a"})
    for refspec, text in {
        "HEAD:refs/tags/new": NO_TAGS,
        "+HEAD:refs/tags/kept": NO_TAGS,
        ":refs/tags/kept": NO_TAGS,
        ":main": "refusing to delete the main branch",
    }.items():
        assert text in refused_push(repository, "origin", refspec)
    assert api.refs("/release") == {"HEAD": tip, MAIN: tip, "refs/tags/kept": tip}
    ok(api.delete_tag("/release", "kept"))
    assert raw_push(api, "/", [(api.tip(), head, MAIN)], pack_of(repository, head)) == {
        MAIN: "pushes to / are not accepted; clone and push a directory below it"
    }


def test_one_refused_ref_does_not_stop_another(trunk, repository, place):
    start, head = repository.head(), repository.commit({"b": "b"})
    updates = [(NO_ID, head, "refs/heads/dev"), (start, head, MAIN), (NO_ID, head, "refs/tags/v1")]
    assert raw_push(trunk, place, updates, pack_of(repository, head)) == {
        "refs/heads/dev": (
            "trunk push rejects ref 'refs/heads/dev'; the only public branch is refs/heads/main"
        ),
        MAIN: "ok",
        "refs/tags/v1": NO_TAGS,
    }
    assert trunk.refs(place) == {"HEAD": head, MAIN: head}


def test_an_atomic_push_with_a_refused_ref_lands_nothing(trunk, repository, place):
    start = repository.head()
    repository.commit({"b": "b"})
    assert NO_TAGS in refused_push(repository, "--atomic", "origin", "main", "HEAD:refs/tags/v1")
    assert trunk.tip(place) == start


def test_a_moved_tip_is_refused_until_the_client_rebases(trunk, repository, place):
    start, head = repository.head(), repository.commit({"b": "b"})
    ok(trunk.create(place, "c"))
    for old in (start, NO_ID, UNKNOWN_ID):
        report = raw_push(trunk, place, [(old, head, MAIN)], pack_of(repository, head))
        assert report == {MAIN: NON_FAST_FORWARD}
    repository("pull", "--rebase")
    repository("push")
    assert trunk.names(place) == ["a", "b", "c"]


def test_force_does_not_rewrite_history(trunk, repository, place):
    tip = repository.commit({"b": "b"})
    repository("push")
    assert NON_FAST_FORWARD in refused_push(repository, "--force", "origin", "HEAD^:main")
    repository("commit", "--amend", "--message", "Rewritten")
    assert NON_FAST_FORWARD in refused_push(repository, "--force")
    assert trunk.tip(place) == tip


def test_a_directory_that_was_never_cloned_is_not_overwritten(trunk, git, place):
    ok(trunk.create(place, "precious"))
    other = local(git, {"a": "a"})
    report = raw_push(trunk, place, [(NO_ID, other.head(), MAIN)], pack_of(other, "HEAD"))
    assert report == {MAIN: NON_FAST_FORWARD}
    assert trunk.names(place) == ["precious"]


def test_an_empty_tree_is_refused_but_may_be_passed_through(trunk, git, repository, place):
    repository.commit({"a": None})
    assert "a directory cannot be empty; delete it from its parent" in refused_push(repository)
    repository.commit({"b": "b"})
    repository("push")
    assert trunk.names(place) == ["b"]
    clone(git, trunk, "/project", "--depth=3")("fsck", "--strict")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/other/a", not_allowed("/other/a")),
        ("/project/fixed/a.txt/b", "MONO_PATH_CONFLICT: "),
        ("/project/.git/a", "MONO_PATH_INVALID: "),
        ("/project/.gitmodules", "MONO_PATH_INVALID: "),
    ],
)
def test_a_path_that_cannot_be_created_says_why(trunk, git, unchanged, path, text):
    assert text in refused_push(local(git, {"a": "a"}), trunk.url(path), "main")


def bad_tree(*names, mode="100644"):
    def build(repository, blob):
        entries = [(mode, name, blob) for name in names]
        return write_commit(repository, write_tree(repository, *entries))

    return build


def bad_author(repository, blob):
    tree = write_tree(repository, ("100644", b"a", blob))
    return write_commit(repository, tree, author="N\0L <a@example.invalid> 1700000000 +0000")


@pytest.mark.parametrize("root", ["/project", "/third-party"])
@pytest.mark.parametrize(
    "build",
    [bad_tree(b".git"), bad_tree(b".."), bad_tree(b"b", b"a"), bad_tree(b"a", b"a"), bad_author],
    ids=["dot-git", "dot-dot", "unsorted", "duplicate", "author"],
)
def test_a_malformed_object_leaves_nothing_behind(trunk, git, place, unchanged, root, build):
    path, repository = place.replace("/project", root), git.init("bad")
    blob = write_object(repository, "blob", place.encode())
    head = build(repository, blob)
    for _ in range(2):
        assert raw_push(trunk, path, [(NO_ID, head, MAIN)], pack_of(repository, head))[MAIN] != "ok"
    assert trunk.get(f"/file/blob/{blob}", path=path).status_code == 404


@pytest.mark.parametrize("root", ["/project", "/third-party"])
def test_a_push_must_be_whole(trunk, git, place, unchanged, root):
    path, repository = place.replace("/project", root), local(git, {"a": place})
    head = repository.commit({"b": "b"})
    whole, tree = pack_of(repository, head), repository("rev-parse", "HEAD^{tree}")
    for new, pack in [
        (head, pack_of(repository, head, "^HEAD^")),
        (head, whole[:-10]),
        (head, b""),
        (UNKNOWN_ID, whole),
        (tree, whole),
    ]:
        assert raw_push(trunk, path, [(NO_ID, new, MAIN)], pack)[MAIN] != "ok"
    assert trunk.get(f"/file/blob/{blob_id(place.encode())}", path=path).status_code == 404


def test_a_shallow_clone_of_another_server_is_told_what_it_lacks(trunk, git, place, unchanged):
    upstream = local(git, {"a": place})
    upstream.commit({"b": "b"})
    shallow = git.clone(upstream.path.as_uri(), "shallow", "--depth=1")
    assert "git fetch --unshallow" in refused_push(shallow, trunk.url(place), "main")


def test_the_objects_of_a_refused_push_cannot_be_read(trunk, repository, place):
    repository.commit({"secret": place})
    refused_push(repository, "origin", "HEAD:refs/heads/dev")
    assert trunk.get(f"/file/blob/{blob_id(place.encode())}").status_code == 404


def test_a_commit_that_the_server_has_can_start_another_path(trunk, repository, place):
    head = repository.head()
    empty = pack_of(repository)
    assert raw_push(trunk, f"{place}-copy", [(NO_ID, head, MAIN)], empty) == {MAIN: "ok"}
    assert trunk.tip(f"{place}-copy") == head


def test_harmless_faults_of_old_history_are_accepted_and_not_copied(make_server, git):
    server = make_server()
    repository, commits = git.init("old"), []
    for mode, author in [
        ("040000", "Old <old@example.invalid> 1000000000 +0000"),
        ("40000", "Old <old@example.invalid> 1000000001 +051800"),
        ("40000", "Old <old@example.invalid>1000000002 +0000"),
    ]:
        blob = write_object(repository, "blob", author.encode())
        inner = write_tree(repository, ("100644", b"a", blob))
        tree = write_tree(repository, (mode, b"dir", inner))
        commits.append(write_commit(repository, tree, *commits[-1:], author=author))
    repository("push", server.git_url("/project/old"), f"{commits[-1]}:{MAIN}")
    assert git.clone(server.git_url("/project/old"), "same").head() == commits[-1]
    copied = git.clone(server.git_url("/project/old/dir"), "copied")
    assert copied("log", "--format=%an %at").split("\n") == [f"Old 100000000{n}" for n in (2, 1, 0)]
    copied("fsck", "--strict")
    git.clone(server.git_url("/"), "root")("fsck", "--strict")
