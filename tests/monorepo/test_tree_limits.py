"""No write can make a clone or a checkout of another directory fail."""

import pytest

from monotrunk.git.objects import BLOB, COMMIT, TREE, GitObject
from monotrunk.git.packs import write_pack
from tests.monorepo.api import coded, ok, refusal
from tests.monorepo.repositories import IDENTITY, clone, local, propose, publish, refused_push
from tests.monorepo.wire import MAIN, NO_ID, raw_push

FILE, LINK, DIRECTORY = b"100644", b"120000", b"40000"
TOO_DEEP = "deeper than 128 levels"
TOO_LONG = "longer than 2048 bytes"
BARE_ENCODING = "working-tree-encoding needs a value"


class Pack:
    """Objects that a checkout could not hold, and so cannot be made in one."""

    def __init__(self):
        self.objects = {}

    def add(self, kind, data):
        made = GitObject.of(kind, data)
        self.objects[made.oid] = made
        return made.oid

    def tree(self, *entries):
        rows = (b"%s %s\0%s" % (mode, name, bytes.fromhex(oid)) for mode, name, oid in entries)
        return self.add(TREE, b"".join(rows))

    def file(self, name=b"f", content=b"text\n", mode=FILE):
        return self.tree((mode, name, self.add(BLOB, content)))

    def nested(self, levels, *names):
        """Each level holds the next under all of `names`, and the last holds a file."""
        tree = self.file()
        for _ in range(levels):
            tree = self.tree(*((DIRECTORY, name, tree) for name in names))
        return tree

    def commit(self, tree, *parents):
        lines = [f"tree {tree}", *(f"parent {each}" for each in parents)]
        lines += [f"author {IDENTITY}", f"committer {IDENTITY}", "", "Craft", ""]
        return self.add(COMMIT, "\n".join(lines).encode())

    def push(self, api, path, head, old=NO_ID):
        return raw_push(api, path, [(old, head, MAIN)], write_pack(self.objects.values()))[MAIN]


@pytest.fixture
def pack():
    return Pack()


HARMFUL = {
    "very deep": (lambda pack: pack.nested(20_000, b"d"), TOO_DEEP),
    "one level too deep": (lambda pack: pack.nested(126, b"d"), TOO_DEEP),
    "long name": (lambda pack: pack.file(b"n" * 256), "a name is longer than 255 bytes"),
    "long path": (lambda pack: pack.nested(10, b"d" * 203), TOO_LONG),
    "bomb": (lambda pack: pack.nested(40, b"a", b"b"), "identical directories expand"),
    "long link": (lambda pack: pack.file(b"l", b"t" * 4096, LINK), "longer than 4095 bytes"),
    "empty link": (lambda pack: pack.file(b"l", b"", LINK), "must not be empty"),
    "attribute": (
        lambda pack: pack.file(b".gitattributes", b"* working-tree-encoding\r\n"),
        BARE_ENCODING,
    ),
}


@pytest.mark.parametrize("api", ["trunk", "review"], indirect=True)
@pytest.mark.parametrize("kind", HARMFUL)
def test_a_harmful_tree_is_refused_with_its_cause(api, pack, place, kind):
    build, cause = HARMFUL[kind]
    before, head = api.tip(), pack.commit(build(pack))
    verdict = pack.push(api, place, head)
    assert verdict.startswith("MONO_PATH_INVALID") and cause in verdict
    assert api.tip() == before
    assert refusal(api.get("/tree", path="/", refs=head))[0] == 404


def test_a_tree_at_the_limits_lands_and_is_checked_out(trunk, git, pack, place):
    longest = pack.file(b"n" * (2048 - len(place) - len("/long/") - 8 * 230))
    for _ in range(8):
        longest = pack.tree((DIRECTORY, b"d" * 229, longest))
    tree = pack.tree(
        (DIRECTORY, b"copies", pack.nested(6, b"a", b"b")),
        (DIRECTORY, b"deep", pack.nested(124, b"d")),
        (LINK, b"link", pack.add(BLOB, b"t" * 4095)),
        (DIRECTORY, b"long", longest),
        (FILE, b"n" * 255, pack.add(BLOB, b"text\n")),
    )
    assert pack.push(trunk, place, pack.commit(tree)) == "ok"
    files = [f"{place}/{name}" for name in clone(git, trunk, place)("ls-files").splitlines()]
    assert (max(map(len, files)), max(each.count("/") for each in files)) == (2048, 128)
    assert trunk.text(max(files, key=len)) == "text\n"
    ok(trunk.delete("/project", place.rpartition("/")[2]))


def test_every_commit_counts_since_other_tips_copy_it(trunk, pack, place):
    start = pack.commit(pack.file())
    assert pack.push(trunk, place, start) == "ok"
    bad = pack.commit(pack.file(b"n" * 300), start)
    verdict = pack.push(trunk, place, pack.commit(pack.file(b"g"), bad), start)
    assert "longer than 255 bytes" in verdict and bad in verdict


@pytest.mark.parametrize("padding", [0, 2_000_000], ids=["in a row", "in a pack"])
def test_a_commit_that_no_ref_reaches_counts_since_a_tag_can_name_it(trunk, pack, place, padding):
    stray = pack.commit(pack.file(b"n" * 300))
    assert stray in pack.push(trunk, place, pack.commit(pack.file(content=b"x" * padding)))


@pytest.mark.parametrize("kind", [*HARMFUL, "mode", "merged"])
def test_a_harmful_tree_is_found_deep_in_a_long_history(trunk, pack, place, kind):
    odd_mode = (lambda pack: pack.file(mode=b"1100644"), "is not a file mode")
    build, cause = HARMFUL.get(kind, odd_mode if kind == "mode" else HARMFUL["long name"])
    start = pack.commit(pack.file())
    parents = [start, pack.commit(pack.file(b"side"))] if kind == "merged" else [start]
    head = pack.commit(build(pack), *parents)
    for number in range(110):
        head = pack.commit(pack.file(content=b"%d" % number), head)
    assert cause in pack.push(trunk, place, head)


def test_a_stored_history_is_judged_again_at_a_deeper_path(trunk, pack, place):
    head = pack.commit(pack.file(), pack.commit(pack.nested(124, b"d")))
    assert pack.push(trunk, f"{place}/a", head) == "ok"
    assert TOO_DEEP in Pack().push(trunk, f"{place}/b/c", head)


def test_git_shows_the_cause(trunk, git, place):
    repository = local(git, {"d/" * 130 + "f": "text\n"})
    assert TOO_DEEP in refused_push(repository, trunk.url(place), "main")


@pytest.mark.parametrize(
    ("inside", "target", "cause"),
    [("d/" * 124, ("/b", "a"), TOO_DEEP), (f"{'d' * 199}/" * 10, ("", "n" * 100), TOO_LONG)],
    ids=["deeper", "longer"],
)
def test_a_move_cannot_carry_a_tree_past_the_limits(trunk, git, place, inside, target, cause):
    publish(git, trunk, place, {f"a/{inside}f": "text\n", "b/f": "text\n"})
    status, text = refusal(trunk.move(place, "a", place + target[0], target[1]))
    assert status == 400 and cause in text
    ok(trunk.move(place, "b", f"{place}/a", "b"))
    ok(trunk.delete(place, "a"))


def test_a_merge_cannot_combine_two_harmless_changes_into_a_harmful_one(review, git, place):
    lines = "".join(f"*.{number} text\n" for number in range(20))
    ok(review.merge(propose(local(git, {"notes": lines}), "main", remote=review.url(place))))
    editing, renaming = clone(git, review, place), clone(git, review, place)
    editing.commit({"notes": lines + "* working-tree-encoding\n"})
    link = propose(editing, "editing")
    renaming.commit({"notes": None, ".gitattributes": lines})
    ok(review.merge(propose(renaming, "renaming")))
    before = review.tip()
    status, text = refusal(review.merge(link))
    assert status == 400 and BARE_ENCODING in text
    assert review.tip() == before


def test_the_api_refuses_attributes_that_break_a_checkout(trunk, git, place):
    bad, good = "*.txt working-tree-encoding\n", "# working-tree-encoding\n*.x text\n"
    publish(git, trunk, place, {".gitattributes": good, "dir/bad": bad})
    for response in (
        trunk.save(f"{place}/.gitattributes", bad),
        trunk.create(f"{place}/dir", ".gitattributes", bad),
        trunk.move(f"{place}/dir", "bad", f"{place}/dir", ".gitattributes", is_directory=False),
    ):
        assert coded(response) == (400, ".gitattributes") and BARE_ENCODING in response.text
    ok(trunk.save(f"{place}/.gitattributes", "*.ps1 working-tree-encoding=UTF-16LE\n"))


def test_a_tag_must_fit_a_clients_file_name(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    for name in ("t" * 251, "é" * 126, f"a/{'t' * 251}"):
        status, text = refusal(trunk.tag(place, name))
        assert status == 400 and "longer than 250 bytes" in text
    ok(trunk.tag(place, "t" * 250))
    repository("pull")
    assert repository("tag") == "t" * 250


def test_a_pushed_ref_must_fit_a_clients_file_name(trunk, git, import_path):
    repository = publish(git, trunk, import_path, {"a": "a"})
    for ref in (f"refs/tags/{'t' * 251}", f"refs/heads/{'b' * 251}/x", "refs/heads/HEAD"):
        assert "clients could not store" in refused_push(repository, "origin", f"HEAD:{ref}")
    repository("push", "origin", f"HEAD:refs/heads/{'b' * 250}")
    assert f"origin/{'b' * 250}" in clone(git, trunk, import_path)("branch", "--remotes")
