"""Knowing an id gives a confined reader no object."""

import random

import pytest

from monotrunk.monorepo.lfs.pointers import parse_pointer
from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import clone, publish
from tests.support.lfs import LfsApi, oid_of, pointer_to
from tests.support.tokens import issue


def reads(server, scope, content):
    return LfsApi(server, scope, issue(server, read=[scope])).can_read(content)


def by_push(api, git, directory, text):
    publish(git, api, directory, {"sub/a.bin": text})


def by_large_push(api, git, directory, text):
    publish(git, api, directory, {"sub/a.bin": text, "noise": random.randbytes(300_000)})


def by_create(api, git, directory, text):
    ok(api.create(f"{directory}/sub", "a.bin", text))


def by_save(api, git, directory, text):
    by_create(api, git, directory, "")
    ok(api.save(f"{directory}/sub/a.bin", text))


def by_commit(api, git, directory, text):
    changes = [
        {"op": "write", "path": f"{directory}/first/a.bin", "content": text},
        {"op": "move", "path": f"{directory}/first", "to": f"{directory}/sub"},
    ]
    api.post("/commit", message="Write", changes=changes).raise_for_status()


@pytest.mark.parametrize("write", [by_push, by_large_push, by_create, by_save, by_commit])
def test_a_pointer_links_only_what_its_writer_can_read_or_uploads(
    server, git, place, content, write
):
    LfsApi(server, f"{place}/secret").put(content)
    outsider, insider = f"{place}/outsider", f"{place}/insider"
    ok(Api(server).mkdir("/project", place.rpartition("/")[2]))
    token = issue(server, write=[outsider])
    write(Api(server, token), git, outsider, pointer_to(content))
    guessing = LfsApi(server, outsider, token)
    assert not guessing.can_read(content)
    assert Api(server, token).get("/raw", path=f"{outsider}/sub/a.bin").text == pointer_to(content)
    assert "upload" in guessing.batch("upload", content).json()["objects"][0]["actions"]

    allowed = issue(server, write=[insider], read=[f"{place}/secret"])
    write(Api(server, allowed), git, insider, pointer_to(content))
    assert reads(server, f"{insider}/sub", content)
    assert not any(reads(server, f"{insider}/{near}", content) for near in ("su", "s_b", "%"))

    LfsApi(server, place).put(content)  # Another's upload does not answer for its pointer.
    assert not guessing.can_read(content)
    guessing.put(content)
    assert reads(server, f"{outsider}/sub", content)


def test_merging_and_moving_vouch_for_nobody(server, git, place, content):
    staff, inner = Api(server), f"{place}/inner"
    LfsApi(server, f"{place}/secret").put(content)
    above = publish(git, staff, place, {"inner/a": "a", "secret/a.bin": pointer_to(content) + "\n"})
    by_create(Api(server, issue(server, write=[inner])), git, inner, pointer_to(content))
    above.commit({"own": "own"})
    above("pull", "--no-rebase", "--no-edit")
    above("push")
    above("mv", "inner/sub/a.bin", "inner/b.bin")
    above.commit({})
    above("push")
    ok(staff.move(inner, "b.bin", inner, "c.bin", is_directory=False))
    assert not reads(server, inner, content)


def move_by_api(api, above, place):
    ok(api.move(place, "old_%", place, "new"))


def move_by_push(api, above, place):
    above("mv", "old_%", "new")
    above.commit({})
    above("push")


@pytest.mark.parametrize("move", [move_by_api, move_by_push])
def test_a_move_carries_the_links_of_a_whole_history(server, git, place, content, move):
    api, earlier, neighbours = Api(server), content + b" earlier", content + b" neighbour"
    for each in (content, earlier, neighbours):
        LfsApi(server, place).put(each)
    files = {"old_%/gone.bin": pointer_to(earlier), "old_%2/a.bin": pointer_to(neighbours)}
    above = publish(git, api, place, files)
    above.commit({"old_%/gone.bin": None, "old_%/deep/a.bin": pointer_to(content)})
    above("push")
    assert not reads(server, f"{place}/new", content)
    move(api, above, place)
    readable = [reads(server, f"{place}/new", each) for each in (content, earlier, neighbours)]
    assert readable == [True, True, False]


def test_a_move_carries_a_history_whose_pointers_are_all_gone(server, git, place, content):
    LfsApi(server, place).put(content)
    above = publish(git, Api(server), place, {"old_%/a.bin": pointer_to(content), "old_%/b": "b"})
    above.commit({"old_%/a.bin": None})
    move_by_push(None, above, place)
    assert reads(server, f"{place}/new", content)


def test_a_move_carries_what_was_only_uploaded(server, git, place, content):
    """As for the pointers that were stored before there was LFS."""
    above = publish(git, Api(server), place, {"old_%/b": "b"})
    LfsApi(server, f"{place}/old_%").put(content)
    move_by_push(None, above, place)
    assert reads(server, f"{place}/new", content)


@pytest.mark.parametrize("target", ["public", "fresh"])
def test_a_file_from_a_deleted_directory_brings_only_its_own(server, git, place, content, target):
    hidden = content + b" hidden"
    for each in (content, hidden):
        LfsApi(server, place).put(each)
    files = {"secret/a.bin": pointer_to(content), "secret/b.bin": pointer_to(hidden)}
    above = publish(git, Api(server), place, files | {"public/c": "c"})
    above.commit(dict.fromkeys(files) | {f"{target}/a.bin": pointer_to(content)})
    above("push")
    assert [reads(server, f"{place}/{target}", each) for each in (content, hidden)] == [True, False]


def test_a_merged_move_carries_what_the_directory_got_meanwhile(server, git, place, content):
    api = Api(server)
    LfsApi(server, place).put(content)
    clone = publish(git, api, place, {"old/a": "a"})
    clone("mv", "old", "new")
    clone.commit({})
    clone("push", "origin", "HEAD:topic")
    ok(api.create(f"{place}/old", "b.bin", pointer_to(content)))
    ok(api.delete(f"{place}/old", "b.bin", is_directory=False))
    ok(api.merge(api.post("/cl", path=place, branch="topic", title="Move").json()["link"]))
    moved = git.clone(server.git_url(f"{place}/new"), "moved")
    assert oid_of(content) in moved("log", "--patch")
    assert reads(server, f"{place}/new", content)


@pytest.mark.parametrize("mover", ["main", "topic"])
def test_a_merge_links_a_version_that_it_takes_to_a_moved_file(server, git, place, content, mover):
    api, newer = Api(server), content + b" newer"
    for each in (content, newer):
        LfsApi(server, place).put(each)
    clone = publish(git, api, place, {"old/a.bin": pointer_to(content)})
    start, editor = clone.head(), "topic" if mover == "main" else "main"
    clone("mv", "old", "new")
    clone.commit({})
    clone("push", "origin", f"HEAD:{mover}")
    clone("reset", "--hard", start)
    clone.commit({"old/a.bin": pointer_to(newer)})
    clone("push", "origin", f"HEAD:{editor}")
    assert not reads(server, f"{place}/new", newer)
    ok(api.merge(api.post("/cl", path=place, branch="topic", title="Art").json()["link"]))
    assert api.text(f"{place}/new/a.bin") == pointer_to(newer)
    assert reads(server, f"{place}/new", newer)


def test_a_copy_that_sends_no_pointer_is_linked(server, git, place, content):
    LfsApi(server, place).put(content)
    publish(git, Api(server), place, {"one/a.bin": pointer_to(content)})
    other = clone(git, Api(server), place)
    other.commit({"two/a.bin": pointer_to(content)})
    other("push")
    assert reads(server, f"{place}/two", content)


def test_a_refused_write_links_nothing(server, place, content):
    LfsApi(server, place).put(content)
    changes = [
        {"op": "write", "path": f"{place}/sub/a.bin", "content": pointer_to(content)},
        {"op": "delete", "path": f"{place}/missing"},
    ]
    assert Api(server).post("/commit", message="Write", changes=changes).status_code == 404
    assert not reads(server, f"{place}/sub", content)


def test_a_reader_is_served_only_at_addresses_that_it_may_read(server, place, content):
    LfsApi(server, f"{place}/a").put(content)
    outside = LfsApi(server, place, issue(server, read=[f"{place}/a"]))
    assert outside.batch("download", content).status_code == outside.get(content).status_code == 404


@pytest.mark.parametrize(
    ("old", "new", "is_pointer"),
    [
        ("\n", "\r\n", True),
        ("\n", "\n\n", True),
        ("oid ", f"ext-0-zip sha256:{'0' * 64}\noid ", True),
        ("git-lfs.github", "hawser.github", True),
        ("size 1\n", "size 1\nand more\n", False),
        ("size 1\n", "size 1" + "\n" * 1000, False),
        ("sha256", "sha512", False),
    ],
)
def test_pointers_are_read_as_the_client_reads_them(old, new, is_pointer):
    parsed = parse_pointer(pointer_to(b"x").replace(old, new).encode())
    assert parsed == ((oid_of(b"x"), 1) if is_pointer else None)
