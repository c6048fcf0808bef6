"""Clients other than stock Git, push options, and pushes that take long."""

import shutil
import subprocess

import pygit2
import pytest

from tests.monorepo.locks import writes_held
from tests.monorepo.repositories import clone, publish
from tests.monorepo.wire import MAIN, pack_of, post_service, push_body
from tests.support import PUSH_TOKEN, Git

KEEP_ALIVE = b"0005\x01"
WHO = pygit2.Signature("Test", "test@example.invalid")


@pytest.fixture(params=["place", "import_path"])
def path(request):
    return request.getfixturevalue(request.param)


def test_libgit2_creates_clones_and_pushes(trunk, git, path):
    levels = (pygit2.enums.ConfigLevel[name] for name in ("SYSTEM", "XDG", "GLOBAL"))
    for level in levels:
        pygit2.settings.search_path[level] = str(git.path)
    callbacks = pygit2.RemoteCallbacks(pygit2.UserPass("git", PUSH_TOKEN))
    url = trunk.server.git_url(path, None)

    def add_and_push(repository, name):
        repository.index.add(
            pygit2.IndexEntry(name, repository.create_blob(name), pygit2.enums.FileMode.BLOB)
        )
        parents = [] if repository.head_is_unborn else [repository.head.target]
        head = repository.create_commit(
            MAIN, WHO, WHO, name, repository.index.write_tree(), parents
        )
        repository.remotes["origin"].push([MAIN], callbacks)
        assert trunk.tip(path) == str(head)

    add_and_push(pygit2.init_repository(git.path / "first", origin_url=url), "a")
    add_and_push(pygit2.clone_repository(url, git.path / "second"), "b")
    assert trunk.names(path) == ["a", "b"]


@pytest.mark.skipif(not shutil.which("jgit"), reason="JGit is not installed")
def test_jgit_clones_and_pushes_with_an_option(tokenless, git, place):
    """Without a token, for which this JGit would open a window."""

    def jgit(where, *arguments):
        options = {
            "_JAVA_OPTIONS": f"-XX:TieredStopAtLevel=1 -Duser.home={git.path}",
            # Debian's launcher leaves out libraries that it needs.
            "JGIT_CLASSPATH": "/usr/share/java/*",
        }
        finished = subprocess.run(
            ["jgit", *arguments],
            cwd=where.path,
            env=git.environment | options,
            capture_output=True,
            text=True,
            timeout=120,
        )
        if finished.returncode and arguments == ("--version",):
            pytest.skip(f"the installed JGit does not start: {finished.stderr}")
        assert finished.returncode == 0, finished.stderr

    jgit(git, "--version")
    publish(git, tokenless, place, {"a": "a"})
    jgit(git, "clone", tokenless.url(place), "copy")
    copy = Git(git.path / "copy")
    head = copy.commit({"b": "b"})
    jgit(copy, "push", "--push-option", "ci.skip", tokenless.url(place), "main")
    assert tokenless.tip(place) == head


def test_unknown_push_options_are_ignored(trunk, git, path):
    repository = publish(git, trunk, path, {"a": "a"})
    head = repository.commit({"b": "b"})
    repository("push", "-o", "ci.skip", "-o", "", "-o", "title=Caf\udce9")
    assert clone(git, trunk, path).head() == head


def test_push_options_have_a_limit(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    update = (repository.head(), repository.commit({"b": "b"}), MAIN)
    options = (b"ea64" + b"x" * 60_000) * 18 + b"0000"
    body = push_body([update], options + pack_of(repository, "HEAD"), "push-options")
    response = post_service(trunk, place, "git-receive-pack", body)
    assert response.status_code == 400 and "push options exceed" in response.text


def test_a_long_push_is_kept_alive(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    update = (repository.head(), repository.commit({"b": "b"}), MAIN)
    request = trunk.http.build_request(
        "POST",
        f"{place}/git-receive-pack",
        content=push_body([update], pack_of(repository, "HEAD"), "report-status side-band-64k"),
        headers={"content-type": "application/x-git-receive-pack-request"},
        timeout=10,
    )
    with writes_held(trunk.server):
        pieces = trunk.http.send(request, stream=True).iter_bytes()
        assert b"\x02Checking and storing the push" in next(pieces)
        assert next(pieces) == KEEP_ALIVE
    assert f"ok {MAIN}".encode() in b"".join(pieces)
    assert trunk.tip(place) == update[1]


def test_git_gets_its_verdict_after_the_wait(trunk, git, place):
    repository = publish(git, trunk, place, {"a": "a"})
    head = repository.commit({"b": "b"})
    with writes_held(trunk.server):
        pushing = subprocess.Popen(
            ["git", "push", "--progress"],
            cwd=repository.path,
            env=repository.environment,
            stderr=subprocess.PIPE,
            text=True,
        )
        assert any(line.startswith("remote: Checking") for line in pushing.stderr)
    with pushing:
        assert "main -> main" in pushing.stderr.read()
    assert (pushing.returncode, trunk.tip(place)) == (0, head)
