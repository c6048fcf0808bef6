"""One commit, many files: what lands, and where."""

import base64
import random

import pytest

from tests.monorepo.api import Api, ok, refusal
from tests.monorepo.commits import commit, delete, landed, move, refused, write
from tests.monorepo.repositories import (
    blob_id,
    clone,
    publish,
    subjects,
    unique,
    write_commit,
    write_object,
    write_tree,
)
from tests.support.tokens import issue

F = "/project/fixed"
ZERO = "0" * 40
BAD_MODULES = '[submodule "a"]\npath = a\nurl = -a\n'
MIB = 1024 * 1024


def listing(repository):
    """The mode and id of each file."""
    rows = (line.split(None, 3) for line in repository("ls-tree", "-r", "HEAD").splitlines())
    return {path: (mode, oid) for mode, _, oid, path in rows}


def test_writes_moves_and_deletes_are_one_commit(trunk, git, place):
    files = {"vat.py": "old", "tax.py": "tax", "gone/a": "a", "keep/only": "x"}
    repository = publish(git, trunk, place, files)
    answer = landed(
        commit(
            trunk,
            write(f"{place}/vat.py", "RATE = 20\n", expected_oid=blob_id(b"old").upper()),
            {"op": "write", "path": f"{place}/a/run", "content_base64": "AAE=", "executable": True},
            move(f"{place}/tax.py", f"{place}/old/tax.py"),
            write(f"{place}/tax.py", "", expected_oid=ZERO),
            delete(f"{place}/gone", expected_oid=repository("rev-parse", "HEAD:gone")),
            delete(f"{place}/keep/only"),
            message="Split the tax code\n\nWhy.",
            author={"name": "bot", "email": "bot@example.com"},
        )
    )
    repository("pull", "--ff-only")
    assert answer == {"commit_id": repository.head(), "scope": place, "cl_link": None}
    assert subjects(repository) == ["Start", "Split the tax code"]
    assert repository("log", "-1", "--format=%an %ae %b") == "bot bot@example.com Why."
    found = listing(repository)
    assert found.pop("keep/.gitkeep")
    assert found == {
        "a/run": ("100755", blob_id(b"\0\1")),
        "old/tax.py": ("100644", blob_id(b"tax")),
        "tax.py": ("100644", blob_id(b"")),
        "vat.py": ("100644", blob_id(b"RATE = 20\n")),
    }
    landed(commit(trunk, write(f"{place}/a/run", "again")))
    repository("pull", "--ff-only")
    assert listing(repository)["a/run"] == ("100755", blob_id(b"again"))


def test_across_roots_every_tip_follows(trunk, git, place):
    doc = f"/doc/{unique()}"
    publish(git, trunk, place, {"lib/deep/a": "a", "swap/inner/b": "b", "still/c": "c"})
    publish(git, trunk, doc, {"index": "i"})
    followers = [place, f"{place}/swap", f"{place}/swap/inner", "/doc", doc]
    clones = {path: clone(git, trunk, path) for path in followers}
    still, _ = trunk.tip(f"{place}/still"), trunk.tip(f"{place}/lib/deep")
    answer = landed(
        commit(
            trunk,
            move(f"{place}/lib", f"{place}/on-the-way"),
            move(f"{place}/on-the-way", f"{doc}/lib"),
            delete(f"{place}/swap"),
            write(f"{place}/swap/inner/new"),
            author={"name": "mover"},
        )
    )
    root = clone(git, trunk, "/")
    assert (answer["scope"], answer["commit_id"]) == ("/", root.head())
    for path, each in clones.items():
        each("pull", "--ff-only")
        assert each("rev-parse", "HEAD:") == root("rev-parse", f"HEAD:{path[1:]}")
        assert f"Mono-Source: /@{root.head()}" in each("log", "-1", "--format=%B")
    assert trunk.tip(f"{place}/still") == still
    assert "refs/heads/main" not in trunk.refs(f"{place}/lib/deep")
    assert "author mover" not in clones[doc]("blame", "--porcelain", "lib/deep/a")


def test_random_commits_match_a_model(trunk, git, place):
    chance, model = random.Random(16), {"keep": "k"}
    repository = publish(git, trunk, place, model)

    def within(path):
        return [each for each in model if f"{each}/".startswith(f"{path}/")]

    def is_blocked(path):
        return any(path.startswith(f"{each}/") for each in model)

    for _ in range(12):
        changes = []
        while len(changes) < 12:
            path, to = (
                "/".join(chance.choices(["a", "a.b", "a0"], k=chance.randint(1, 3))) for _ in "12"
            )
            op = chance.choice([write, write, move, delete])
            if op is write and not is_blocked(path) and within(path) in ([], [path]):
                model[path] = str(chance.random())
                changes.append(write(f"{place}/{path}", model[path]))
                continue
            is_free = not (is_blocked(to) or within(to) or f"{to}/".startswith(f"{path}/"))
            if op is write or not within(path) or (op is move and not is_free):
                continue
            taken = {each: model.pop(each) for each in within(path)}
            if op is move:
                model |= {to + each[len(path) :]: text for each, text in taken.items()}
            changes.append(op(*(f"{place}/{each}" for each in (path, to)[: 1 + (op is move)])))
            if (parent := path.rpartition("/")[0]) and not within(parent):
                model[f"{parent}/filler"] = "f"
                changes.append(write(f"{place}/{parent}/filler", "f"))
        landed(commit(trunk, *changes))
        repository("pull", "--ff-only")
        assert listing(repository) == {k: ("100644", blob_id(v.encode())) for k, v in model.items()}
    repository("fsck", "--strict")


def test_anything_listed_can_be_moved_and_deleted(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    blob, head = write_object(repository, "blob", b"a"), repository.head()
    odd = [b"b\xe4r", b"back\\slash", b"line\nbreak"]
    entries = [("100644", name, blob) for name in odd]
    entries += [("120000", b"link%d" % n, blob) for n in range(4)]
    entries += [("160000", b"module%d" % n, head) for n in range(2)]
    tree = write_tree(repository, *sorted(entries, key=lambda each: each[1]))
    repository("push", "origin", f"{write_commit(repository, tree, head)}:main")
    ok(trunk.move(place, "link0", place, "moved", is_directory=False))
    ok(trunk.delete(place, "link1", is_directory=False))
    ok(trunk.delete(place, "module0", is_directory=False))
    assert refused(commit(trunk, move(f"{place}/link2", f"{place}/.gitmodules")))[0] == 400
    moves = [move(f"{place}/{name}", f"{place}/to/{name}") for name in ("link2", "b\ufffdE4r")]
    gone = [delete(f"{place}/{name}") for name in ("link3", "back\\slash", "line\nbreak")]
    landed(commit(trunk, *moves, *gone, move(f"{place}/module1", f"{place}/to/module")))
    assert listing(clone(git, trunk, place, "--bare")) == {
        "moved": ("120000", blob),
        '"to/b\\344r"': ("100644", blob),
        "to/link2": ("120000", blob),
        "to/module": ("160000", head),
    }


@pytest.mark.parametrize(
    ("changes", "status", "text"),
    [
        ([write(f"{F}/a.txt", expected_oid=ZERO)], 409, f'"{F}/a.txt" is now'),
        ([write(f"{F}/no", expected_oid="1" * 40)], 409, f'"{F}/no" does not exist'),
        ([delete(f"{F}/dir", expected_oid="1" * 40)], 409, f'"{F}/dir" is now'),
        ([write(f"{F}/dir")], 409, "is a directory"),
        ([write(f"{F}/link/x")], 409, f'"{F}/link" exists and is not a directory'),
        ([move(f"{F}/a.txt", f"{F}/dir")], 409, "already exists"),
        ([delete(f"{F}/dir"), delete(f"{F}/dir/b.txt")], 404, f'"{F}/dir/b.txt" not found'),
        ([move(f"{F}/a.txt/x", f"{F}/y")], 404, "not found"),
        ([move(f"{F}/dir", f"{F}/dir/sub/dir")], 400, "own subtree"),
        ([write(f"{F}/.GIT/config")], 400, "reserved by Git"),
        ([move(f"{F}/dir", f"{F}/.gitmodules")], 400, "reserved by Git"),
        ([write(f"{F}/.gitmodules", BAD_MODULES)], 400, "git fsck"),
        ([write(f"{F}/x", BAD_MODULES), move(f"{F}/x", f"{F}/.gitmodules")], 400, "git fsck"),
        ([write(f"{F}/.gitattributes", "* working-tree-encoding\n")], 400, "needs a value"),
        ([write(f"{F}/{'n' * 256}")], 400, "longer than 255 bytes"),
        ([move(f"{F}/dir", F + "/d" * 125)], 400, "deeper than 128"),
        (
            [write(f"{F}/n" + "/d" * 125), move(f"{F}/n", f"{F}/dir/n")],
            400,
            "deeper than 128",
        ),
        (
            [
                move(f"{F}/dir", F + "/d" * 125 + "/x"),
                move(F + "/d" * 125 + "/x/sub", F + "/e" * 126),
            ],
            400,
            "deeper than 128",
        ),
        ([delete("/doc")], 400, "MONO_PATH_NOT_ALLOWED"),
        ([write("/elsewhere/a")], 400, "MONO_PATH_NOT_ALLOWED"),
        ([write("/third-party/none/a")], 400, "MONO_PATH_NOT_ALLOWED"),
        ([write("/third-party/fixed/a")], 400, "edge of an ImportRepo"),
        ([write(f"{F}/../a")], 400, "changes.1.path: "),
        ([write(f"{F}/a", expected_id=ZERO)], 400, "expected_id"),
        ([{"op": "move", "path": f"{F}/a.txt"}], 400, '"to" is a required'),
        ([write(f"{F}/a", content_base64="")], 400, "exactly one of"),
        ([{"op": "write", "path": f"{F}/a", "content_base64": "é"}], 400, "padded base64"),
        ([write(f"{F}/{n}") for n in range(1000)], 400, "more than 1000 items"),
        ([write(f"{F}/{n}" + "/d" * 100) for n in range(102)], 413, "10000 directories"),
    ],
)
def test_a_refusal_lands_nothing(trunk, unchanged, changes, status, text):
    answered, message = refused(commit(trunk, write(f"{F}/first"), *changes))
    assert answered == status and text in message, message


def test_inside_one_import_repo(review, git, import_path):
    repository = publish(git, review, import_path, {"a": "a", "dir/b": "b"})
    publish(git, review, f"{import_path}/nested", {"c": "c"})
    changes = write(f"{import_path}/new"), move(f"{import_path}/dir", f"{import_path}/lib")
    assert refused(commit(review.using(None), *changes))[0] == 401
    assert refused(commit(review.using("project-secret"), *changes))[0] == 403
    for other in (f"{import_path}/nested/c", f"{import_path}/nested", import_path, "/doc/a"):
        assert "edge of an ImportRepo" in refused(commit(review, *changes, delete(other)))[1]
    answer = landed(commit(review, *changes))
    repository("pull", "--ff-only")
    assert answer == {"commit_id": repository.head(), "scope": import_path, "cl_link": None}
    assert list(listing(repository)) == ["a", "lib/b", "new"]


def test_in_review_commits_add_up_in_a_change_list(review, place):
    author, doc, before = {"name": unique()}, f"/doc/{unique()}", review.tip()
    first = landed(commit(review, write(f"{place}/dir/a"), write(doc), author=author))
    second = landed(commit(review, move(f"{place}/dir", f"{place}/deeper/dir"), author=author))
    apart = landed(commit(review, write(doc), author=author, mode="force_create"))
    assert first["cl_link"] == second["cl_link"] != apart["cl_link"]
    assert (second["scope"], review.tip()) == ("/", before)
    assert set(review.changed_files(first["cl_link"])) == {doc[1:], f"{place[1:]}/deeper/dir/a"}
    ok(review.merge(first["cl_link"]))
    assert review.text(f"{place}/deeper/dir/a") == "text\n"


def test_a_confined_token_learns_nothing_of_other_paths(private_trunk, place):
    api, mine = private_trunk, f"{place}/mine"
    landed(commit(api, write(f"{mine}/a"), write(f"{place}/other/real")))
    holder, before = api.using(issue(api.server, write=[mine])), api.tip()
    for change in (
        lambda path: write(path, expected_oid="1" * 40),
        lambda path: move(path, f"{mine}/b"),
        lambda path: move(f"{mine}/a", path),
        delete,
    ):
        for name in ("real", "absent"):
            answer = refused(commit(holder, write(f"{mine}/c"), change(f"{place}/other/{name}")))
            assert answer == (403, f"token is not authorized for path {place}/other")
    assert refused(commit(holder, delete(mine)))[0] == 403
    assert refused(commit(api.using(None), write(f"{mine}/c")))[0] == 401
    assert api.tip() == before
    landed(commit(holder, move(f"{mine}/a", f"{mine}/b")))


def test_what_rows_hold_follows_the_change(make_server, git):
    api = Api(make_server({"git": {"compact_after_entries": 100_000}}))
    wide, chance = "/project/wide", random.Random(1)

    def last_row():
        return api.server.sql("SELECT length(pack) FROM git_log_entry ORDER BY hi DESC LIMIT 1")[0][
            0
        ]

    for part in range(4):
        landed(commit(api, *(write(f"{wide}/{n:04}-{part}") for n in range(1000))))
    assert last_row() < 60_000
    landed(commit(api, delete(f"{wide}/0000-0"), write(f"{wide}/0500-1", "x"), write(f"{wide}/z")))
    assert last_row() < 2000

    content = chance.randbytes(2 * MIB)
    large = {
        "op": "write",
        "path": f"{wide}/big",
        "content_base64": base64.b64encode(content).decode(),
    }
    bad = write(f"{wide}/x", BAD_MODULES), move(f"{wide}/x", f"{wide}/.gitmodules")
    assert "git fsck" in refused(commit(api, large, *bad))[1]
    attributes = write(f"{wide}/x", "* text\n"), move(f"{wide}/x", f"{wide}/.gitattributes")
    landed(commit(api, large, *attributes, write(f"{wide}/text", "a" * 29 * MIB)))
    assert last_row() < 2000
    assert refused(commit(api, write(f"{wide}/text", "a" * 32 * MIB)))[0] == 413

    found = listing(clone(git, Api(make_server(beside=api.server)), wide, "--bare"))
    assert len(found) == 4003 and found["big"][1] == blob_id(content)
    assert found["0500-1"][1] == blob_id(b"x")


def test_entries_take_a_commit_message(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    ok(trunk.mkdir(place, "one", commit_message="Make"))
    ok(trunk.move(place, "one", place, "two", commit_message="Rename"))
    assert refusal(trunk.delete(place, "two", commit_message="a\0"))[0] == 400
    ok(trunk.delete(place, "two", commit_message="Drop"))
    ok(trunk.create(place, "b", commit_message=""))
    repository("pull", "--ff-only")
    assert subjects(repository) == ["Start", "Make", "Rename", "Drop", "create new file b"]
