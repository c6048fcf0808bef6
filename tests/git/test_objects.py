"""What the server builds without git, judged by git."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monotrunk.git.names import has_checked_content, is_ref_name, is_reserved
from monotrunk.git.objects import BLOB, COMMIT, Commit, Description, GitObject, Signature
from monotrunk.git.packs import join_packs, trees_and_commits, write_pack
from monotrunk.git.tree import DIRECTORY_MODE, EMPTY_TREE, FILE_MODE, Entry, Tree
from tests.support import Git

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)

BAD_MODULES = GitObject.of(BLOB, b'[submodule "../x"]\npath = x\nurl = -x\n' + b"a" * 3000)
FILE = Entry(FILE_MODE, BAD_MODULES.oid)
LEAF = EMPTY_TREE.with_entry(b"leaf", FILE)
DIRECTORY = Entry(DIRECTORY_MODE, LEAF.oid)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    repository = Git(tmp_path_factory.mktemp("objects")).init("repository")
    assert index(repository, write_pack([BAD_MODULES, LEAF.stored, EMPTY_TREE.stored]), "--strict")
    return repository


def index(repository, pack, *options):
    return repository.run("index-pack", "--stdin", *options, input=pack, text=False).returncode == 0


# Around "/" in byte order, where files and directories sort differently, and a very long one.
names = st.sampled_from([b"a", b"a.", b"a-", b"a0", b"ab", b"\xff", b"n" * 255])
edits = st.lists(st.tuples(names, st.sampled_from([FILE, DIRECTORY, None])), max_size=70)


@seeded
@given(edits)
def test_edited_trees_are_what_git_would_make_and_survive_packing(repository, edits):
    versions, model = [EMPTY_TREE], {}
    for name, entry in edits:
        versions.append(versions[-1].with_entry(name, entry))
        model[name] = entry
    listing = b"".join(
        b"%o %s %s\t%s\0"
        % (each.mode, b"blob" if each.is_file else b"tree", each.oid.encode(), name)
        for name, each in model.items()
        if each
    )
    made = repository.run("mktree", "-z", input=listing, text=False)
    assert made.stdout.decode().strip() == versions[-1].oid
    assert {name: Tree(versions[-1].stored).get(name) for name in model} == model

    objects = list({tree.oid: tree.stored for tree in versions}.values())
    pack = write_pack(objects, {tree.oid: tree.splice for tree in versions if tree.splice})
    assert list(trees_and_commits(pack)) == objects
    assert index(repository, pack, "--strict")
    assert index(repository, join_packs([pack, pack]))
    assert "missing" not in repository(
        "cat-file", "--batch-check", input="\n".join(each.oid for each in objects)
    )


@seeded
@given(edits, edits)
def test_many_edits_at_once_are_the_same_as_one_by_one(first, then):
    base = one_by_one = EMPTY_TREE.with_entries(dict(first))
    for name, entry in then:
        one_by_one = one_by_one.with_entry(name, entry)
    at_once = base.with_entries(dict(then))
    assert at_once.stored == one_by_one.stored
    assert list(at_once.names()) == list(Tree(at_once.stored).names())
    objects = list(dict.fromkeys([base.stored, at_once.stored]))
    assert list(trees_and_commits(write_pack(objects, {at_once.oid: at_once.splice}))) == objects


def test_versions_of_a_large_tree_are_packed_as_deltas():
    versions = [EMPTY_TREE]
    for number in range(1020):
        versions.append(versions[-1].with_entry(b"file-%d" % number, FILE))
    last = versions[-20:]
    pack = write_pack([tree.stored for tree in last], {tree.oid: tree.splice for tree in last})
    assert len(pack) < 1.1 * len(last[-1].stored.data)


def test_editing_a_zero_padded_tree_repairs_it():
    padded = Tree(GitObject.of(2, b"040000 d\0" + bytes.fromhex(LEAF.oid)))
    edited = padded.with_entry(b"f", FILE)
    assert edited.splice is None
    assert edited.oid == EMPTY_TREE.with_entry(b"d", DIRECTORY).with_entry(b"f", FILE).oid


@pytest.mark.parametrize(
    "name",
    [
        *(".git", ".GIT", ".git.", ".git ", ".git:x", "git~1", "GIT~1 .", "a\\.git", ".g\u200cit"),
        *(".git\uffffx", ".gitmodules", ".GitModules .", "gitmod~4", "gi7eba~9", "~1000000"),
        *(".gitattributes", "gitatt~1", "gi7d29~1", ".git\ufeffmodules", "gi7e~123"),
        *(".gitignore", ".github", "git~2", "gitmod~5", ".gitx", "git", "a~1", "~1", ".g\u0131t"),
    ],
)
def test_special_names_are_those_that_git_rejects(repository, name):
    def is_rejected(entry):
        tree = EMPTY_TREE.with_entry(name.encode(), entry)
        return not index(repository, write_pack([tree.stored]), "--strict")

    assert is_reserved(name, is_directory=True) == is_rejected(DIRECTORY)
    assert (is_reserved(name, is_directory=False) or has_checked_content(name)) == is_rejected(FILE)


@seeded
@given(st.lists(st.sampled_from(["a", ".", "/", "@", "{", ".lock", "-", "é", "\x7f"]), max_size=5))
def test_ref_names_are_those_that_git_accepts(repository, parts):
    name = "refs/tags/" + "".join(parts)
    assert is_ref_name(name) == (repository.run("check-ref-format", name).returncode == 0)


@seeded
@given(st.binary(max_size=20), st.sampled_from([b"", b"7", b" 007 +1", b" 9" * 30, b" 1 +051800"]))
def test_a_copied_identity_passes_strict_checks(repository, name, when):
    signature = Signature.read(name + b" <a@b>" + when)
    commit = Commit.build(LEAF.oid, [], Description(signature, signature, b"x\n"))
    assert index(repository, write_pack([GitObject(commit.oid, COMMIT, commit.data)]), "--strict")


@pytest.mark.parametrize("message", ["Subject", "Note: a subject", "Subject\n\nSigned-off-by: A"])
def test_git_reads_a_trailer_beside_earlier_ones(repository, message):
    text = Description.now(message).with_trailer("Mono-Source: /a@1").message.decode()
    earlier = repository("interpret-trailers", "--parse", input=message + "\n").splitlines()
    trailers = repository("interpret-trailers", "--parse", input=text).splitlines()
    assert trailers == [*earlier, "Mono-Source: /a@1"]
