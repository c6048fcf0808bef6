"""Each history route, against the git command that it stands for."""

import os
from types import SimpleNamespace

import pytest

from tests.monorepo.api import UNKNOWN_ID, ok
from tests.monorepo.history_api import ask, blamed, git_blamed, logged, numbered, status
from tests.monorepo.repositories import (
    clone,
    grow,
    local,
    propose,
    publish,
    unique,
    write_commit,
)
from tests.support import Git

ODD_NAMES = ["--all", "*", ":(top)x", 'a "b"\tc', "é 中", "HEAD", "^x", "x..y"]
ROUTES = ["log", "commit", "compare", "blame"]
TRICKY = "diff --git a/x b/x\n@@ -1 +1 @@\n++ x\n-- y\nBinary files a and b differ\r\nno end"


@pytest.fixture(scope="module", params=["/project", "/third-party"])
def project(request, trunk, lab):
    files = {"old.txt": numbered("line"), "gone.txt": numbered("gone"), "src/a.c": "int a;\n"}
    repository = local(Git(lab.new_directory()), files | {"kind": "file\n", "run": "run\n"})
    repository.commit({name: f"{name}\n" for name in ODD_NAMES} | {"empty": ""}, "Odd names")
    repository.commit({"old.txt": numbered("line").replace("line 3\n", "three\n")}, "Edit")
    repository("checkout", "--quiet", "-b", "side")
    repository.commit({"src/a.c": "int a;\nint b;\n", "image": b"\0\1"}, "On the side")
    repository("checkout", "--quiet", "main")
    repository("mv", "old.txt", "src/new.txt")
    repository("mv", "gone.txt", "going.txt")
    repository.commit({"tricky": TRICKY}, "Rename")
    repository("merge", "--quiet", "--no-edit", "side")
    (repository.path / "kind").unlink()
    (repository.path / "kind").symlink_to("run")
    (repository.path / "run").chmod(0o755)
    changes = {"src/new.txt": (repository.path / "src/new.txt").read_text() + "last\n"}
    repository.commit(changes | {"going.txt": None, "tricky": "other\n"}, "Mixed\n\nWith a body.")
    path = f"{request.param}/{unique()}"
    repository("push", trunk.url(path), "main")
    return SimpleNamespace(git=repository, path=path, ids=repository("rev-list", "main").split())


def diff_of(project, old, new, inside="."):
    """The text of the patches but for binary files, and each file's paths and counts."""
    arguments = ("--literal-pathspecs", "-c", "core.quotePath=false", "diff", old, new)
    text = project.git.run(*arguments, "--full-index", "--", inside, text=False).stdout.decode()
    fields = iter(project.git.run(*arguments, "--numstat", "-z", "--", inside).stdout.split("\0"))
    files = []
    while row := next(fields):
        added, deleted, name = row.split("\t", 2)
        old_path = None if name else f"{project.path}/{next(fields)}"
        counts = (int(each.replace("-", "0")) for each in (added, deleted))
        files.append((f"{project.path}/{name or next(fields)}", old_path, *counts))
    sections = [f"diff --git {each}\n" for each in f"\n{text[:-1]}".split("\ndiff --git ")[1:]]
    return "".join(each for each in sections if "\nBinary files " not in each), files


def shown(files):
    rows = [
        (each["path"], each["old_path"], each["additions"], each["deletions"]) for each in files
    ]
    return "".join(each["patch"] or "" for each in files), rows


@pytest.mark.parametrize("limit", [1, 2, 50])
def test_log_is_gits(trunk, project, limit):
    for inside, follow in [(".", 0), ("src", 0), ("src/new.txt", 1), ("going.txt", 1)]:
        expected = project.git("log", "--format=%H", *["--follow"] * follow, "--", inside).split()
        assert len(expected) > 2
        assert logged(trunk, f"{project.path}/{inside}", limit=limit) == expected


def test_a_commit_has_gits_fields(trunk, project):
    (commit,) = ask(trunk, "log", project.path, limit=1)["items"]
    time = project.git("log", "-1", "--format=%ad", "--date=format-local:%FT%TZ", env={"TZ": "UTC"})
    assert commit == {
        "id": project.ids[0],
        "scope": project.path,
        "parents": [project.ids[1]],
        "author": {"name": "Test", "email": "test@example.invalid", "time": time},
        "committer": commit["author"] | {"time": commit["committer"]["time"]},
        "message": "Mixed\n\nWith a body.\n",
        "original": {"path": project.path, "id": project.ids[0]},
    }


@pytest.mark.parametrize("inside", [".", "src"])
def test_every_commit_shows_gits_diff(trunk, project, inside):
    for oid in project.ids:
        answer = ask(trunk, "commit", f"{project.path}/{inside}", rev=oid)
        empty = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
        parent = f"{oid}^" if oid != project.ids[-1] else empty
        assert (answer["commit"]["id"], answer["truncated"]) == (oid, False)
        assert shown(answer["files"]) == diff_of(project, parent, oid, inside)


def test_statuses_and_binary_files(trunk, project):
    files = ask(trunk, "compare", project.path, base=project.ids[-1])["files"]
    found = {each["path"].removeprefix(project.path): each for each in files}
    statuses = [found[name]["status"] for name in ("/image", "/gone.txt", "/kind", "/src/new.txt")]
    assert statuses == ["added", "deleted", "modified", "renamed"]
    assert found["/image"]["patch"] is None


def test_compare_is_gits_for_every_pair(trunk, project):
    for base in project.ids[1:5]:
        for head in project.ids[:5]:
            answer = ask(trunk, "compare", project.path, base=base, head=head)
            between = project.git("rev-list", f"{base}..{head}").split()
            assert [commit["id"] for commit in answer["commits"]] == between
            fork = project.git("merge-base", base, head)
            assert shown(answer["files"]) == diff_of(project, fork, head)


def test_blame_is_gits(trunk, project):
    for name in ("src/new.txt", "src/a.c", "kind", "empty"):
        assert blamed(trunk, f"{project.path}/{name}") == git_blamed(project.git, name)
    old = project.git("rev-parse", "side")
    expected = git_blamed(project.git, "old.txt", old)
    assert blamed(trunk, f"{project.path}/old.txt", rev=old) == expected


@pytest.mark.parametrize("name", ODD_NAMES)
def test_a_name_is_only_a_name(trunk, project, name):
    path, oid = f"{project.path}/{name}", project.ids[-2]
    assert logged(trunk, path) == blamed(trunk, path) == [oid]
    assert [each["path"] for each in ask(trunk, "commit", path, rev=oid)["files"]] == [path]


@pytest.mark.parametrize("route", ROUTES)
def test_what_is_unknown_is_404(trunk, project, route):
    hidden = ["\ufffd2E\ufffd2E", "\ufffd00", "src\ufffd2Fa.c"]
    for name in ["nothing", "run/x", "..", "src/../run", "r*", "--output=x", *hidden]:
        assert status(trunk, route, f"{project.path}/{name}", base="main") == 404, name
    tree = project.git("rev-parse", "HEAD^{tree}")
    for rev in ["nothing", "--all", "main~1", "main:run", project.ids[0][:12], UNKNOWN_ID, tree]:
        assert status(trunk, route, f"{project.path}/run", rev=rev, base=rev) == 404, rev
    assert status(trunk, route, "/a\0", base="main") == 400
    assert status(trunk, route, "/", rev="a\0", base="a\0") == 400


def test_only_files_are_blamed(trunk):
    for name in ("dir", "module"):
        assert status(trunk, "blame", f"/project/fixed/{name}") == 404


def test_names_and_text_that_are_not_utf8(trunk, git, place):
    repository = local(git, {os.fsdecode(b"caf\xe9"): b"caf\xe9\n"})
    tree, latin = repository("rev-parse", "HEAD^{tree}"), "encoding ISO-8859-1\n"
    author = "Ren\udce9 <r@example.invalid> 999999999999 +0000"
    oid = write_commit(repository, tree, author=author, headers=latin, message="\udce9\n")
    repository("push", trunk.url(place), f"{oid}:refs/heads/main")
    answer = ask(trunk, "commit", place)
    assert (answer["commit"]["author"]["name"], answer["commit"]["message"]) == ("René", "é\n")
    (file,) = answer["files"]
    assert (file["path"], file["patch"][-6:]) == (f"{place}/caf\ufffdE9", "+caf\ufffd\n")
    assert logged(trunk, file["path"]) == blamed(trunk, file["path"]) == [oid]


def test_what_is_too_large_is_left_out_and_said_so(trunk, git, place):
    lines = 150_000
    repository = publish(git, trunk, place, {"large": numbered("line", lines), "small": "x\n"})
    answer = ask(trunk, "commit", place)
    counted = [(each["additions"], each["patch"] is None) for each in answer["files"]]
    assert (counted, answer["truncated"]) == ([(lines, True), (1, False)], True)
    repository.commit({"huge": "x" * (16 * 1024 * 1024 + 1)}, "m" * 70_000)
    repository("push")
    page = ask(trunk, "log", place)
    assert (len(page["items"][0]["message"]), page["truncated"]) == (65_536, True)
    assert status(trunk, "blame", f"{place}/huge") == 400
    assert len(blamed(trunk, f"{place}/large")) == lines


def test_a_revision_is_found_in_the_deepest_directory_that_has_it(trunk, git, place):
    repository = local(git, {"sub/a": "first"})
    first = repository.head()
    grow(repository, 80, merge_every=30)
    repository("push", trunk.url(place), "main")
    root = trunk.tip("/")
    ok(trunk.tag("/project", name := unique(), target=trunk.tip("/project")))
    ok(trunk.tag(place, "v1", target=first, message="First"))
    file = f"{place}/sub/a"

    def scope_of(rev):
        return ask(trunk, "commit", file, rev=rev)["commit"]["scope"]

    for _ in range(2):  # The second time, the lists of ids have to grow.
        written = ok(trunk.save(file, content := unique()))["commit_id"]
        assert trunk.text(file, refs=written) == content
        for rev in (first, first.upper(), "v1", "refs/tags/v1"):
            assert (trunk.text(file, refs=rev), scope_of(rev)) == ("first", place)
        assert [scope_of(rev) for rev in (root, name, "", "HEAD")] == [
            "/",
            "/project",
            *[place] * 2,
        ]
        repository("pull", "--quiet", trunk.url(place), "main")
        grow(repository, 40, merge_every=20)
        repository("push", trunk.url(place), "main")
        assert scope_of(repository("rev-parse", "HEAD~20^2")) == place
    assert trunk.names(f"{place}/sub", refs=first) == ["a"]
    assert status(trunk, "log", "/project", rev=first) == 404
    assert status(trunk, "compare", file, base=first, head=root) == 404
    assert ask(trunk, "compare", file, base=root)["commits"][0]["scope"] == "/"
    made = trunk.server.sql(f"SELECT 1 FROM git_ref WHERE scope = '{place}/sub'")
    assert made == []


def test_copies_share_their_original(trunk, git, place):
    repository = publish(git, trunk, place, {"sub/a": "a\n"})
    below = clone(git, trunk, f"{place}/sub")
    oid = repository.commit({"sub/a": "b\n"})
    repository("push")
    below("pull", "--quiet")
    for rev, scope in ((oid, place), (below.head(), f"{place}/sub"), (trunk.tip("/"), "/")):
        commit = ask(trunk, "commit", f"{place}/sub/a", rev=rev)["commit"]
        assert (commit["scope"], commit["original"]) == (scope, {"path": place, "id": oid})
    trunk.server.sql(f"DELETE FROM monorepo_commit_copy WHERE oid = '{below.head()}'")
    assert ask(trunk, "commit", f"{place}/sub")["commit"]["original"] is None


def test_a_cursor_outlasts_new_commits_and_new_tips(trunk, git, place):
    repository = publish(git, trunk, place, {"sub/a": "a\n"})
    older = [repository.head(), repository.commit({"sub/a": "b\n"})]
    repository.commit({"sub/a": "c\n"})
    repository("push")
    cursor = ask(trunk, "log", f"{place}/sub", limit=1)["next_cursor"]
    ok(trunk.save(f"{place}/sub/a"))
    trunk.tip(f"{place}/sub")
    page = ask(trunk, "log", f"{place}/sub", cursor=cursor)
    assert [commit["id"] for commit in page["items"]] == older[::-1]
    assert status(trunk, "log", place, cursor=f"2-{UNKNOWN_ID}") == 404


def test_an_import_repos_branches_and_tags(trunk, git, import_path):
    repository = publish(git, trunk, import_path, {"a": "a\n"})
    first, topic = repository.head(), repository.commit({"a": "b\n"})
    repository("tag", "--message=One", "v1", first)
    repository("checkout", "--quiet", "--orphan", "apart")
    repository.commit({"a": "c\n"})
    repository("push", "origin", f"{topic}:refs/heads/topic", "v1", "apart")
    assert logged(trunk, import_path, rev="topic") == [topic, first]
    assert logged(trunk, import_path, rev="v1") == logged(trunk, import_path) == [first]
    assert status(trunk, "compare", import_path, base="apart") == 404


def test_an_open_change_list_is_part_of_its_directorys_history(review, git, place):
    repository = local(git, {"a": "a\n"})
    ok(review.merge(propose(repository, "start", remote=review.url(place))))
    repository = clone(git, review, place)
    proposed = [repository.commit({"a": text}) for text in ("b\n", "c\n")]
    link = propose(repository, "topic")
    assert review.text(f"{place}/a", refs=proposed[0]) == "b\n"
    answer = ask(review, "compare", place, base="main", head=f"refs/cl/{link}")
    assert [commit["id"] for commit in answer["commits"]] == proposed[::-1]
    ok(review.post(f"/cl/{link}/close"))
    assert status(review, "log", place, rev=proposed[0]) == 404
