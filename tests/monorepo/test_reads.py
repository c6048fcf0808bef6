"""Listings, files and raw objects, now and at other commits."""

import pytest

from tests.monorepo.api import UNKNOWN_ID, ok, refusal
from tests.monorepo.repositories import (
    blob_id,
    clone,
    publish,
    unique,
    write_commit,
    write_object,
    write_tree,
)

BLOB = blob_id(b"a\n")


def test_a_listing_shows_every_kind_of_entry(trunk):
    data = ok(trunk.get("/tree", path="/project/fixed"))
    assert set(data) == {"file_tree", "tree_items"}
    kinds = {"a.txt": "file", "dir": "directory", "link": "file", "module": "file"}
    assert data["tree_items"] == [
        {"name": name, "path": f"/project/fixed/{name}", "content_type": kind}
        for name, kind in kinds.items()
    ]


def test_a_listing_keeps_gits_order(trunk, place):
    ok(trunk.mkdir(place, "a"))
    for name in ("a0", "a.b", "B", "a-"):
        ok(trunk.create(place, name))
    assert trunk.names(place) == ["B", "a-", "a.b", "a", "a0"]


@pytest.mark.parametrize(
    ("path", "first_item", "ancestors"),
    [
        ("/", "/doc", []),
        ("", "doc", []),
        ("/project/fixed", "/project/fixed/a.txt", ["/", "/project"]),
        ("/project/fixed/", "/project/fixed/a.txt", ["/", "/project"]),
        ("/project//fixed", "/project//fixed/a.txt", ["/", "/project"]),
        ("project/fixed", "project/fixed/a.txt", ["/project"]),
        ("/project/fixed/dir", "/project/fixed/dir/b.txt", ["/", "/project", "/project/fixed"]),
    ],
)
def test_spellings_of_a_path(trunk, path, first_item, ancestors):
    data = ok(trunk.get("/tree", path=path))
    assert data["tree_items"][0]["path"] == first_item
    assert sorted(data["file_tree"]) == ancestors
    for ancestor, listing in data["file_tree"].items():
        items = ok(trunk.get("/tree", path=ancestor))["tree_items"]
        assert listing == {"tree_items": items, "total_count": len(items)}


def test_the_default_path_is_the_root(trunk):
    assert ok(trunk.get("/tree", oid=UNKNOWN_ID)) == ok(trunk.get("/tree", path="/"))


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ({"path": "/project/none"}, "tree path not found: /project/none"),
        ({"path": "/project/none/a/b"}, "tree path not found: /project/none"),
        ({"path": "/project/fixed/a.txt"}, "tree path not found: /project/fixed/a.txt"),
        ({"path": "/project/fixed/a.txt/b"}, "tree path not found: /project/fixed/a.txt"),
        ({"path": "/project/fixed/module"}, "tree path not found: /project/fixed/module"),
        ({"path": "/project/../doc"}, "tree path not found: /project/.."),
        ({"path": "/third-party/fixed/no/a"}, "tree path not found: /third-party/fixed/no"),
        ({"refs": UNKNOWN_ID}, f"commit not found: {UNKNOWN_ID}"),
        ({"refs": BLOB}, f"commit not found: {BLOB}"),
        ({"refs": "nothing"}, "ref not found: nothing"),
        ({"refs": "main~1"}, "ref not found: main~1"),
        ({"refs": "--all"}, "ref not found: --all"),
    ],
)
def test_what_is_not_found(trunk, query, text):
    assert refusal(trunk.get("/tree", **query)) == (404, text)


@pytest.mark.parametrize("route", ["/tree", "/blob", "/file/tree", f"/file/blob/{UNKNOWN_ID}"])
def test_nul_in_a_path_is_a_bad_request(trunk, route):
    assert refusal(trunk.get(route, path="/third-party/a\0b"))[0] == 400


def test_nul_in_refs_is_a_bad_request(trunk):
    assert refusal(trunk.get("/tree", refs="a\0b"))[0] == 400


def test_refs_chooses_the_commit(trunk, place):
    landed = ok(trunk.create(place, "a", "old"))["commit_id"]
    root, light, annotated, local = trunk.tip(), unique(), unique(), unique()
    ok(trunk.tag("/", light))
    ok(trunk.tag("/", annotated, message="Release"))
    ok(trunk.tag("/project", local))
    ok(trunk.save(f"{place}/a", "new"))
    ok(trunk.create(place, "b"))

    for refs in (root, root.upper(), f" {root}\n", light, annotated):
        assert trunk.names(place, refs=refs) == ["a"]
        assert trunk.text(f"{place}/a", refs=refs) == "old"
    for refs in ("", " ", "main", "HEAD"):
        assert trunk.names(place, refs=refs) == ["a", "b"]
    assert trunk.names(place.removeprefix("/project"), refs=landed) == ["a"]
    for refs in (root[:12], local):
        assert refusal(trunk.get("/blob", refs=refs)) == (404, f"ref not found: {refs}")


def test_a_tag_called_main_wins_over_the_branch(tokenless, place):
    ok(tokenless.tag("/", "main"))
    ok(tokenless.create(place, "a"))
    assert tokenless.text(f"{place}/a", refs="main") is None
    ok(tokenless.delete_tag("/", "main"))
    assert tokenless.text(f"{place}/a", refs="main") == "text\n"


def test_a_name_that_is_not_utf8_is_listed_and_kept(trunk, git, place):
    repository = git.init("latin")
    tree = write_tree(repository, ("100644", b"caf\xe9", write_object(repository, "blob", b"x")))
    repository("push", trunk.url(place), f"{write_commit(repository, tree)}:refs/heads/main")
    ok(trunk.create(place, "z"))
    assert trunk.names(place) == ["caf\ufffdE9", "z"]
    assert b"100644 caf\xe9\0" in trunk.get("/file/tree", path=place).content


@pytest.mark.parametrize(
    "path", ["/", "/project/fixed/dir", "/project/none/a", "/project/fixed/a.txt/b"]
)
def test_where_there_is_no_file_the_text_is_null(trunk, path):
    assert trunk.text(path) is None


def test_binary_and_huge_files_point_to_their_raw_bytes(trunk, git, import_path):
    limit = 16 * 1024 * 1024
    files = {"binary": b"\xff\0", "huge": b"x" * (limit + 1)}
    publish(git, trunk, import_path, files | {"largest": b"x" * limit})
    assert len(trunk.text(f"{import_path}/largest")) == limit
    for name, content in files.items():
        status, text = refusal(trunk.get("/blob", path=f"{import_path}/{name}"))
        assert status == 400
        assert f"/file/blob/{blob_id(content)}" in text
        raw = trunk.get(f"/file/blob/{blob_id(content)}", path=import_path)
        assert raw.content == content


def test_raw_blobs(trunk):
    response = trunk.get(f"/file/blob/{BLOB}")
    assert response.content == b"a\n"
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["x-content-type-options"] == "nosniff"
    for malformed in ("abc", "z" * 40, UNKNOWN_ID + "0", UNKNOWN_ID + "%0A"):
        assert refusal(trunk.get(f"/file/blob/{malformed}"))[0] == 400
    for other in (UNKNOWN_ID, trunk.tip(), blob_id(b"library\n")):
        assert refusal(trunk.get(f"/file/blob/{other}"))[0] == 404


@pytest.mark.parametrize("path", ["/project/fixed", "/third-party/fixed"])
def test_raw_trees(trunk, git, path):
    repository = clone(git, trunk, path)
    oid = repository("rev-parse", "HEAD^{tree}")
    body = repository.run("cat-file", "tree", oid, text=False).stdout
    response = trunk.get("/file/tree", path=path)
    assert response.content == body
    assert response.headers["content-disposition"] == 'inline; filename=""'
    assert trunk.get("/file/tree", path=path, oid=oid).content == body
    for query in ({"path": path, "oid": UNKNOWN_ID}, {"path": f"{path}/none"}):
        response = trunk.get("/file/tree", **query)
        assert (response.status_code, response.content) == (200, b"")
