import pytest

from tests.monorepo.api import at_once
from tests.support.lfs import LfsApi
from tests.support.tokens import issue


def test_of_many_who_ask_at_once_one_gets_the_lock(server, place):
    askers = [LfsApi(server, place, issue(server, owner=name, write=[place])) for name in "abcd"]
    answers = at_once(lambda lfs: lfs.post("/locks", path="a.bin"), askers)
    assert sorted(each.status_code for each in answers) == [201, 409, 409, 409]
    assert len({each.json()["lock"]["id"] for each in answers}) == 1


def test_locks_are_listed_in_pages_and_found_by_path_or_id(server, place):
    ours, theirs = LfsApi(server, place), LfsApi(server, place, issue(server, write=[place]))
    LfsApi(server, f"{place}0").post("/locks", path="beside")
    a, b, c = (
        lfs.post("/locks", path=name).json()["lock"]
        for lfs, name in [(ours, "a"), (theirs, "b/é"), (ours, "c")]
    )
    first = ours.locks(limit=2)
    assert first["locks"] == [a, b]
    assert ours.locks(cursor=first["next_cursor"]) == {"locks": [c]}
    assert ours.locks(path="b/é") == ours.locks(id=b["id"]) == {"locks": [b]}
    assert ours.locks(path="a", id=b["id"]) == ours.locks(id="x") == {"locks": []}
    verdict = ours.post("/locks/verify", limit=2).json()
    assert (verdict["ours"], verdict["theirs"]) == ([a], [b])
    assert theirs.post("/locks/verify", cursor=verdict["next_cursor"]).json()["theirs"] == [c]


def test_a_token_locks_and_sees_only_within_its_scopes(server, place):
    held = LfsApi(server, place).post("/locks", path="other/a.bin").json()["lock"]
    unlock = f"/locks/{held['id']}/unlock"
    wide = LfsApi(server, place, issue(server, read=[place], write=[f"{place}/own"]))
    assert wide.post("/locks", path="own/a.bin").status_code == 201
    assert wide.post("/locks", path="other/b.bin").status_code == 403
    assert wide.post(unlock, force=True).status_code == 403
    token = issue(server, write=[f"{place}/own"])
    narrow = LfsApi(server, f"{place}/own", token)
    assert narrow.locks(id=held["id"]) == narrow.locks(path="../other/a.bin") == {"locks": []}
    assert narrow.post(unlock, force=True).status_code == 404
    assert LfsApi(server, place, token).post("/locks/verify").status_code == 404
    assert LfsApi(server, place).locks(path="other/a.bin") == {"locks": [held]}


@pytest.mark.parametrize("path", ["", "../a", "/a", "a//b", "a/", "a\0", "a" * 256, "a/" * 200])
def test_a_lock_needs_a_plain_path(server, place, path):
    for lfs in (LfsApi(server, place), LfsApi(server, "/")):
        refused = lfs.post("/locks", path=path)
        assert (refused.status_code, refused.json()["message"][:17]) == (400, "MONO_PATH_INVALID")
    assert LfsApi(server, place).locks() == {"locks": []}
