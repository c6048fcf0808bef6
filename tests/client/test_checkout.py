"""Which repo a directory belongs to, and what paths are called in it."""

import subprocess

import httpx
import pytest

from monotrunk.client.checkout import Checkout
from monotrunk.client.clones import Clones, monorepo_path_of, repo_of_remote
from monotrunk.transcripts.places import Places
from monotrunk.transcripts.reader import Touch

SERVER = "http://127.0.0.1:8000"


@pytest.mark.parametrize(
    ("server", "remote", "repo"),
    [
        (SERVER, "http://127.0.0.1:8000/project/pay", "/project/pay"),
        (SERVER, "http://me:secret@localhost:8000/project/pay.git/", "/project/pay"),
        (SERVER, "http://127.0.0.1:8000/project/a%20b%252F", "/project/a b%2F"),
        (SERVER, "http://127.0.0.1:8000/", "/"),
        (SERVER, "http://127.0.0.1:80/project/pay", None),
        (SERVER, "http://127.0.0.1:8000@example.com/project/pay", None),
        (SERVER, "git@example.com:project/pay.git", None),
        (SERVER, "/srv/git/pay", None),
        ("https://example.com/git", "https://EXAMPLE.com:443/git/doc", "/doc"),
        ("https://example.com/git", "https://example.com/gitlab/doc", None),
    ],
)
def test_a_remote_names_a_repo_only_on_this_server(server, remote, repo):
    assert repo_of_remote(remote, httpx.URL(server)) == repo


@pytest.mark.parametrize(
    ("directory", "path", "relative"),
    [
        ("/w/pay", "/w/pay/app/[...slug]/page.tsx", "app/[...slug]/page.tsx"),
        ("/w/pay", "lib/../税.py", "税.py"),
        ("/w/pay", "/w/pay/", "."),
        ("/w/pay", "/w/payroll/a.py", None),
        ("/w/pay", "../secrets", None),
        ("C:\\w\\pay", "C:\\w\\pay\\lib\\tax.py", "lib/tax.py"),
        ("C:\\w\\pay", "D:\\w\\pay\\tax.py", None),
    ],
)
def test_paths_outside_the_workspace_are_left_out(directory, path, relative):
    assert Checkout.named("/r", directory).path_of(Touch("read", path, directory)) == relative


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    root = tmp_path / "clone"
    (root / "lib").mkdir(parents=True)
    for arguments in (["init", "-q"], ["remote", "add", "trunk", f"{SERVER}/project/pay"]):
        subprocess.run(["git", "-C", root, *arguments], check=True)
    return root


def test_paths_start_at_the_clones_root_even_through_a_link(clone, tmp_path):
    (tmp_path / "link").symlink_to(clone)
    directory = str(tmp_path / "link" / "lib")
    checkout = Checkout("/project/pay", Places(), Clones(httpx.URL(SERVER)))
    spellings = ["tax.py", "../README", f"{clone}/README"]
    touches = [Touch("read", path, directory) for path in spellings]
    checkout.visit(touches)
    assert [*map(checkout.path_of, touches)] == ["lib/tax.py", "README", "README"]


def test_a_local_path_has_a_monorepo_path(clone, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(clone / "lib")
    monkeypatch.chdir(clone / "lib")
    paths = ["tax.py", "..", tmp_path / "link/new/a.py", "../.claude/worktrees/t/b.py", "../.."]
    assert [monorepo_path_of(path, httpx.URL(SERVER)) for path in paths] == [
        *("/project/pay/lib/tax.py", "/project/pay", "/project/pay/lib/new/a.py"),
        *("/project/pay/b.py", None),
    ]


def test_a_git_hooks_environment_does_not_adopt_other_directories(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(clone / ".git"))
    monkeypatch.chdir(clone)
    for directory in (str(tmp_path), str(tmp_path / "deleted"), "lib", ""):
        assert Clones(httpx.URL(SERVER)).find(directory) is None
