"""A confined reader gets no content and no name from outside its scopes, whatever ids it knows."""

import hashlib
import random
import zlib

import pytest
from dulwich.protocol import pkt_line

from tests.monorepo.api import UNKNOWN_ID, at_once, ok, refusal
from tests.monorepo.confined import CLOSED, OUTSIDE, SCOPE, SECRET, WORD, build_world
from tests.monorepo.repositories import (
    blob_id,
    clone,
    propose,
    publish,
    refused_push,
    unique,
    write_commit,
    write_tree,
)
from tests.monorepo.wire import MAIN, NO_ID, fetch_answer, pack_of, post_service, raw_push
from tests.support import Git
from tests.support.damage import KINDS, damage_a_file
from tests.support.tokens import issue


@pytest.fixture(scope="module")
def world(make_server, lab):
    return build_world(make_server(CLOSED), Git(lab.new_directory()))


@pytest.fixture(scope="module")
def reviewed(make_server, lab):
    return build_world(make_server(CLOSED, form="review"), Git(lab.new_directory()))


def everything_in(repository):
    objects = repository.run("cat-file", "--batch-all-objects", "--batch", text=False).stdout
    return objects + repository("for-each-ref").encode()


def answer(response, *echoed):
    text = response.text
    for each in echoed:
        text = text.replace(each, "…")
    return response.status_code, text


@pytest.mark.parametrize("version", [0, 2])
@pytest.mark.parametrize("options", [[], ["--depth=1"], ["--filter=blob:none"], ["--mirror"]])
def test_a_clone_has_the_directory_and_nothing_else(world, git, version, options):
    url = world.agent.url(SCOPE)
    copy = git.clone(url, unique(), "--config", f"protocol.version={version}", *options)
    if "--depth=1" in options:
        copy("fetch", "--unshallow")
    assert copy.head() == world.staff.tip(SCOPE)
    assert copy("show", "HEAD~:a.txt") == "a"
    assert copy("tag") == "own"
    assert WORD.encode() not in everything_in(copy)


@pytest.mark.parametrize("version", [0, 2])
def test_an_id_from_outside_cannot_be_fetched(world, git, version):
    def fetch(api, oid, *options):
        repository = git.init(unique())
        command = ("-c", f"protocol.version={version}", "fetch", *options, api.url(SCOPE), oid)
        finished = repository.run(*command)
        return finished.returncode, everything_in(repository)

    assert WORD.encode() in fetch(world.staff, world.ids["commit"])[1]
    for oid in world.ids.values():
        status, received = fetch(world.agent, oid)
        assert (bool(status), received) == (True, b"")
    assert fetch(world.agent, world.ids["commit"], "--depth=1", "--filter=tree:0")[1] == b""


def test_negotiation_tells_an_outside_id_from_no_other(world):
    def ask(oid, *lines):
        arguments = b"".join(pkt_line(f"{line}\n".encode()) for line in lines)
        body = pkt_line(b"command=fetch\n") + b"0001" + arguments + b"0000"
        headers = {"git-protocol": "version=2"}
        response = post_service(world.agent, SCOPE, "git-upload-pack", body, **headers)
        status, said, pack = fetch_answer(response)
        return status, [line.replace(oid.encode(), b"...") for line in said], pack

    want = f"want {world.agent.tip(SCOPE)}"
    for form in ("want {}", "have {}", "shallow {}", "deepen-not {}", "filter sparse:oid={}"):
        extra = ["no-progress", "thin-pack", *([] if form.startswith("have") else ["done"])]
        unknown = ask(UNKNOWN_ID, want, form.format(UNKNOWN_ID), *extra)
        for oid in (world.ids["commit"], world.ids["blob"]):
            assert ask(oid, want, form.format(oid), *extra) == unknown, form


@pytest.mark.parametrize("path", ["/", "/project", "/project/team", OUTSIDE, "/third-party/lib"])
def test_no_other_directory_can_be_cloned(world, path):
    missing = answer(world.agent.info_refs("/project/none"), '"/project/none"')
    assert missing[0] == 404
    assert answer(world.agent.info_refs(path), f'"{path}"') == missing
    assert post_service(world.agent, path, "git-upload-pack", b"0000").status_code == 404


def test_listings_show_only_the_way_to_a_scope(world):
    agent = world.agent
    assert agent.names("/") == ["project", "third-party"]
    assert agent.names("/project/team") == ["app"]
    assert agent.names("/third-party") == ["lib"]
    assert agent.names("/third-party/lib") == ["src"]
    assert agent.text("/third-party/lib/src/x.c") == "int x;\n"
    for path in (f"{SCOPE}/sub", "/third-party/lib/src", "project//team/./app"):
        listing = agent.get("/tree", path=path)
        assert ok(listing)["file_tree"]
        assert WORD not in listing.text
    assert agent.get("/file/tree", path="/project/team").content.count(b"\0") >= 1
    assert WORD.encode() not in agent.get("/file/tree", path="/project/team").content


@pytest.mark.parametrize("route", ["/tree", "/blob", "/file/tree", "/tags/list"])
def test_what_lies_outside_looks_as_if_it_did_not_exist(world, route):
    for real in (
        OUTSIDE,
        f"{OUTSIDE}/{WORD}.txt",
        f"/third-party/{WORD}",
        f"/third-party/lib/{WORD}",
    ):
        found, missing = (
            answer(world.agent.get(route, path=real.replace(WORD, name), page=1, per_page=9), name)
            for name in (WORD, "absent")
        )
        assert found == missing
    assert world.agent.text(f"{SCOPE}/../{WORD}/{WORD}.txt") is None


def test_a_blob_is_served_by_id_only_if_it_is_within_reach(world):
    for content in (b"a\n", b"a2\n"):
        assert world.agent.get(f"/file/blob/{blob_id(content)}").content == content
    for copies, path in ((1, SCOPE), (2, f"/third-party/{WORD}"), (3, "/third-party/lib/src")):
        oid = blob_id(SECRET.encode() * copies)
        assert world.staff.get(f"/file/blob/{oid}", path=path).status_code == 200
        unknown = answer(world.agent.get(f"/file/blob/{UNKNOWN_ID}", path=path), UNKNOWN_ID)
        assert answer(world.agent.get(f"/file/blob/{oid}", path=path), oid) == unknown


def test_a_revision_from_outside_is_unknown(world):
    for oid in (world.ids["root"], world.ids["commit"]):
        unknown = answer(world.agent.get("/tree", path=SCOPE, refs=UNKNOWN_ID), UNKNOWN_ID)
        assert answer(world.agent.get("/tree", path=SCOPE, refs=oid), oid) == unknown
    assert world.agent.get("/tree", path=SCOPE, refs=f"{WORD}-tag").status_code == 404


def test_tags_that_point_outside_are_not_shown_and_cannot_be_made(world):
    agent = world.agent
    assert world.staff.tags(SCOPE)["total"] == 3
    listed = agent.tags(SCOPE)
    assert (listed["total"], [tag["name"] for tag in listed["items"]]) == (1, ["own"])
    for path, name in ((SCOPE, f"{WORD}-root"), (SCOPE, f"{WORD}-light"), (OUTSIDE, f"{WORD}-tag")):
        assert agent.get_tag(path, name).status_code == 404
    assert agent.delete_tag(SCOPE, f"{WORD}-light").status_code == 404
    assert WORD not in agent.info_refs(SCOPE, "git-receive-pack").text
    assert refusal(agent.tag(SCOPE, "mine", target=world.ids["commit"]))[0] == 404
    assert refusal(agent.tag(f"{SCOPE}/none", "mine"))[0] == 404
    # It may read this commit, but the tag would be hidden from it at once.
    assert refusal(agent.tag(f"{SCOPE}/none", "mine", target=agent.tip(SCOPE)))[0] == 404
    ok(agent.tag(SCOPE, "mine", target=agent.tip(SCOPE)))
    ok(agent.delete_tag(SCOPE, "mine"))


@pytest.mark.parametrize("way", ["blob", "tree", "parent", "head", "delta"])
def test_a_push_cannot_name_what_the_pusher_cannot_reach(world, git, way):
    """The same push lands for one who can read the object, so it is the scope that refuses it."""
    hidden, ids = world.hidden, world.ids
    if way in ("blob", "tree"):
        mode = "100644" if way == "blob" else "40000"
        head = write_commit(hidden, write_tree(hidden, (mode, unique().encode(), ids[way])))
        pack = pack_of(hidden, head, f"^{ids[way]}")
    elif way == "parent":
        head = write_commit(hidden, ids["tree"], ids["commit"], message=unique())
        pack = pack_of(hidden, head, f"^{ids['commit']}")
    elif way == "head":
        head, pack = ids["commit"], pack_of(hidden)
    else:
        content = SECRET.encode()[:100]
        head = write_commit(hidden, write_tree(hidden, ("100644", b"f", blob_id(content))))
        pack = thin_pack(hidden, head, ids["blob"], len(SECRET), len(content))
    updates = [(NO_ID, head, MAIN)]
    assert raw_push(world.agent, f"{SCOPE}/{unique()}", updates, pack)[MAIN] != "ok"
    assert raw_push(world.staff, f"/doc/{unique()}", updates, pack)[MAIN] == "ok"


def thin_pack(repository, commit, base, base_size, size):
    """The commit, its tree, and its one blob as a delta that copies the start of `base`."""

    listed = f"{commit}\n{repository('rev-parse', f'{commit}^{{tree}}')}\n".encode()
    whole = repository.run("pack-objects", "--stdout", input=listed, text=False).stdout
    delta = bytes([base_size & 127 | 128, base_size >> 7, size, 0x90, size])
    entry = bytes([0x70 | len(delta)]) + bytes.fromhex(base) + zlib.compress(delta)
    pack = whole[:8] + (3).to_bytes(4) + whole[12:-20] + entry
    return pack + hashlib.sha1(pack).digest()


def test_work_goes_on_as_usual_inside_the_scope(world, git):
    place = f"/doc/{unique()}"
    agent = world.staff.using(issue(world.staff.server, owner="worker", write=[place]))
    repository = publish(git, agent, place, {"f": SECRET.replace(WORD, "plain")})
    follower = clone(git, agent, place)
    for number in range(10):  # More than a subset has layers.
        repository.commit({"f": SECRET.replace(WORD, "plain") + str(number)})
        repository("push")
        follower("pull", "--ff-only")
    ok(agent.create(place, "made"))
    copy = clone(git, agent, place)
    copy("fsck", "--strict")
    assert copy("rev-parse", "HEAD~") == follower.head() == repository.head()

    ok(world.staff.move("/doc", place.removeprefix("/doc/"), "/doc", f"{WORD}-{unique()}"))
    told = refused_push(copy)
    assert "MONO_PATH_GONE" in told
    assert WORD not in told
    assert agent.get(f"/file/blob/{blob_id(b'text' + bytes([10]))}").status_code == 404


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_subset_is_built_again(world, git, kind):
    clone(git, world.agent, SCOPE, "--bare")
    subsets = world.staff.server.data_dir / "cache/git/0/subsets"
    rng = random.Random(kind.__name__)
    for subset in list(subsets.iterdir()):
        damage_a_file(rng, subset, kind)
    copy = clone(git, world.agent, SCOPE, "--bare")
    copy("fsck", "--strict")
    assert WORD.encode() not in everything_in(copy)


def test_change_lists_outside_do_not_exist(reviewed, git):
    agent = reviewed.agent
    copy = clone(git, agent, SCOPE)
    head = copy.commit({"c.txt": "proposed\n"})
    link = propose(copy, "topic")
    assert [each["link"] for each in agent.change_lists()["items"]] == [link]
    assert (agent.change_lists()["total"], reviewed.staff.change_lists()["total"]) == (1, 2)
    assert agent.get(f"/cl/{reviewed.link}/detail").status_code == 404
    git.init(unique())("fetch", agent.url(SCOPE), head)
    ok(agent.post(f"/cl/{link}/close"))
    assert git.init(unique()).run("fetch", agent.url(SCOPE), head).returncode


def test_a_write_does_not_tell_whether_a_hidden_change_list_exists(reviewed):
    agent, staff = reviewed.agent, reviewed.staff

    def write(link):
        return agent.create(SCOPE, unique(), mode={"try_reuse": link})

    theirs = ok(staff.create(OUTSIDE, unique(), mode="force_create"))["cl_link"]
    for link in (reviewed.link, theirs):
        assert answer(write(link), link) == answer(write("AAAAAAAA"), "AAAAAAAA")
    own = ok(write(None))["cl_link"]
    assert ok(write(own))["cl_link"] == own


def test_scopes_confine_nobody_where_anyone_may_read(trunk):
    narrow = trunk.using(issue(trunk.server, owner="narrow", read=["/doc"]))
    assert narrow.text("/project/fixed/a.txt") == "a\n"


def test_a_clash_does_not_name_a_hidden_tag(world, git):
    place = f"/doc/{unique()}"
    agent = world.staff.using(issue(world.staff.server, write=[place]))
    publish(git, agent, place, {"f": "f\n"})
    ok(world.staff.tag(place, f"release/{WORD}", target=world.ids["root"]))
    assert WORD in refusal(world.staff.tag(place, "release"))[1]
    assert refusal(agent.tag(place, "release")) == (400, "Tag 'release' conflicts with another tag")


def test_a_file_saved_from_a_deleted_directory_brings_none_of_its_neighbours(world, git):
    place, secrets = f"/doc/{unique()}", {f"old/{WORD}{n}": SECRET * n for n in (1, 2)}
    repository = publish(git, world.staff, place, {"old/licence": "free\n", **secrets})
    repository("rm", "-r", "old")
    repository.commit({"new/licence": "free\n"}, "Keep the licence")
    repository("push")
    reader = world.staff.using(issue(world.staff.server, read=[f"{place}/new"]))
    copy = clone(git, reader, f"{place}/new")
    assert copy("show", "HEAD:licence") == "free"
    assert WORD.encode() not in everything_in(copy)


def test_a_submodule_entry_gives_no_way_to_the_object_that_it_names(world, git):
    place = f"/doc/{unique()}"
    agent = world.staff.using(issue(world.staff.server, write=[place]))
    repository = publish(git, agent, place, {"f": "f\n"})
    for name in ("commit", "tree"):
        repository("update-index", "--add", "--cacheinfo", f"160000,{world.ids[name]},{name}")
    repository("commit", "-m", "Link")
    repository("push")
    assert WORD not in agent.get("/tree", path=f"{place}/tree").text
    repository("rm", "--cached", "commit", "tree")
    repository.commit({"commit/f": "f\n", "tree/f": "f\n"})
    repository("push")
    for path in (place, f"{place}/commit", f"{place}/tree"):
        assert WORD.encode() not in everything_in(clone(git, agent, path))


def test_readers_of_one_root_each_see_their_own_scopes_as_they_now_are(world, git):
    place = f"/doc/{unique()}"
    publish(git, world.staff, place, {"a/f": "f\n", "b/f": "f\n"})
    a, b = (world.staff.using(issue(world.staff.server, read=[f"{place}/{n}"])) for n in "ab")
    assert [each.names(place) for each in (a, b, a, b)] == [["a"], ["b"]] * 2
    ok(world.staff.create(f"{place}/a", "g"))
    assert a.names(f"{place}/a") == ["f", "g"]


def test_clones_that_race_pushes_are_whole_and_leave_few_layers(world, git):
    place = f"/doc/{unique()}"
    agent = world.staff.using(issue(world.staff.server, write=[place]))
    publish(git, agent, place, {"f": "f\n"})

    def work(number):
        for turn in range(4):
            ok(agent.create(place, f"{number}-{turn}"))
            clone(git, agent, place, "--bare")("cat-file", "-e", f"HEAD:{number}-{turn}")

    subsets = world.staff.server.data_dir / "cache/git/0/subsets"
    before = set(subsets.glob("*"))
    at_once(work, range(4))
    ok(agent.create(place, "last"))
    clone(git, agent, place, "--bare")("fsck", "--strict")
    (subset,) = set(subsets.glob("*")) - before
    assert len(list(subset.glob("*/pack"))) <= 8


def test_a_merge_cannot_claim_to_have_moved_a_directory_from_outside(world, git):
    """Above, the parents of a merge differ also in what happened outside meanwhile."""
    place, staff = f"/doc/{unique()}", world.staff
    files = {"gone/licence": "free\n", f"gone/{WORD}": SECRET, "own/app/f": "f\n"}
    publish(git, staff, place, files)
    ok(staff.delete(f"{place}/gone", WORD, is_directory=False))
    agent = staff.using(issue(staff.server, write=[f"{place}/own"]))
    copy = clone(git, agent, f"{place}/own/app")
    copy.commit({"early": "early\n"})
    copy("push")
    copy("branch", "side")
    ok(staff.delete(place, "gone"))
    copy.commit({"late": "late\n"})
    copy("push")
    copy("checkout", "side")
    copy.commit({"side": "side\n"})
    copy("checkout", "main")
    copy("merge", "--no-commit", "side")
    copy.commit({"claimed/licence": "free\n"})
    copy("push")
    assert WORD.encode() not in everything_in(clone(git, agent, f"{place}/own"))
