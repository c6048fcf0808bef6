"""What create, delete, move, save and provision write on trunk."""

import pytest

from tests.monorepo.api import not_allowed, ok, refusal
from tests.monorepo.repositories import blob_id, clone, publish, subjects, unique

SERVER = "monotrunk <monotrunk@localhost>"


@pytest.fixture
def repository(trunk, git, place):
    return publish(git, trunk, place, {"a.txt": "a\n", "dir/b.txt": "b\n"})


def pull(repository):
    repository("pull", "--ff-only")
    repository("fsck", "--strict")
    return repository("ls-tree", "-r", "--name-only", "HEAD").splitlines()


def test_each_write_is_one_commit_on_the_tip(trunk, repository, place):
    start = repository.head()
    file = {"is_directory": False}
    written = {
        "create new directory new": trunk.mkdir(place, "new"),
        "create new file c": trunk.create(place, "c"),
        "rename directory new to old": trunk.move(place, "new", f"{place}/", "old"),
        "rename file c to d": trunk.move(place, "c", place, "d", **file),
        f"move directory {place}/old to {place}/dir/e": trunk.move(
            place, "old", f"{place}/dir", "e"
        ),
        f"move file {place}/d to {place}/dir/f": trunk.move(
            place, "d", f"{place}/dir", "f", **file
        ),
        "delete file f": trunk.delete(f"{place}/dir", "f", **file),
        "delete directory dir": trunk.delete(place, "dir"),
        "Reword": trunk.save(f"{place}/a.txt", commit_message="Reword\n\nBecause."),
        f"provision {place}/x/y": trunk.provision(f"{place}/x/y"),
    }
    assert pull(repository) == ["a.txt", "x/y/.gitkeep"]
    assert subjects(repository, f"{start}..") == list(written)
    commits = [ok(response)["commit_id"] for response in written.values()]
    parents = repository("log", "--reverse", "--format=%P", f"{start}..").splitlines()
    assert [*parents, repository.head()] == [start, *commits]
    identities = repository("log", "--format=%an <%ae>%n%cn <%ce>%n%cd", "--date=format:%z", "-9")
    assert set(identities.splitlines()) == {SERVER, "+0000"}


def test_creating_a_file(trunk, repository, place):
    content = "\ufeffé\r\n\0\U0001f600"
    data = ok(trunk.create(f"{place}/new/deep/", "[...slug] é.md", content))
    assert pull(repository)[-1].startswith('"new/deep/[...slug]')
    path = f"{place}/new/deep/[...slug] é.md"
    oid = blob_id(content.encode())
    assert data == {"commit_id": repository.head(), "new_oid": oid, "path": path, "cl_link": None}
    assert repository("ls-tree", "HEAD:new/deep").startswith(f"100644 blob {oid}")
    assert trunk.text(path) == content
    assert trunk.names(f"{place}/new") == ["deep"]
    assert ok(trunk.create(place, "empty", ""))["new_oid"] == blob_id(b"")


def test_a_new_directory_holds_a_gitkeep_that_stays(trunk, repository, place):
    data = ok(trunk.mkdir(place, "new", content="ignored"))
    pull(repository)
    assert data["new_oid"] == repository("rev-parse", "HEAD:new")
    assert repository("ls-tree", "HEAD:new").startswith("100644 blob")
    (line,) = trunk.text(f"{place}/new/.gitkeep").splitlines()
    assert any(character.isdigit() for character in line)
    ok(trunk.create(f"{place}/new", "a"))
    assert trunk.names(f"{place}/new") == [".gitkeep", "a"]


def test_a_parent_left_empty_gets_a_gitkeep(trunk, repository, place):
    deleted = ok(trunk.delete(f"{place}/dir/", "b.txt", is_directory=False))
    assert deleted == {"commit_id": trunk.tip(place), "path": f"{place}/dir/b.txt", "cl_link": None}
    assert pull(repository) == ["a.txt", "dir/.gitkeep"]
    ok(trunk.move(f"{place}/dir", ".gitkeep", place, "kept", is_directory=False))
    assert pull(repository) == ["a.txt", "dir/.gitkeep", "kept"]


def test_renaming_an_only_child_adds_no_gitkeep(trunk, repository, place):
    ok(trunk.move(f"{place}/dir", "b.txt", f"{place}/dir", "c.txt", is_directory=False))
    ok(trunk.mkdir(f"{place}/outer", "inner"))
    ok(trunk.move(f"{place}/outer", "inner", place, "inner"))
    assert pull(repository) == ["a.txt", "dir/c.txt", "inner/.gitkeep", "outer/.gitkeep"]


def test_move_and_save_keep_the_mode(trunk, repository, place):
    (repository.path / "a.txt").chmod(0o755)
    repository.commit({})
    repository("push")
    tree, original = repository("rev-parse", "HEAD:dir", "HEAD:a.txt").split()
    moved = ok(trunk.move(place, "a.txt", place, "run.sh", is_directory=False))
    paths = {"from_path": f"{place}/a.txt", "to_path": f"{place}/run.sh"}
    assert moved == {"commit_id": trunk.tip(place), **paths, "cl_link": None}
    ok(trunk.move(place, "dir", place, "run"))
    saved = ok(trunk.save(f"{place}/run.sh", "new", expected_oid=original))
    assert pull(repository) == ["run.sh", "run/b.txt"]
    oid = blob_id(b"new")
    assert saved == {"commit_id": repository.head(), "new_oid": oid, "path": place, "cl_link": None}
    assert repository("ls-tree", "HEAD").split() == [
        *("100755", "blob", oid, "run.sh"),
        *("040000", "tree", tree, "run"),
    ]


@pytest.mark.parametrize("message", ["", "Same", "\n\ntree 0\nparent 1"])
def test_saving_the_same_content_still_commits(trunk, repository, place, message):
    start = repository.head()
    ok(trunk.save(f"{place}/a.txt", "a\n", message))
    pull(repository)
    assert repository("rev-parse", "HEAD^") == start
    assert repository("log", "-1", "--format=%B") == message.strip()


@pytest.mark.parametrize(
    ("name", "email", "author"),
    [
        ("Zoë", "z@example.invalid", "Zoë <z@example.invalid>"),
        ("bot", None, "bot <monotrunk@localhost>"),
        (None, "z@example.invalid", "monotrunk <z@example.invalid>"),
        ("a<b>\nparent c\0", "<d>\ne", "abparent c <de>"),
        ("<>", "", SERVER),
    ],
)
def test_the_author(trunk, repository, place, name, email, author):
    ok(trunk.create(place, "new", author_username=name, author_email=email))
    pull(repository)
    assert repository("log", "-1", "--format=%an <%ae>|%cn <%ce>") == f"{author}|{SERVER}"


def test_a_write_lands_on_the_deepest_tip(trunk, git, place):
    ok(trunk.create(f"{place}/a/b", "file"))
    ok(trunk.mkdir(place, "c"))
    assert ok(trunk.save(f"{place}/a/b/file"))["path"] == "/project"
    clone(git, trunk, place)
    assert ok(trunk.save(f"{place}/a/b//file"))["path"] == place
    clone(git, trunk, f"{place}/a")
    assert ok(trunk.create(f"{place}/a/x/y", "z"))["commit_id"] == trunk.tip(f"{place}/a")
    moved = ok(trunk.move(f"{place}/a", "b", f"{place}/c", "b"))
    assert moved["commit_id"] == trunk.tip(place)


def test_provision_makes_every_level_once(trunk, place):
    path = f"{place}/a b/c"
    data = ok(trunk.provision(path))
    assert data == {"path": path, "created": True, "commit_id": trunk.tip("/project")}
    assert [trunk.names(each) for each in (place, f"{place}/a b", path)] == [
        ["a b"],
        ["c"],
        [".gitkeep"],
    ]
    for existing in (path, place, "/project"):
        again = ok(trunk.provision(existing))
        assert again == {"path": existing, "created": False, "commit_id": None}
    assert trunk.tip("/project") == data["commit_id"]
    other = f"{place}/{unique()}"
    ok(trunk.provision(other))
    assert trunk.text(f"{other}/.gitkeep") != trunk.text(f"{path}/.gitkeep")


NO_FORM = "path must be an absolute path without '.' or '..' segments"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("\\\0", r'"\\\0": path must not contain NUL'),
        ("\\\n", "\"\\\\\\n\": path must use '/' as the separator"),
        ("../\t", r'"../\t": path must not contain control characters'),
        ("/project/.git/..", '"/project/.git/..": name is reserved by Git: ".git"'),
        ("", f'"": {NO_FORM}'),
        ("  ", f'"  ": {NO_FORM}'),
        ("/./.", f'"/./.": {NO_FORM}'),
        ("/project/../a", f'"/project/../a": {NO_FORM}'),
        *(
            (path, f'"{path}": path must be canonical (did you mean "/project/a"?)')
            for path in ("project/a", "/project/a/", "/project//a", "/project/./a", " /project/a ")
        ),
        ("//", '"//": path must be canonical (did you mean "/"?)'),
    ],
)
def test_provision_checks_the_spelling_before_the_token(trunk, path, text):
    assert refusal(trunk.using(None).provision(path)) == (400, f"MONO_PATH_INVALID: {text}")


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/third-party", 400, not_allowed("/third-party")),
        ("/third-party/fixed/src", 400, not_allowed("/third-party/fixed/src")),
        ("/", 400, 'MONO_PATH_INVALID: "/": the monorepo root cannot be created'),
        ("/other/a", 400, not_allowed("/other/a")),
        *(
            (
                f"/project/fixed/a.txt{below}",
                409,
                f'MONO_PATH_CONFLICT: "/project/fixed/a.txt{below}": "/project/fixed/a.txt" '
                "exists and is not a directory",
            )
            for below in ("", "/b/c")
        ),
    ],
)
def test_provision_checks_the_place_after_the_token(trunk, unchanged, path, status, text):
    assert refusal(trunk.using(None).provision(path))[0] == 401
    assert refusal(trunk.using("leaf-secret").provision(path))[0] == 403
    assert refusal(trunk.provision(path)) == (status, text)
