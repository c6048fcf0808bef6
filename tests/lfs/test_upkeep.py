"""Backup, restore, check, removal and webhooks."""

import random
from contextlib import closing

import httpx
import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.confined import CLOSED
from tests.monorepo.repositories import publish
from tests.support import wait_until
from tests.support.contract import validator_for
from tests.support.lfs import LfsApi, oid_of, pointer_to
from tests.support.tokens import issue
from tests.webhooks.receiver import Receiver


def files_of(server, content):
    return list(server.data_dir.glob(f"objects/lfs/*/{oid_of(content)}*"))


def test_a_backup_restores_objects_links_and_locks_and_check_names_damage(make_server, tmp_path):
    server, content = make_server(CLOSED), random.Random(0).randbytes(3_000_000)
    lfs = LfsApi(server, "/project")
    lfs.put(content)
    ok(Api(server).create("/project/a", "a.bin", pointer_to(content)))
    lock = lfs.post("/locks", path="a/a.bin").json()["lock"]
    tokens = {scope: issue(server, read=[scope]) for scope in ("/project/a", "/project/b")}
    server.admin("backup", tmp_path / "backup")

    restored = make_server(CLOSED, start=False)
    restored.admin("restore", tmp_path / "backup")
    restored.start().admin("check")
    assert [LfsApi(restored, *each).can_read(content) for each in tokens.items()] == [True, False]
    assert LfsApi(restored, "/project").locks() == {"locks": [lock]}
    assert LfsApi(restored, "/project").post("/locks", path="next").status_code == 201

    (file,) = files_of(server, content)
    file.write_bytes(content[::-1])
    with pytest.raises(httpx.RemoteProtocolError):
        lfs.get(content)
    checked = server.admin("check", check=False)
    assert checked.returncode and f"{file.name} is corrupt" in checked.stdout + checked.stderr
    file.unlink()
    assert lfs.get(content).status_code == 503
    checked = server.admin("check", check=False)
    assert checked.returncode and f"{file.name} is missing" in checked.stdout + checked.stderr


def test_removing_an_import_deletes_what_only_it_had(server, git, place, content):
    api, path, shared = Api(server), "/third-party/doomed", content + b" shared"
    lfs = LfsApi(server, path)
    lfs.put(content)
    lfs.put(shared)
    lfs.post("/locks", path="a.bin")
    publish(git, api, path, {"a.bin": pointer_to(content), "b.bin": pointer_to(shared)})
    ok(api.create(place, "b.bin", pointer_to(shared)))
    assert ok(api.remove_import(path))["outcome"] == "removed"
    assert (files_of(server, content), lfs.locks()) == ([], {"locks": []})
    assert (lfs.can_read(content), lfs.can_read(shared)) == (False, True)
    assert not LfsApi(server, path, issue(server, read=[path])).can_read(shared)


def test_uploads_are_announced_to_the_targets_that_ask(make_server, content):
    wishes = {
        "above": {"lfs_paths": ["/project"]},
        "beside": {"lfs_paths": ["/project/ap"]},
        "all": {"include_unscoped_lfs": True},
        "deaf": {"lfs_paths": ["/"], "events": ["repo.push"]},
    }
    common = {"secret": "hex:" + "00" * 32, "events": ["lfs.object.uploaded"]}
    with closing(Receiver().start()) as receiver:
        targets = [
            common | wish | {"id": name, "url": f"{receiver.url}/{name}"}
            for name, wish in wishes.items()
        ]
        server = make_server({"storage_events": {"enabled": True, "targets": targets}}, form="open")
        lfs = LfsApi(server, "/project/app", None)
        lfs.put(content, size=1)
        lfs.put(content)
        lfs.put(content)
        LfsApi(server, "/doc", None).batch("upload", content)
        wait_until(lambda: not server.sql("SELECT 1 FROM agent_capture_webhook_outbox"))
    heard = [(each.path, each.envelope["scope"]["repo_path"]) for each in receiver.deliveries]
    assert sorted(heard) == [("/above", "/project/app"), ("/all", "/doc"), ("/all", "/project/app")]
    envelope = receiver.deliveries[0].envelope
    validator_for(server.document, {"$ref": "#/components/schemas/LfsEnvelope"}).validate(envelope)
    assert envelope["data"] == {"oid": oid_of(content), "size": 550, "actor": "anonymous"}
