"""ImportRepos: ordinary Git repositories, mounted below the import directory."""

import pytest

from tests.monorepo.api import UNKNOWN_ID, not_allowed, ok, refusal
from tests.monorepo.repositories import (
    all_refs,
    clone,
    grow,
    local,
    publish,
    refused_push,
    unique,
)
from tests.monorepo.wire import MAIN, NO_ID, advertised_refs, pack_of, raw_push

both_forms = pytest.mark.parametrize("api", ["trunk", "review"], indirect=True)


@pytest.fixture
def repository(trunk, git, import_path):
    return publish(git, trunk, import_path, {"README": "one", "src/a.c": "a"})


def default_branch(repository):
    listed = repository("ls-remote", "--symref", "origin", "HEAD")
    return listed.split()[1].removeprefix("refs/heads/")


@both_forms
def test_the_first_push_mounts_it_and_later_ones_leave_the_root_alone(api, git, import_path):
    path = f"{import_path}/group/lib"
    repository = publish(git, api, path, {"a": "a"})
    root = api.tip()
    assert api.names(import_path) == ["group"]
    assert api.names(path) == ["a"]
    mounted = clone(git, api, "/", "--depth=1")("ls-files", import_path[1:])
    assert mounted == f"{path[1:]}/.gitkeep"
    head = repository.commit({"b": "b"})
    repository("push")
    assert (api.tip(), api.tip(path)) == (root, head)


def test_addressing(trunk, import_path, unchanged):
    for path in (import_path, "/third-party/fixed/src", "/third-party/Fixed"):
        assert trunk.info_refs(path).status_code == 404
    for service in ("git-upload-pack", "git-receive-pack"):
        response = trunk.info_refs("/third-party", service)
        assert response.status_code == 400
        assert response.text.startswith("IMPORT_REPO_PATH_INVALID: ")
    assert advertised_refs(trunk.info_refs(import_path, "git-receive-pack")) == {}
    assert not trunk.server.sql("SELECT 1 FROM monorepo_import WHERE path = $1", import_path)


def test_a_tag_alone_registers_nothing(trunk, git, import_path, unchanged):
    refused_push(local(git, {"a": "a"}), trunk.url(import_path), "HEAD:refs/tags/v1")
    assert trunk.info_refs(import_path).status_code == 404


def test_a_reserved_name_cannot_be_mounted(trunk, git, unchanged):
    for name in (".git/a", ".gitmodules"):
        text = refused_push(local(git, {"a": "a"}), trunk.url(f"/third-party/{name}"), "main")
        assert "_PATH_INVALID" in text


@both_forms
def test_a_mirror_comes_back_with_identical_refs(api, git, import_path):
    origin = local(git, {"a": "a"})
    grow(origin, 100, merge_every=7)
    commits = origin("rev-list", "HEAD").split()
    others = ["refs/heads/topic/{}", "refs/tags/light-{}", "refs/pull/{}/head"]
    creations = [f"create {ref.format(n)} {commits[n]}\n" for n in range(60) for ref in others]
    origin("update-ref", "--stdin", input="".join(creations))
    for number in range(5):
        origin("tag", f"v{number}", commits[number], "--message", f"Release {number}")
    origin("tag", "of-a-tag", "v1", "--message", "Nested")
    origin("tag", "of-a-blob", "HEAD:a", "--message", "A key")
    origin("tag", "of-a-tree", "HEAD:")
    origin("notes", "add", "--message", "A note")
    origin("push", "--mirror", api.url(import_path))
    mirror = clone(git, api, import_path, "--mirror")
    assert all_refs(mirror) == all_refs(origin)
    mirror("fsck", "--strict")
    assert api.tags(import_path)["total"] == 68
    assert ok(api.get_tag(import_path, "of-a-blob"))["object_type"] == "blob"
    assert api.names(import_path, refs="of-a-tag") == api.names(import_path, refs=commits[1])
    assert refusal(api.get("/tree", path=import_path, refs="of-a-tree"))[0] == 404

    origin("branch", "--delete", "--force", "topic/1", "side")
    origin("branch", "side/again", commits[3])
    origin("tag", "--force", "v2", commits[9], "--message", "Moved")
    origin("reset", "--hard", commits[20])
    origin("push", "--mirror", api.url(import_path))
    assert all_refs(clone(git, api, import_path, "--mirror")) == all_refs(origin)
    assert ok(api.get_tag(import_path, "v2"))["object_id"] == commits[9]


def test_head_prefers_main_then_master_then_the_first_branch(trunk, git, import_path):
    repository = local(git, {"a": "a"})
    repository("remote", "add", "origin", trunk.url(import_path))
    for refspec, expected in [
        ("HEAD:refs/heads/zeta", "zeta"),
        ("HEAD:refs/heads/alpha", "zeta"),
        ("HEAD:refs/heads/master", "master"),
        ("HEAD:refs/heads/main", "main"),
        (":main", "master"),
        (":zeta", "master"),
        (":master", "alpha"),
    ]:
        repository("push", "origin", refspec)
        assert default_branch(repository) == expected


def test_without_a_branch_there_is_nothing_to_read_but_something_to_tag(
    trunk, repository, import_path
):
    repository("push", "origin", "HEAD:refs/tags/last", ":main")
    assert refusal(trunk.save(f"{import_path}/README"))[0] == 404
    assert refusal(trunk.get("/tree", path=import_path))[0] == 404
    assert ok(trunk.tag(import_path, "v1"))["object_id"] == repository.head()


@pytest.mark.parametrize("atomic", ["", " atomic"])
def test_each_update_is_a_compare_and_swap(trunk, repository, import_path, atomic):
    start, head = repository.head(), repository.commit({"b": "b"})
    updates = [(UNKNOWN_ID, head, MAIN), (NO_ID, head, "refs/heads/dev")]
    pack = pack_of(repository, head)
    report = raw_push(trunk, import_path, updates, pack, capabilities=f"report-status{atomic}")
    assert report[MAIN] == (
        f'IMPORT_REPO_STALE_REF: "{MAIN}" changed since it was advertised; fetch and push again'
    )
    refs = trunk.refs(import_path)
    assert refs[MAIN] == start
    assert (report["refs/heads/dev"] == "ok") is ("refs/heads/dev" in refs) is (not atomic)


@pytest.mark.parametrize(
    "ref", ["HEAD", "refs/heads/a..b", "refs/heads/a.lock", "refs/heads/main/x", "refs/heads"]
)
def test_a_ref_that_git_could_not_hold_is_refused(trunk, repository, import_path, ref):
    before = trunk.refs(import_path)
    report = raw_push(trunk, import_path, [(NO_ID, repository.head(), ref)], pack_of(repository))
    assert report[ref] != "ok"
    assert trunk.refs(import_path) == before


def test_a_child_may_follow_its_parent_but_not_the_reverse(trunk, git, repository, import_path):
    publish(git, trunk, f"{import_path}/src/child", {"inner": "i"})
    assert trunk.names(f"{import_path}/src/child") == ["inner"]
    assert trunk.names(f"{import_path}/src") == ["a.c"]

    parent = f"/third-party/{unique()}"
    publish(git, trunk, f"{parent}/child", {"a": "a"})
    assert (
        f'IMPORT_REPO_PATH_OCCUPIED: "{parent}" already holds content that is not this ImportRepo'
    ) in refused_push(repository, trunk.url(parent), "main")


def test_reads_show_its_real_files(trunk, repository, import_path):
    first = repository.head()
    repository("tag", "v1", "--message", "m")
    repository("branch", "old/one")
    repository.commit({"README": "two", "src/b.c": "b"})
    repository("push", "--tags", "origin", "main", "old/one")

    listing = ok(trunk.get("/tree", path=f"{import_path}/src"))
    assert [item["path"] for item in listing["tree_items"]] == [
        f"{import_path}/src/{name}" for name in ("a.c", "b.c")
    ]
    for refs in (first, "v1", "old/one"):
        assert trunk.text(f"{import_path}/README", refs=refs) == "one"
        ancestors = ok(trunk.get("/tree", path=f"{import_path}/src", refs=refs))["file_tree"]
        assert ancestors == listing["file_tree"]
    shown = {path: [i["name"] for i in each["tree_items"]] for path, each in ancestors.items()}
    assert shown == {path: trunk.names(path) for path in ("/", "/third-party", import_path)}
    assert trunk.text(f"{import_path}/README", refs="HEAD") == "two"
    assert refusal(trunk.get("/tree", path=import_path, refs=trunk.tip()))[0] == 404


@both_forms
def test_a_save_commits_on_the_default_branch(api, git, import_path):
    repository = publish(git, api, import_path, {"src/a.c": "a"})
    root, start, path = api.tip(), repository.head(), f"{import_path}/src/a.c"
    data = ok(api.save(path, "new", "Edit", author_username="bot"))
    repository("pull", "--ff-only")
    commit, blob = repository("rev-parse", "HEAD", "HEAD:src/a.c").split()
    assert data == {"commit_id": commit, "new_oid": blob, "path": path, "cl_link": None}
    assert repository("log", "-1", "--format=%P %an %s") == f"{start} bot Edit"
    assert api.tip() == root
    assert api.server.sql("SELECT 1 FROM monorepo_audit WHERE commit_id = $1", commit)


def test_git_and_the_api_share_one_tag_namespace(trunk, repository, import_path):
    repository("tag", "pushed", "--message", "From Git")
    repository("push", "--tags")
    pushed = ok(trunk.get_tag(f"{import_path}/src", "pushed"))
    assert pushed["tag_id"] == repository("rev-parse", "pushed")
    assert (pushed["tagger"], pushed["message"]) == ("Test <test@example.invalid>", "From Git")
    assert refusal(trunk.tag(import_path, "pushed")) == (400, "Tag 'pushed' already exists")

    made = ok(trunk.tag(f"{import_path}/src", "made", message="From the API"))
    assert made["object_id"] == repository.head()
    ok(trunk.delete_tag(import_path, "pushed"))
    repository("fetch", "--prune", "--prune-tags")
    assert repository("tag") == "made"
    repository("push", "origin", ":refs/tags/made")
    assert trunk.tags(import_path)["total"] == 0
    assert refusal(trunk.tag(import_path, "v1", target=trunk.tip()))[0] == 404


@both_forms
def test_writes_inside_it_always_need_a_token(api):
    library = "/third-party/fixed"
    for token, status in ((None, 401), ("project-secret", 403), ("inside-secret", 403)):
        caller = api.using(token)
        assert refusal(caller.save(f"{library}/README"))[0] == status
        assert refusal(caller.tag(f"{library}/src", "v1"))[0] == status
        assert refusal(caller.delete_tag(f"{library}/src", "v1"))[0] == status
    covered = api.using("inside-secret").save(f"{library}/src/none")
    assert refusal(covered) == (404, "File not found")


def test_the_namespace_guard_holds_in_review(review):
    assert refusal(review.create("/third-party", "a")) == (400, not_allowed("/third-party/a"))
    assert refusal(review.delete("/", "third-party")) == (400, not_allowed("/third-party"))
    assert refusal(review.create("/third-party/fixed", "a"))[0] == 409


def test_a_branch_name_that_is_not_utf_8_is_refused_alone(trunk, git, import_path):
    repository = local(git, {"a": "a"})
    repository("branch", "caf\udce9")
    pushed = repository.run("push", "--all", trunk.url(import_path), text=False)
    assert b"a ref name must be UTF-8" in pushed.stderr
    assert trunk.refs(import_path).keys() == {"HEAD", "refs/heads/main"}


def test_hundreds_of_tags_go_in_one_push(trunk, git, import_path):
    repository = publish(git, trunk, import_path, {"a": "a"})
    tags = [f"refs/tags/v{number}" for number in range(300)]
    repository("push", "origin", *(f"main:{tag}" for tag in tags))
    repository("push", "origin", *(f":{tag}" for tag in tags[1:]))
    assert trunk.refs(import_path).keys() == {"HEAD", "refs/heads/main", tags[0]}
    assert [tag["name"] for tag in trunk.tags(import_path)["items"]] == ["v0"]
