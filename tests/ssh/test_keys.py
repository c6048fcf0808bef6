"""Keys on tokens, and the tickets that they get for Git LFS."""

import json
import subprocess

import pytest
from dulwich.protocol import pkt_line

from tests.monorepo.api import Api
from tests.monorepo.repositories import publish
from tests.support import PUSH_TOKEN
from tests.support.lfs import LfsApi
from tests.support.ssh import SshUser
from tests.support.tokens import admin_token, issue_token


def is_let_in(server, user):
    return user.run(server, "git-upload-pack '/project'").returncode == 0


def add(server, token, key, secret=None):
    client = server.client(secret or token["token"])
    return client.post(f"/api/v1/tokens/{token['id']}/keys", json={"key": key})


@pytest.mark.parametrize(("kind", "bits"), [("ecdsa", 384), ("rsa", 2048)])
def test_other_kinds_of_key_work_too(server, tmp_path, kind, bits):
    user = SshUser(tmp_path, kind, bits).join(server)
    assert is_let_in(server, user)
    printed = subprocess.check_output(["ssh-keygen", "-lf", user.public_file], text=True)
    assert printed.split()[1:3] == [user.key["fingerprint"], user.key["label"]]


def test_an_unknown_key_is_denied(server, stranger):
    assert b"Permission denied (publickey)" in stranger.run(server, "git-upload-pack /").stderr


def test_a_key_ends_with_its_token_and_is_then_free(server, user):
    other = issue_token(server, owner="other")
    for secret, is_told in ((other["token"], False), (admin_token(server), True)):
        taken = add(server, other, user.public_key, secret)
        assert (taken.status_code, f"token {user.token['id']};" in taken.text) == (409, is_told)
    assert add(server, user.token, user.public_key).json() == user.key
    user.api.delete(f"{server.url}/api/v1/tokens/{user.token['id']}").raise_for_status()
    assert not is_let_in(server, user)
    assert add(server, other, user.public_key).status_code == 201
    assert b"you are other" in user.run(server).stderr


def test_an_open_connection_loses_a_removed_key(server, user, tmp_path_factory):
    control = tmp_path_factory.mktemp("c") / "s"
    shared = ("-S", str(control))
    with user.start(server, "git-upload-pack '/project'", options=("-M", *shared)) as first:
        assert first.stdout.read(4)
        assert user.run(server, "git-upload-pack '/project'", options=shared).returncode == 0
        assert user.api.delete(f"/keys/{user.key['id']}").status_code == 204
        refused = user.run(server, "git-upload-pack '/project'", options=shared)
        assert b"this key was removed" in refused.stderr
    assert user.api.get("/keys").json()["items"] == []
    audit = server.client(admin_token(server)).get("/api/v1/audit", params={"limit": 2}).json()
    assert [each["action"] for each in audit["items"]] == ["token.remove_key", "token.add_key"]


@pytest.mark.parametrize("kind", ["version 0", "version 2", "push"])
def test_an_open_command_loses_a_revoked_token(server, user, git, place, kind):
    source = publish(git, Api(server), place, {"a": "a"})
    old, new = source.head(), source.commit({"b": "b"})
    pack = source.run("pack-objects", "--revs", "--stdout", input=b"HEAD\n", text=False).stdout
    request = {
        "version 0": pkt_line(f"want {old}\n".encode()) + b"0000" + pkt_line(b"done\n"),
        "version 2": pkt_line(b"command=ls-refs\n") + b"0000",
        "push": pkt_line(f"{old} {new} refs/heads/main\0report-status".encode()) + b"0000" + pack,
    }[kind]
    command = f"git-{'receive' if kind == 'push' else 'upload'}-pack {place}"
    options = ["-oSetEnv=GIT_PROTOCOL=version=2"] if kind == "version 2" else []
    with user.start(server, command, options=options) as client:
        assert client.stdout.read(4)
        client.stdin.write(request[:-1])
        client.stdin.flush()
        user.api.delete(f"{server.url}/api/v1/tokens/{user.token['id']}").raise_for_status()
        assert b"its token has ended" in client.communicate(request[-1:], 30)[1]
    assert Api(server).tip(place) == old


def test_only_who_may_revoke_a_token_gives_it_keys(server, stranger):
    token, key = issue_token(server, owner="dev"), stranger.public_key
    sibling, outsider = (issue_token(server, owner=each)["token"] for each in ("dev", "other"))
    secrets = (sibling, outsider, PUSH_TOKEN, admin_token(server))
    assert [add(server, token, key, each).status_code for each in secrets] == [403, 404, 403, 201]


def test_what_is_no_sound_public_key_is_refused(server, stranger, tmp_path):
    token, (_, encoded, _) = issue_token(server), stranger.public_key.split()
    faulty = [
        stranger.key_file.read_text(),
        f"ssh-ed25519 {encoded[:-8]}",
        f"ssh-rsa {encoded}",
        f'command="sh" {stranger.public_key}',
        SshUser(tmp_path, "rsa", 1024).public_key,
    ]
    answers = [add(server, token, each) for each in faulty]
    assert [each.status_code for each in answers] == [400] * len(faulty)
    assert "PRIVATE" not in answers[0].text and "2048 bits" in answers[-1].text


def test_a_ticket_is_good_for_lfs_at_one_path_while_its_key_is(server, user, place):
    def with_ticket(operation, path=place):
        answer = json.loads(user.run(server, f"git-lfs-authenticate {place} {operation}").stdout)
        assert answer["href"] == f"{server.url}{place}.git/info/lfs"
        lfs = LfsApi(server, path, None)
        lfs.http.headers.update(answer["header"])
        return lfs

    up, down, elsewhere = with_ticket("upload"), with_ticket("download"), with_ticket("upload", "/")
    assert [each.put(b"ticket").status_code for each in (up, down, elsewhere)] == [200, 403, 401]
    assert down.can_read(b"ticket")
    assert up.http.get("/api/v1/tree", params={"path": place}).status_code == 401
    server.sql("UPDATE auth_ssh_ticket SET expires_at = now() WHERE NOT may_write")
    assert (down.get(b"ticket").status_code, up.get(b"ticket").status_code) == (401, 200)
    user.api.delete(f"{server.url}/api/v1/tokens/{user.token['id']}").raise_for_status()
    assert up.get(b"ticket").status_code == 401
