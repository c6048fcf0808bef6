"""The database grows with what a write changes, not with the width of its directory."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from monotrunk.git.objects import BLOB, GitObject
from monotrunk.git.pack_reader import PackDirectory
from monotrunk.git.rows import join_rows, write_row
from monotrunk.git.tree import EMPTY_TREE, FILE_MODE, Entry
from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import clone, write_commit, write_object, write_tree
from tests.support import Git

WIDTH = 5000
TREE_BYTES = WIDTH * 38


def row_bytes(server):
    return server.sql("SELECT coalesce(sum(length(pack)), 0) FROM git_log_entry")[0][0]


def test_writes_beside_many_entries_store_only_their_change(make_server, git):
    first = Api(make_server({"git": {"compact_after_entries": 100_000}}))
    second = Api(make_server(beside=first.server))
    origin = git.init("origin")
    blob = write_object(origin, "blob", b"x")
    entries = [("100644", b"file-%05d" % number, blob) for number in range(WIDTH)]
    head = write_commit(origin, write_tree(origin, *entries))
    origin("push", first.url("/project/wide"), f"{head}:refs/heads/main")
    pushed = write_commit(origin, write_tree(origin, *entries[1:]), head)
    origin("push", first.url("/project/wide"), f"{pushed}:refs/heads/main")

    for number in range(30):
        api = (first, first, second)[number % 3]
        ok(api.create("/project/wide", f"new-{number}"))
        if number % 5 == 0:  # Back to a tree that the log already has.
            ok(api.delete("/project/wide", f"new-{number}", is_directory=False))
    assert row_bytes(first.server) < 3 * TREE_BYTES

    first.server.admin("check")
    for api in (first, second):
        repository = clone(git, api, "/project/wide", "--bare")
        assert len(repository("ls-tree", "HEAD").splitlines()) == WIDTH - 1 + 24
        first.server.admin("compact")
        ok(api.save("/project/wide/new-1", api.server.url))
    cold = clone(git, Api(make_server(beside=first.server)), "/", "--bare")
    cold("fsck", "--strict")
    assert cold("show", "HEAD:project/wide/new-1") == second.server.url


def test_a_write_that_leaves_a_wide_tree_as_it_was(make_server, git):
    api = Api(make_server({"git": {"compact_after_entries": 100_000}}))
    origin = git.init("origin")
    blob = write_object(origin, "blob", b"x")
    entries = [("100644", b"file-%05d" % number, blob) for number in range(WIDTH)]
    head = write_commit(origin, write_tree(origin, *entries))
    origin("push", api.url("/project/wide"), f"{head}:refs/heads/main")
    ok(api.save("/project/wide/file-00000", "same"))
    api.server.admin("compact")

    for _ in range(3):
        ok(api.save("/project/wide/file-00000", "same"))
    assert row_bytes(api.server) < TREE_BYTES
    assert clone(git, api, "/project/wide", "--bare")("show", "HEAD:file-00000") == "same"
    api.server.admin("compact")
    api.server.admin("check")


@settings(derandomize=True, deadline=None, max_examples=25, database=None)
@given(
    st.lists(st.lists(st.sampled_from([b"a", b"z", None]), max_size=3), max_size=8),
    st.integers(1, 3),
)
@example([[None], [b"a", None], [None, b"a"]], 1)
@example([[b"a"], [None], [b"z"], [None]], 2)
def test_git_reads_any_run_of_rows(tmp_path_factory, batches, rows_in_a_pack):
    """Each edit adds or removes a name, or does nothing, so the same trees come again and again."""
    blob = GitObject.of(BLOB, b"x")
    tree, file = EMPTY_TREE, Entry(FILE_MODE, blob.oid)
    for number in range(70):
        tree = tree.with_entry(b"m%0250d" % number, file)
    rows, versions = [write_row([blob, tree.stored], {}, {})], [tree]
    for names in batches:
        made = {}
        for name in names:
            entry = file if name and not tree.get(name) else None
            versions.append(tree := tree.with_entry(name or b"absent", entry))
            made[tree.oid] = tree
        depths = {oid: depth for row in rows for oid, depth in row.depths()}
        splices = {oid: each.splice for oid, each in made.items()}
        rows.append(write_row([each.stored for each in made.values()], splices, depths))

    repository = Git(tmp_path_factory.mktemp("rows")).init("repository")
    for start in range(0, len(rows), rows_in_a_pack):
        pack, is_thin = join_rows(rows[start : start + rows_in_a_pack])
        options = ["--fix-thin"] if is_thin else []
        indexed = repository.run("index-pack", "--stdin", *options, input=pack, text=False)
        assert indexed.returncode == 0, indexed.stderr
    packs = PackDirectory(repository.path / ".git/objects/pack")
    assert [packs.read(each.oid) for each in versions] == [each.stored for each in versions]
    packs.close()
