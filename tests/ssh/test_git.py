"""Stock Git over OpenSSH."""

import random
import re

import pytest
from dulwich.protocol import pkt_line

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import blob_id, grow, local, publish, refused_push
from tests.support.lfs import ATTRIBUTES
from tests.support.ssh import SshUser, ssh_url


def count_objects(repository):
    return len(repository("cat-file", "--batch-all-objects", "--batch-check").splitlines())


@pytest.mark.parametrize("version", [0, 2])
def test_clones_and_fetches_of_every_kind(server, user, git, place, version):
    large = random.Random(0).randbytes(3_000_000)  # More than SSH's window.
    source = publish(git, Api(server), place, {"a.txt": "a", "large": large})
    grow(source, 5)
    source("push")
    user.command.append("-oRekeyLimit=1M")
    own, url, setting = user.git(git), ssh_url(server, place), f"protocol.version={version}"
    traced = own.run("-c", setting, "ls-remote", url, env={"GIT_TRACE_PACKET": "1"})
    assert ("< version 2" in traced.stderr) == (version == 2)

    whole = own.clone(url, "whole", "-c", setting)
    shallow = own.clone(url, "shallow", "-c", setting, "--depth=1")
    partial = own.clone(url, "partial", "-c", setting, "--filter=blob:none", "--no-checkout")
    assert (whole.path / "large").read_bytes() == large
    assert shallow("rev-list", "--count", "HEAD") == "1"
    assert f"?{blob_id(b'a')}" in partial("rev-list", "--objects", "--missing=print", "HEAD")
    assert partial("show", "HEAD:a.txt") == "a"

    grow(whole, 60)  # The server has none of these, so agreeing takes several rounds.
    before, head = count_objects(whole), source.commit({"new.txt": "new"})
    source("push")
    for each in (whole, shallow):
        each("fetch")
        assert each("rev-parse", "origin/main") == head
    assert count_objects(whole) == before + 3
    assert len(list(whole.path.glob(".git/objects/pack/*.pack"))) == 2  # Its clone, and `grow`.
    shallow("fetch", "--deepen=2")
    assert shallow("rev-list", "--count", "origin/main") == "4"
    shallow("fetch", "--unshallow")
    assert shallow("rev-list", "origin/main") == source("rev-list", "HEAD")


@pytest.mark.parametrize("capability", ["multi_ack_detailed", "multi_ack", "ofs-delta"])
def test_version_0_is_answered_as_git_itself_answers_it(server, user, git, place, capability):
    source = publish(git, Api(server), place, {"a": "a"})
    common, head = source.head(), source.commit({"b": "b"})
    source("push")
    lines = [f"want {head} {capability}", "", f"have {common}", f"have {'1' * 40}", ""]
    lines += [f"have {'2' * 40}", "", "done"]
    request = b"".join(pkt_line(f"{line}\n".encode() if line else None) for line in lines)
    ours = user.run(server, f"git-upload-pack '{place}'", input=request).stdout
    theirs = source.run("upload-pack", ".", input=request, text=False).stdout
    assert b"no-done" not in ours
    # From after the refs up to the pack's count of objects.
    said = [re.search(rb"\n0000(.*?PACK.{8})", each, re.DOTALL)[1] for each in (ours, theirs)]
    assert said[0] == said[1]


def test_pushes_land_under_the_keys_owner(server, user, git, place):
    own = user.git(git)
    clone = own.clone(ssh_url(server, f"{place}/it's é"), "new")
    head = clone.commit({"large": random.Random(1).randbytes(3_000_000)})
    clone("push", "origin", "HEAD:main")
    assert "up-to-date" in clone.run("push", "origin", "HEAD:main").stderr
    assert Api(server).tip(f"{place}/it's é") == head
    assert server.sql("SELECT actor FROM monorepo_landing WHERE new_oid = $1", head)[0][0] == "dev"

    ok(Api(server).delete(place, "it's é"))
    assert "MONO_PATH_GONE" in refused_push(clone, "origin", "HEAD:main")
    clone("push", "-o", "restore", "origin", "HEAD:main")

    clone.commit({"too large": random.Random(2).randbytes(9_000_000)})
    assert "exceeds 8000000 bytes" in refused_push(clone, "origin", "HEAD:main")
    assert Api(server).tip(f"{place}/it's é") == head


def test_an_import_takes_branches_tags_and_deletions(server, user, git):
    source, url = local(user.git(git), {"a": "a"}), ssh_url(server, "/third-party/over-ssh.git")
    source("tag", "v1")
    source("push", url, "main", "main:side", "v1")
    source("push", url, ":side")  # It has no pack, and Git does not hang up after it.
    refs = Api(server).refs("/third-party/over-ssh")
    assert {"refs/heads/main", "refs/tags/v1"} == refs.keys() - {"HEAD"}


def test_a_push_is_answered_though_its_client_does_not_hang_up(server, user, git, place):
    source = local(git, {"a": random.Random(3).randbytes(100_000)})
    pack = source.run("pack-objects", "--revs", "--stdout", input=b"HEAD\n", text=False).stdout
    command = f"{'0' * 40} {source.head()} refs/heads/main\0report-status".encode()
    with user.start(server, f"git receive-pack {place[1:]}") as client:
        client.stdin.write(pkt_line(command) + b"0000" + pack)
        client.stdin.flush()
        assert client.stdout.read().endswith(b"unpack ok\n0017ok refs/heads/main\n0000")


def test_a_key_has_its_tokens_scopes(server, git, place, tmp_path):
    files = {"open/a": "a", "seen/b": "b", "secret/c": "secret"}
    staff = publish(git, Api(server), place, files)
    agent = SshUser(tmp_path).join(server, write=[f"{place}/open"], read=[f"{place}/seen"])
    own = agent.git(git)
    for hidden in ("/", place, f"{place}/secret", f"{place}/missing"):
        assert "that this token may read" in own.run("ls-remote", ssh_url(server, hidden)).stderr
    clone = own.clone(ssh_url(server, f"{place}/open"), "open")
    for version in (0, 2):
        guess = clone.run("-c", f"protocol.version={version}", "fetch", "origin", staff.head())
        assert guess.returncode and "not our ref" in guess.stderr
    clone.commit({"a": "changed"})
    clone("push")
    assert "not authorized" in refused_push(clone, ssh_url(server, f"{place}/seen"), "+main")


def test_a_protected_directory_changes_only_through_a_review(server, user, git):
    clone = user.git(git).clone(ssh_url(server, "/release"), "release")
    head, staff = clone.commit({"guarded/a": "a"}), Api(server)
    assert "-o review" in refused_push(clone)
    said = clone.run("push", "-o", "review", "origin", "HEAD:topic").stderr
    link = re.search(rf"{server.url}/-/reviews/(\w+)", said)[1]
    assert staff.merge(link).status_code == 409
    own_approval = Api(server, user.token["token"]).post(f"/cl/{link}/approve", head=head)
    assert own_approval.status_code == 403
    staff.post(f"/cl/{link}/approve", head=head).raise_for_status()
    ok(staff.merge(link))
    assert staff.text("/release/guarded/a") == "a"


def test_lfs_works_from_an_ssh_remote(server, user, lfs_git, place):
    own, content = user.git(lfs_git), b"large" * 1000
    source = local(own, {**ATTRIBUTES, "a.bin": content})
    source("remote", "add", "origin", ssh_url(server, f"{place}/a b"))
    source("push", "origin", "main")
    source("lfs", "lock", "a.bin")
    above = own.clone(ssh_url(server, place), "above")
    assert (above.path / "a b/a.bin").read_bytes() == content
    assert above("lfs", "locks").split("\t")[:2] == ["a b/a.bin", "dev"]
    above("lfs", "unlock", "a b/a.bin")
