"""History that is prepared before a write queues: races, odd names, and what is not a move."""

import pytest

from tests.monorepo.blame import authors
from tests.monorepo.history_api import logged, numbered
from tests.monorepo.locks import writes_held
from tests.monorepo.repositories import clone, publish, subjects
from tests.support import wait_until


def test_a_directory_first_cloned_during_a_push_gets_its_commits(trunk, git, place):
    origin = publish(git, trunk, place, {"dir/a": "a\n"})
    origin("switch", "--create", "side")
    origin.environment["GIT_AUTHOR_NAME"] = "ann"
    origin.commit({"dir/b": "b\n"})
    origin("switch", "main")
    origin.environment["GIT_AUTHOR_NAME"] = "merger"
    origin("merge", "--no-ff", "--no-edit", "side")
    copies = "SELECT 1 FROM monorepo_commit_copy WHERE original_oid = $1"
    with writes_held(trunk.server) as line:
        first_clone = line.join(trunk.tip, f"{place}/dir")
        push = line.threads.submit(origin, "push")
        wait_until(lambda: trunk.server.sql(copies, origin.head()))
    push.result()
    directory = clone(git, trunk, f"{place}/dir")
    directory("merge-base", "--is-ancestor", first_clone.result(), "HEAD")
    assert authors(directory, "b") == [("ann", "b")]


@pytest.mark.parametrize("name", ["two\nlines", "a blob 1\nb"])
def test_a_directory_with_a_line_break_in_its_name_keeps_its_history(trunk, git, place, name):
    origin = publish(git, trunk, place, {"to/own": "own\n"})
    origin.commit({f"{name}/a": "a\n"}, "Write")
    origin("push")
    above = clone(git, trunk, f"{place}/to")
    origin("mv", name, "to/plain")
    origin.commit({}, "Move")
    origin("push")
    above("pull", "--ff-only")
    assert "Write" in subjects(above)
    assert subjects(clone(git, trunk, f"{place}/to/plain")) == ["Write"]


@pytest.mark.parametrize("has_code", [False, True])
@pytest.mark.parametrize("has_tip", [False, True])
def test_empty_files_do_not_make_a_move(trunk, git, place, has_code, has_tip):
    def package(path):
        empty = {f"{path}/__init__.py": "", f"{path}/tests/__init__.py": ""}
        return empty | ({f"{path}/code.py": numbered(path)} if has_code else {})

    origin = publish(git, trunk, place, {"open/own": "own\n"})
    origin.commit(package("closed") | {"closed/key": "secret\n"}, "Write a secret")
    origin.commit({"closed/key": None}, "Remove the secret")
    origin("push")
    if has_tip:
        trunk.tip(f"{place}/open")
    origin.commit(dict.fromkeys(package("closed")) | package("open/new"), "Start afresh")
    origin("push")
    assert subjects(clone(git, trunk, f"{place}/open")) == ["Start", "Start afresh"]
    assert subjects(clone(git, trunk, f"{place}/open/new")) == ["Start afresh"]


@pytest.mark.parametrize("has_merge", [False, True])
def test_a_copy_that_is_pushed_elsewhere_keeps_its_original(trunk, git, place, has_merge):
    first = publish(git, trunk, f"{place}/old", {"dir/a": "a\n"}).head()
    trunk.tip(place)
    directory = clone(git, trunk, f"{place}/old/dir")
    directory("push", trunk.url(f"{place}/fork"), "main")
    origin = clone(git, trunk, f"{place}/old")
    second = origin.commit({"dir/b": "b\n"})
    origin("push")
    if has_merge:
        directory.commit({"c": "c\n"})
    directory("pull", "--no-rebase", "--no-edit")
    directory("push", trunk.url(f"{place}/fork"), "main")
    for rev in ("main", trunk.tip(place), trunk.tip()):
        for file, oid in (("a", first), ("b", second)):
            originals = logged(trunk, f"{place}/fork/{file}", "original", rev=rev)
            assert originals[0] == {"path": f"{place}/old", "id": oid}
