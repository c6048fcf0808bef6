"""The stock git-lfs client."""

import json
import random

import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import local, propose, publish
from tests.support.lfs import ATTRIBUTES, LfsApi, oid_of
from tests.support.tokens import issue


@pytest.fixture(params=["local", "s3"])
def on_each_store(request, make_server):
    if request.param == "local":
        return make_server()
    storage = request.getfixturevalue("minio").new_bucket()
    return make_server({"object_storage": storage}, form="private")


def locks_in(clone):
    listed = json.loads(clone("lfs", "locks", "--json"))
    return [(each["path"], each["owner"]["name"]) for each in listed]


def test_files_and_locks_are_the_same_in_clones_at_every_depth(on_each_store, lfs_git):
    server = on_each_store
    large = random.Random(0).randbytes(9 * 1024 * 1024)  # More than one of S3's parts.
    files = {"art/.gitattributes": ATTRIBUTES[".gitattributes"], "art/é 1.bin": large}
    pushed = publish(lfs_git, Api(server), "/project/a b", files)
    assert oid_of(large) in pushed("show", "HEAD:art/é 1.bin")

    other = issue(server, owner="other", read=["/"], write=["/project"])
    depths = {"/.git": "project/a b/art/", "/project.git": "a b/art/", "/project/a b/art": ""}
    root, above, below = clones = [
        lfs_git.clone(server.git_url(path, other), str(len(path))) for path in depths
    ]
    names = [f"{prefix}é 1.bin" for prefix in depths.values()]
    for clone, name in zip(clones, names, strict=True):
        assert (clone.path / name).read_bytes() == large

    root("lfs", "lock", names[0])
    for clone, name in zip(clones, names, strict=True):
        assert locks_in(clone) == [(name, "other")]
    assert "is locked by other" in pushed.run("lfs", "lock", "art/é 1.bin").stderr
    assert "is locked by other" in pushed.run("lfs", "unlock", "art/é 1.bin").stderr

    pushed.commit({"art/é 1.bin": b"second"})
    pushed("config", "lfs.locksverify", "true")
    refused = pushed.run("push")
    assert refused.returncode and "Unable to push locked files" in refused.stdout + refused.stderr
    below("lfs", "unlock", names[2])
    pushed("push")

    above("pull", "--ff-only")
    assert (above.path / names[1]).read_bytes() == b"second"
    above("lfs", "lock", names[1])
    above.commit({names[1]: b"third"})
    above("push")
    below("pull", "--ff-only")
    below("lfs", "lock", "new.bin")
    below.commit({"new.bin": b"fourth"})
    below("push")
    pushed("lfs", "unlock", "--force", "art/é 1.bin")
    root("pull", "--ff-only")
    assert (root.path / names[0]).read_bytes() == b"third"
    assert locks_in(root) == [("project/a b/art/new.bin", "other")]
    root("lfs", "unlock", "project/a b/art/new.bin")
    assert locks_in(below) == []
    assert len(server.sql("SELECT 1 FROM monorepo_lfs_object")) == 4


def test_a_mirror_may_send_its_objects_after_its_commits(server, lfs_git, content):
    path, files = "/third-party/mirrored", {**ATTRIBUTES, "src/a.bin": content}
    source = local(lfs_git, files | {"large": random.Random(0).randbytes(300_000)})
    source("remote", "add", "origin", server.git_url(path))
    source("push", "--no-verify", "--mirror", "origin")
    source("lfs", "push", "--all", "origin")

    clone = lfs_git.clone(server.git_url(path), "clone")
    assert (clone.path / "src/a.bin").read_bytes() == content
    inside = Api(server, issue(server, read=[f"{path}/src"]))
    assert inside.get("/raw", path=f"{path}/src/a.bin").content == content


def test_a_change_list_keeps_its_files_and_anyone_may_clone_them(make_server, lfs_git, content):
    api = Api(make_server(form="review"))
    source = local(lfs_git, {**ATTRIBUTES, "a.bin": content})
    ok(api.merge(propose(source, "art", remote=api.url("/project/art"))))
    clone = lfs_git.clone(api.server.git_url("/project", None), "clone")
    assert (clone.path / "art/a.bin").read_bytes() == content
    assert LfsApi(api.server, "/project/art", None).put(content).status_code == 401
