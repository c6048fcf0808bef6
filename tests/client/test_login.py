"""`login`, `logout`, Git's helper, and how commands find the server and the token."""

import json
import os
import pty
import subprocess
from urllib.parse import quote

import httpx
import pytest

from monotrunk.client import logins
from monotrunk.client.clones import repo_of_remote
from monotrunk.client.connection import find_server
from tests.client.relay import relay_to
from tests.support import INGEST_TOKEN, PUSH_TOKEN
from tests.support.server import MONOTRUNK

OTHER_HELPER = "!f() { echo $1 >> ~/asked; echo username=u; echo password=other; }; f"


@pytest.fixture(scope="module")
def token(issue):
    return issue("login", label="kept", write=["/project"])


@pytest.fixture(scope="module")
def other_token(issue):
    return issue("other", label="other")


def owners(account, *options, **environment):
    listed = account.run("token", "list", "--json", *options, **environment).stdout
    return {each["owner"] for each in json.loads(listed)}


def test_a_login_is_private_repeatable_and_undone_by_logout(account, server, token):
    account.git("config", "--global", f"credential.{server.url}.helper", "cache")
    settings = account.home / ".gitconfig"
    before = settings.read_text()
    result = account.run("login", server.url, input=f"\ufeff{token}\r\n\r\n")
    assert result.output == f"Logged in to {server.url} as login.\n"
    once = settings.read_text()
    account.run("login", server.url.upper() + "/", input=token)
    assert settings.read_text() == once
    assert token not in once
    (file,) = account.logins
    assert (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)

    account.run("logout")
    assert (account.logins, settings.read_text()) == ([], before)
    assert "not logged in" in account.run("logout", server.url, status=1).stderr


def test_the_prompt_does_not_show_the_token(account, server, token):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    command = [*MONOTRUNK, "login", server.url]
    with subprocess.Popen(command, env=account.environment, start_new_session=True, **streams):
        os.close(theirs)
        shown = b""
        while b"Token:" not in shown:
            shown += os.read(ours, 4096)
        os.write(ours, f"{token}\n".encode())
        while b"Logged in" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert token.encode() not in shown


@pytest.mark.parametrize(
    ("arguments", "given", "sentence"),
    [
        ("http://{host}", "mt_secret", "does not accept the token"),
        ("http://{host}", "", "not blank"),
        ("http://{host}", "mt_secret\nhost=b", "one line"),
        ("http://{host}", "mt_secret".encode("utf-16"), "not UTF-8"),
        pytest.param("http://{host}", "x" * 100_000, "too long", id="long"),
        ("http://{host}/project/pay", "mt_secret", "not a directory's"),
        ("http://{host} mt_secret", "", "only the server's URL"),
        ("http://me:mt_secret@{host}", "", "only the server's URL"),
        ("http://{host}/?mt_secret", "", "only the server's URL"),
        ("{host}", "", "must be a URL"),
    ],
)
def test_a_failed_login_keeps_the_earlier_one(account, server, token, arguments, given, sentence):
    account.run("login", server.url, input=token)
    arguments = arguments.format(host=f"127.0.0.1:{server.port}").split()
    (line,) = account.run("login", *arguments, input=given, status=1).output.splitlines()
    assert sentence in line
    assert "mt_secret" not in line
    assert [file.read_text() for file in account.logins] == [f"{token}\n"]


def test_git_asks_no_other_helper_there_and_only_the_others_elsewhere(account, server, token):
    account.git("config", "--global", "credential.helper", OTHER_HELPER)
    account.run("login", server.url, input=token)
    # Git runs the helper in the clone, where anyone may have put a module.
    (account.home / "click.py").write_text("raise SystemExit(1)")
    assert account.password_for(f"{server.url}/project/pay") == token
    account.git("credential", "approve", input=f"url={server.url}\nusername=u\npassword={token}\n")
    assert not (account.home / "asked").exists()
    assert account.password_for(server.url.replace("http", "https")) == "other"


@pytest.mark.parametrize(
    ("protocol", "host", "path", "answers"),
    [
        ("https", "example.invalid", "mono/project", True),
        ("https", "EXAMPLE.invalid:443", "mono", True),
        ("http", "example.invalid", "mono", False),
        ("https", "example.invalid:80", "mono", False),
        ("https", "example.invalid.test", "mono", False),
        ("https", "a.example.invalid", "mono", False),
        ("https", "a.test\rhost=example.invalid", "mono", False),
        ("https", "example.invalid", "monolith", False),
        ("https", "example.invalid", "mono/../other", False),
        ("https", "example.invalid", "", False),
    ],
)
def test_the_helper_itself_answers_for_its_server_alone(account, protocol, host, path, answers):
    file = account.home / ".config/monotrunk/logins" / quote("https://example.invalid/mono", "")
    file.parent.mkdir(parents=True)
    file.write_text("mt_secret\n")
    request = f"protocol={protocol}\nhost={host}\npath={path}\n\n"
    answer = account.run("git-credential", "get", input=request).output
    assert answer == ("username=monotrunk\npassword=mt_secret\n" if answers else "")


def test_a_server_under_a_sub_path(account, server, token, other_token, monkeypatch):
    with relay_to(server, prefix="/mono") as relay:
        url = f"{relay.url}/mono"
        account.run("login", url, input=token)
        account.run("login", server.url, input=other_token)
        assert account.password_for(f"{relay.url}/monolith") is None
        account.shell(
            f"git clone {url}/project/sub && cd sub && touch a && git add a && git commit -m A "
            "&& git push origin HEAD:main"
        )
        assert "a" in account.git.clone(server.git_url("/project/sub"), "direct")("ls-files")
        monkeypatch.chdir("sub")
        assert owners(account) == {"login"}
        assert account.run("capture", "list", "--json").stdout == "[]\n"
        account.run("logout")
        assert url not in (account.home / ".gitconfig").read_text()


def test_options_then_the_environment_then_the_remote_then_the_login(
    account, server, relay, issue, token, other_token
):
    account.run("login", server.url, input=token)
    assert owners(account) == {"login"}
    account.run("login", relay.url, input=other_token)
    assert "name the server" in account.run("token", "list", status=1).stderr

    account.git("init")
    account.git("remote", "add", "origin", server.git_url("/project", PUSH_TOKEN))
    assert owners(account) == {"login"}
    assert owners(account, MONOTRUNK_SERVER=relay.url) == {"other"}
    assert owners(account, "--server", server.url, MONOTRUNK_SERVER=relay.url) == {"login"}
    account.git("remote", "set-url", "origin", server.git_url("/project", issue("remote")))
    assert owners(account) == {"remote"}
    assert owners(account, "--server", relay.url) == {"other"}
    assert owners(account, MONOTRUNK_INGEST_TOKEN=other_token) == {"other"}
    account.run("logout")
    assert owners(account) == {"remote"}


def test_an_unknown_remote_is_sent_no_token_of_ours(account, server, relay, token):
    asked = []
    relay.fault = asked.append
    account.run("login", server.url, input=token)
    account.git("init")
    account.git("remote", "add", "origin", f"{relay.url}/project")
    assert owners(account) == {"login"}
    account.git("remote", "set-url", "origin", relay.url.replace("//", "//a:mt_theirs@"))
    account.run("capture", "list", MONOTRUNK_INGEST_TOKEN=INGEST_TOKEN)
    assert asked == []


def test_a_login_makes_ssh_remotes_known(account, server, monkeypatch):
    addresses = ["--ssh=ssh://git@Mono.example.com:2222", "--ssh=alias:"]
    assert "--ssh must be" in account.run("login", server.url, "--ssh=host", status=1).stderr
    account.run("login", server.url, *addresses, input=PUSH_TOKEN)
    monkeypatch.setenv("XDG_CONFIG_HOME", account.environment["XDG_CONFIG_HOME"])
    monkeypatch.delenv("MONOTRUNK_SERVER", raising=False)
    repos = {
        "ssh://me@mono.example.com:2222/project/a%20b.git": "/project/a b",
        "ssh://mono.example.com:2222/": "/",
        "git@alias:project/pay": "/project/pay",
        "git@mono.example.com:project/pay": None,
        "ssh://git@127.0.0.1/project/pay": None,
    }
    assert {each: repo_of_remote(each, httpx.URL(server.url)) for each in repos} == repos

    logins.keep("https://another.example.com", "token")
    clone = account.git.init("over-ssh")
    clone("remote", "add", "origin", "git@alias:project/pay")
    assert find_server(None, directory=str(clone.path)) == server.url
    account.run("logout", server.url)
    assert repo_of_remote("git@alias:project/pay", httpx.URL(server.url)) is None
