"""History for a confined reader whose directory has no tip of its own, and for one that has."""

import json
from types import SimpleNamespace

import pytest

from tests.monorepo.api import ok
from tests.monorepo.history_api import ask, blamed, logged, numbered, status
from tests.monorepo.repositories import local, unique
from tests.support import Git
from tests.support.tokens import issue

WORD = "classified"


def build(staff, git, parent):
    text = numbered("kept")
    repository = local(git, {"app/own.txt": "own\n"})
    repository.commit({f"{WORD}/{WORD}.txt": f"{text}{WORD}\n"}, f"Write {WORD}")
    repository.commit({f"{WORD}/{WORD}.txt": None, "app/first.txt": text}, "Bring in")
    repository.commit({"app/first.txt": text + "more\n"}, "Extend")
    repository.commit({"app/first.txt": None, "app/second.txt": text + "more\n"}, "Rename")
    repository.commit({"app/own.txt": None, f"{WORD}/own.txt": "own\n"}, "Take out")
    repository.commit({f"{WORD}/other.txt": WORD}, f"More {WORD}")
    path = f"{parent}/{unique()}"
    repository("push", staff.url(path), "main")
    agent = staff.using(issue(staff.server, read=[f"{path}/app"]))
    return SimpleNamespace(agent=agent, git=repository, path=path, scope=f"{path}/app")


@pytest.fixture(scope="module", params=["/project", "/third-party"])
def world(request, private_trunk, lab):
    return build(private_trunk, Git(lab.new_directory()), request.param)


def test_only_commits_that_changed_its_scope_are_logged(world):
    expected = ["Take out\n", "Rename\n", "Extend\n", "Bring in\n", "Start\n"]
    for path in (world.scope, world.path):
        assert logged(world.agent, path, "message", limit=2) == expected


def test_renames_are_followed_only_inside_its_scope(world, private_trunk):
    file = f"{world.scope}/second.txt"
    assert logged(world.agent, file, "message", limit=1) == ["Rename\n", "Extend\n", "Bring in\n"]
    assert blamed(world.agent, file, "message") == ["Bring in\n"] * 30 + ["Extend\n"]
    assert logged(private_trunk, file, "message")[-1] == f"Write {WORD}\n"
    assert blamed(private_trunk, file, "message")[0] == f"Write {WORD}\n"


def test_the_tip_is_the_last_commit_that_it_may_read(world):
    answer = ask(world.agent, "commit", world.path)
    files = [(each["path"], each["status"]) for each in answer["files"]]
    assert files == [(f"{world.scope}/own.txt", "deleted")]
    at_root = world.agent.get("/history/commit", path="/")
    # No commit of the monorepo changes what is inside an ImportRepo.
    assert at_root.status_code == (200 if world.path.startswith("/project") else 404)
    assert WORD not in json.dumps(answer) + at_root.text


@pytest.mark.parametrize("route", ["log", "commit", "compare", "blame"])
def test_what_lies_outside_is_unknown(world, route):
    ways = [WORD, f"app/../{WORD}", f"app/\ufffd2E\ufffd2E/{WORD}"]
    for way in ways:
        assert status(world.agent, route, f"{world.path}/{way}/other.txt", base="main") == 404
    oid = world.git.head()
    assert status(world.agent, route, f"{world.scope}/second.txt", rev=oid, base=oid) == 404


def test_with_a_tip_it_finds_its_own_revisions_and_no_others(private_trunk, git):
    world = build(private_trunk, git, "/project")
    tip, file = world.agent.tip(world.scope), f"{world.scope}/second.txt"
    ok(private_trunk.tag(world.scope, "own", target=tip))
    ok(private_trunk.tag(world.scope, "foreign", target=world.git.head()))
    ok(private_trunk.tag(world.path, "above"))
    for rev in (tip, "own", ""):
        assert logged(world.agent, world.scope, rev=rev)[0] == tip
        assert world.agent.text(file, refs=rev).endswith("more\n")
    for rev in ("foreign", "above", world.git.head()):
        assert status(private_trunk, "log", file, rev=rev) == 200
        assert status(world.agent, "log", file, rev=rev) == 404
        assert world.agent.get("/blob", path=file, refs=rev).status_code == 404
