"""A pushed commit, tag or tree that is too large to hold is refused, however small its pack."""

import pytest

from monotrunk.git.object_limits import MAX_BYTES
from monotrunk.git.objects import COMMIT, TAG, TREE
from tests.monorepo.api import ok
from tests.monorepo.repositories import (
    IDENTITY,
    blob_id,
    local,
    refused_push,
    write_commit,
    write_object,
    write_tree,
)

MIB = 1024 * 1024


def commit_of_size(repository, size):
    tree, parent = repository("rev-parse", "HEAD^{tree}"), repository.head()
    bare = write_commit(repository, tree, parent, message="")
    padding = size - int(repository("cat-file", "-s", bare))
    oid = write_commit(repository, tree, parent, message="Big\n\n".ljust(padding, "m"))
    repository("update-ref", "HEAD", oid)
    return oid


@pytest.mark.parametrize(
    ("api", "where"),
    [("trunk", "place"), ("trunk", "import_path"), ("review", "place")],
    indirect=["api"],
)
def test_a_commit_past_the_limit_is_refused(api, where, git, request):
    repository, before = local(git, {"a": "a\n"}), api.tip()
    oid = commit_of_size(repository, MAX_BYTES[COMMIT] + 1)
    repository.commit({"a": "b\n"})
    said = refused_push(repository, api.url(request.getfixturevalue(where)), "main")
    assert f"commit {oid} has 8388609 bytes, and the limit is 8 MiB" in said
    assert api.tip() == before


def test_a_commit_at_the_limit_and_a_larger_file_are_taken(trunk, git, import_path):
    repository = local(git, {"large": bytes(20 * MIB)})
    oid = commit_of_size(repository, MAX_BYTES[COMMIT])
    repository("push", trunk.url(import_path), "main")
    assert trunk.tip(import_path) == oid


def test_a_tag_past_the_limit_is_refused(trunk, git, import_path):
    repository = local(git, {"a": "a\n"})
    head = f"object {repository.head()}\ntype commit\ntag v1\ntagger {IDENTITY}\n\n"
    oid = write_object(repository, "tag", head.encode().ljust(MAX_BYTES[TAG] + 1, b"m"))
    said = refused_push(repository, trunk.url(import_path), "main", f"{oid}:refs/tags/v1")
    assert f"tag {oid} has 8388609 bytes, and the limit is 8 MiB" in said


def test_a_tree_past_the_limit_is_refused(trunk, git, place):
    repository, blob = local(git, {"a": "a\n"}), blob_id(b"a\n")
    names = (b"%0255d" % number for number in range(MAX_BYTES[TREE] // 283 + 1))
    tree = write_tree(repository, *(("100644", name, blob) for name in names))
    head = write_commit(repository, tree)
    said = refused_push(repository, trunk.url(place), f"{head}:refs/heads/main")
    assert f"tree {tree} has" in said and "the limit is 16 MiB" in said


def test_large_commits_count_together_unless_they_are_stored(trunk, git, import_path):
    repository, url = local(git, {"a": "a\n"}), trunk.url(import_path)
    commits = [commit_of_size(repository, 8 * MIB) for _ in range(9)]
    assert "push this history in parts" in refused_push(repository, url, "main")
    repository("push", url, f"{commits[4]}:refs/heads/main")
    # A tip that the client lacks makes it send everything again.
    ok(trunk.save(f"{import_path}/a"))
    repository("push", url, "main:refs/heads/all")
    assert trunk.refs(import_path)["refs/heads/all"] == commits[-1]
