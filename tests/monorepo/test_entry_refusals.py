"""Every refusal of create, delete, move and save. Rows with two faults pin the order of checks."""

import pytest

from tests.monorepo.api import UNKNOWN_ID, coded, not_allowed, ok, refusal
from tests.monorepo.repositories import blob_id, publish, unique

pytestmark = pytest.mark.usefixtures("unchanged")

F = "/project/fixed"
LIB = "/third-party/fixed"
AS_FILE = {"is_directory": False}

BAD_PAIRS = [
    ("project", "..", 'path must be rooted: "project"'),
    ('a"\\\n\r\t\0\x7f\x85é', "a", r'path must be rooted: "a\"\\\n\r\t\0\u{7f}\u{85}é"'),
    ("\x01", "a", r'path must be rooted: "\u{1}"'),
    ("/project//\0", "a", "path must not contain NUL or control characters"),
    ("/project/\x9f", "a", "path must not contain NUL or control characters"),
    ("/project//a", "", 'path contains an invalid component: "/project//a"'),
    ("/project//", "a", 'path contains an invalid component: "/project//"'),
    ("/project/./a", "a", 'path contains an invalid component: "/project/./a"'),
    ("/project/..", "a", 'path contains an invalid component: "/project/.."'),
    ("/project", "", 'name must be a directory name, got ""'),
    ("/project", ".", 'name must be a directory name, got "."'),
    ("/project", "..", 'name must be a directory name, got ".."'),
    ("/project", "a/\n", r'name must not contain a path separator: "a/\n"'),
    ("/project", "a\\b", r'name must not contain a path separator: "a\\b"'),
    ("/project", "a\0", "name must not contain NUL or control characters"),
    ("/project", "a\x7f", "name must not contain NUL or control characters"),
]


@pytest.mark.parametrize(("path", "name", "text"), BAD_PAIRS)
def test_parents_and_names_are_validated(trunk, path, name, text):
    for response in (
        trunk.create(path, name, content=None),
        trunk.mkdir(path, name),
        trunk.delete(path, name),
        trunk.move(path, name, "also bad", "a"),
        trunk.move(F, "dir", path, name),
    ):
        assert refusal(response) == (400, text)


@pytest.mark.parametrize(
    "name", [".git", ".GiT", "git~1", "GIT~1", ".git.", ".git ", ".git:x", ".g\u200cit"]
)
def test_names_that_git_reserves_cannot_be_created(trunk, name):
    for response in (
        trunk.create(F, name),
        trunk.mkdir(f"{F}/{name}", "a"),
        trunk.move(F, "dir", F, name),
    ):
        status, text = refusal(response)
        assert status == 400
        assert text.startswith('name is reserved by Git: "')


def test_a_backslash_cannot_smuggle_a_reserved_name_into_a_parent(trunk):
    assert refusal(trunk.create(f"{F}/a\\.git", "b"))[0] == 400


@pytest.mark.parametrize(
    "write",
    [
        lambda api: api.mkdir(F, ".gitmodules"),
        lambda api: api.mkdir(F, "gitmod~1"),
        lambda api: api.mkdir(F, ".gitattributes"),
        lambda api: api.create(f"{F}/.gitmodules", "a"),
        lambda api: api.provision(f"{F}/.gitmodules"),
        lambda api: api.move(F, "dir", F, ".gitmodules"),
        lambda api: api.create(F, ".gitmodules", '[submodule "../a"]\npath = a\nurl = ./a\n'),
        lambda api: api.create(F, ".GITMODULES", '[submodule "a"]\npath = a\nurl = -a\n'),
        lambda api: api.create(F, ".gitattributes", "a" * 3000 + " text\n"),
        lambda api: api.save(f"{F}/a.txt", commit_message="a\0b"),
    ],
)
def test_nothing_is_written_that_strict_fsck_would_reject(trunk, write):
    assert refusal(write(trunk))[0] == 400


def test_a_bad_gitmodules_cannot_arrive_by_save_or_rename(tokenless, place):
    bad = '[submodule "a"]\npath = a\nurl = -a\n'
    ok(tokenless.create(place, ".gitmodules", bad.replace("-a", "./a")))
    ok(tokenless.create(f"{place}/dir", "draft", bad))
    assert refusal(tokenless.save(f"{place}/.gitmodules", bad))[0] == 400
    rename = (f"{place}/dir", "draft", f"{place}/dir", ".gitmodules")
    assert refusal(tokenless.move(*rename, **AS_FILE))[0] == 400


@pytest.mark.parametrize(
    ("path", "name", "more", "status", "text"),
    [
        (LIB, "..", {}, 409, "import dir does not support create entry"),
        (f"{LIB}/src/", "a", {}, 409, "import dir does not support create entry"),
        ("/third-party", "a", {"content": None}, 400, not_allowed("/third-party/a")),
        ("/third-party", "fixed", {}, 400, not_allowed(LIB)),
        (f"{LIB}X", "a", {}, 400, not_allowed(f"{LIB}X/a")),
        ("/", "third-party", {}, 400, not_allowed("/third-party")),
        (f"{F}/a.txt", "a", {"content": None}, 400, "content is required for file creation"),
        (f"{F}/a.txt", "a", {}, 400, f"parent path {F}/a.txt is not a directory"),
        (f"{F}/a.txt/b", "a", {}, 400, f"parent path {F}/a.txt/b is not a directory"),
        (f"{F}/module", "a", {}, 400, f"parent path {F}/module is not a directory"),
        (F, "a.txt", {}, 400, f"'a.txt' already exists under {F}"),
        (F, "a.txt", {"is_directory": True}, 400, f"'a.txt' already exists under {F}"),
        (F, "dir", {}, 400, f"'dir' already exists under {F}"),
        (F, "link", {}, 400, f"'link' already exists under {F}"),
        ("", "doc", {}, 400, "'doc' already exists under /"),
        ("/", "new", {}, 400, not_allowed("/new")),
        ("/new/deep", "a", {}, 400, not_allowed("/new/deep/a")),
    ],
)
def test_create(trunk, path, name, more, status, text):
    assert refusal(trunk.create(path, name, **more)) == (status, text)


@pytest.mark.parametrize(
    ("path", "name", "more", "status", "text"),
    [
        (LIB, "..", {}, 409, "import dir does not support delete entry"),
        ("/third-party", "fixed", {}, 400, not_allowed(LIB)),
        ("/third-party/none", "a", {}, 400, not_allowed("/third-party/none/a")),
        ("/", "third-party", {}, 400, not_allowed("/third-party")),
        (f"{F}/none/", "a", {}, 404, f"parent directory {F}/none/ not found"),
        (f"{F}/a.txt", "a", {}, 400, f"parent path {F}/a.txt is not a directory"),
        (f"{F}/a.txt/b", "a", {}, 400, f"parent path {F}/a.txt/b is not a directory"),
        (F, "none", {}, 404, f"entry 'none' not found under {F}"),
        ("", "none", {}, 404, "entry 'none' not found under /"),
        (F, "a.txt", {}, 400, "'a.txt' is not a directory"),
        (F, "dir", AS_FILE, 400, "'dir' is not a file"),
        (F, "link", {}, 400, "'link' is not a directory"),
        (F, "module", {}, 400, "'module' is not a directory"),
        ("/", "doc", {}, 400, not_allowed("/")),
    ],
)
def test_delete(trunk, path, name, more, status, text):
    assert refusal(trunk.delete(path, name, **more)) == (status, text)


@pytest.mark.parametrize(
    ("move", "more", "status", "text"),
    [
        ((LIB, "..", F, "a"), {}, 409, "import dir does not support move entry"),
        ((F, "no", f"{F}/", "no"), {}, 400, f"source and destination are the same: {F}/no"),
        ((F, "no", f"{F}/no", "a"), {}, 400, f"cannot move {F}/no into its own subtree {F}/no"),
        (
            (F, "dir", f"{F}/dir/sub/", "a"),
            {},
            400,
            f"cannot move {F}/dir into its own subtree {F}/dir/sub",
        ),
        (("/third-party", "a", LIB, "a"), {}, 409, "import dir does not support move entry"),
        (("/third-party", "a", "/third-party", "b"), {}, 400, not_allowed("/third-party/b")),
        (("/third-party", "fixed", F, "b"), {}, 400, not_allowed(LIB)),
        ((f"{F}/no/", "a", "/no", "a"), {}, 404, f"source parent {F}/no not found"),
        (
            (f"{F}/a.txt/b", "a", F, "a"),
            {},
            400,
            f"source parent path {F}/a.txt/b is not a directory",
        ),
        ((F, "no", "/no", "a"), {}, 404, f"entry 'no' not found under {F}"),
        (("", "no", F, "a"), {}, 404, "entry 'no' not found under /"),
        ((F, "a.txt", "/no", "a"), {}, 400, "'a.txt' is not a directory"),
        ((F, "dir", "/no", "a"), AS_FILE, 400, "'dir' is not a file"),
        ((F, "dir", f"{F}/dirt", "a"), {}, 404, f"destination parent {F}/dirt not found"),
        (
            (F, "a.txt", f"{F}/a.txt", "a"),
            AS_FILE,
            400,
            f"destination parent path {F}/a.txt is not a directory",
        ),
        ((F, "dir", F, "a.txt"), {}, 400, f"'a.txt' already exists under {F}"),
        ((F, "dir", "", "doc"), {}, 400, "'doc' already exists under /"),
        ((F, "dir", "/", "new"), {}, 400, not_allowed("/new")),
        (("/", "doc", "/", "docs"), {}, 400, not_allowed("/docs")),
        ((F, "dir", "/doc", "a"), {}, 400, not_allowed("/")),
    ],
)
def test_move(trunk, move, more, status, text):
    assert refusal(trunk.move(*move, **more)) == (status, text)


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("project/a", 400, 'path must be rooted: "project"'),
        (f"{LIB}/../a", 400, f'path contains an invalid component: "{LIB}/.."'),
        (f"{F}/", 400, 'name must be a directory name, got ""'),
        ("/third-party/.gitkeep", 400, not_allowed("/third-party/.gitkeep")),
        ("/none/a", 400, not_allowed("/none/a")),
        ("/doc", 400, not_allowed("/")),
        (f"{F}/none", 404, "File not found"),
        (f"{F}/none/a", 404, "File not found"),
        (f"{F}/a.txt/a", 404, "File not found"),
        (f"{F}/dir", 404, "File not found"),
        (f"{F}/link", 404, "File not found"),
        (f"{LIB}/none", 404, "File not found"),
        (f"{F}/a.txt", 409, f"file changed: {F}/a.txt is now " + blob_id(b"a\n")),
        (f"{LIB}/README", 409, f"file changed: {LIB}/README is now " + blob_id(b"library\n")),
    ],
)
def test_save(trunk, path, status, text):
    assert refusal(trunk.save(path, expected_oid=UNKNOWN_ID)) == (status, text)


@pytest.mark.parametrize(
    ("path", "name", "limit"),
    [
        ("/project", "é" * 128, "255"),
        ("/project/" + "a" * 256, "a", "255"),
        ("/project" + "/a" * 127, "a", "128"),
        ("/project" + ("/" + "a" * 254) * 8, "a", "2048"),
    ],
    ids=["name", "parent", "depth", "length"],
)
def test_a_path_past_a_limit_is_refused_by_name(trunk, path, name, limit):
    for response in (
        trunk.create(path, name),
        trunk.move(F, "dir", path, name),
        trunk.save(f"{path}/{name}"),
        trunk.provision(f"{path}/{name}"),
        trunk.tag(f"{path}/{name}", "v1"),
    ):
        assert coded(response) == (400, "MONO_PATH_INVALID")
        text = refusal(response)[1]
        assert limit in text.rpartition('": ')[2].replace(",", "")
        assert len(text) < 400


def test_paths_at_the_limits_are_accepted(tokenless, place):
    longest = (place + ("/" + "a" * 254) * 8)[:2046]
    for path, name in ((place, "a" * 255), (place + "/d" * 125, "a"), (longest, "a")):
        ok(tokenless.create(path, name))
        assert tokenless.text(f"{path}/{name}") == "text\n"
        assert tokenless.tip(path)


def test_a_nested_import_directory_guards_its_ancestors(tokenless, git):
    def guarded(path):
        return 400, not_allowed(path, "/third-party/vendor")

    def uninitialized(path):
        advice = "does not exist yet; create it by pushing a repository to it"
        return 409, f'MONO_PATH_UNINITIALIZED: "{path}" {advice}'

    own = f"/third-party/{unique()}"
    assert refusal(tokenless.delete("/", "third-party")) == guarded("/third-party")
    assert refusal(tokenless.move("/", "third-party", "/doc", "a")) == guarded("/third-party")
    assert refusal(tokenless.mkdir("/third-party", "vendor")) == guarded("/third-party/vendor")
    assert refusal(tokenless.mkdir(own, "a")) == uninitialized(f"{own}/a")
    assert refusal(tokenless.provision(own)) == uninitialized(own)
    assert refusal(tokenless.create(own, "a")) == uninitialized(own)
    assert refusal(tokenless.save("/third-party/.gitkeep")) == uninitialized("/third-party")
    assert tokenless.info_refs("/third-party").status_code == 404

    publish(git, tokenless, own, {"a": "a"})
    assert ok(tokenless.create(own, "b"))["commit_id"] == tokenless.tip(own)
