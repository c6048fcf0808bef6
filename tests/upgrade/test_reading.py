"""All that the first release stored reads back as it did then. No test here may write."""

import pytest

from monotrunk.storage.migrations import migration_files
from tests.support import wait_until
from tests.upgrade.snapshot import ask, clone_name


@pytest.fixture(params=["old_trunk", "old_review"])
def old(request, from_backup):
    return request.getfixturevalue(request.param)


# The release took a directory's own commit for one of `/`, and so found no file in it.
OWN_COMMIT = "/api/v1/blob?path=%2Fproject%2Fapp%2Fsrc%2Fmain.py&refs="


def without_additions(now, then):
    """`now`, less the fields that answers have gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_every_migration_has_run(old):
    applied = {version for (version,) in old.server.sql("SELECT version FROM storage_migration")}
    assert applied == migration_files().keys()


def test_the_api_answers_as_it_did(old):
    clients = {token: old.server.client(token) for token in {each["token"] for each in old.answers}}
    for each in old.answers:
        answer = ask(clients[each["token"]], *each["question"])
        expected = each["answer"]
        if each["question"][1].startswith(OWN_COMMIT) and expected["content"]["data"] is None:
            expected = expected | {"content": expected["content"] | {"data": "print(1)\n"}}
        assert without_additions(answer, expected) == expected, each["question"]


def test_every_path_has_its_refs_and_its_whole_history(old, git):
    for path, refs in old.refs.items():
        url = old.server.git_url(path)
        assert git("ls-remote", url).splitlines() == refs, path
        git.clone(url, clone_name(path), "--mirror")("fsck", "--strict")


def test_queued_webhooks_are_delivered(old_trunk, receiver):
    wait_until(lambda: len(receiver.deliveries) >= len(old_trunk.webhooks) > 0)
    assert sorted(each.body.decode() for each in receiver.deliveries) == sorted(old_trunk.webhooks)
