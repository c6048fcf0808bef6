"""`list`, `show` and `transcript`, and what a user is told when the connection is wrong."""

import json
import socket
import subprocess
from pathlib import Path
from urllib.parse import quote

import pytest

from monotrunk.client import connection
from monotrunk.errors import UserError
from tests.support import INGEST_TOKEN
from tests.transcripts.samples import ClaudeSession, jsonl


def test_list_is_newest_first_with_a_line_for_each_session(user):
    parent = ClaudeSession()
    child = ClaudeSession(session_id=parent.id, isSidechain=True, agentId="a1")
    user.sync(user.write("a.jsonl", jsonl(*parent.story())))
    user.sync(user.write("b.jsonl", jsonl(child.prompt("Look\naround"))))

    heading, newer, older = user.run("list", "--path", user.repo).stdout.splitlines()
    assert heading.split() == ["ID", "STARTED", "AGENT", "MODEL", "REPO", "TITLE"]
    assert newer.rstrip().endswith("↳ Look around")
    assert older.split()[3:7] == ["claude-code", "claude-sonnet-4-6", user.repo, "Round"]
    assert f"Parent   session {older.split()[0]}" in user.run("show", newer.split()[0]).stdout
    assert not user.run("list", "--path", user.repo, "--owner", "nobody").stdout


@pytest.mark.parametrize(("since", "count"), [("2020-01-01", 1), ("9999w", 1), ("2999-01-01", 0)])
def test_since_takes_a_date_or_an_age(user, since, count):
    user.sync(user.write("a.jsonl", jsonl(*ClaudeSession().story())))
    listed = user.run("list", "--json", "--path", user.repo, "--since", since).stdout
    assert len(json.loads(listed)) == count


def test_show_tells_the_conversation_in_order(user):
    claude = ClaudeSession()
    failure = [claude.call("b", "Bash", command="make"), claude.answer("b", "No", is_error=True)]
    user.sync(user.write("a.jsonl", jsonl(*claude.story(), *failure)))
    shown = user.run("show", user.only_session()).stdout
    assert [line.rstrip() for line in shown.partition("\n\n")[2].splitlines()] == [
        *("User", "  Round the tax to cents", ""),
        *("Agent", "  → Read tax.py", "  → Edit tax.py", ""),
        *("  The tax is now rounded.", "  → Bash make", "    failed: No", ""),
        *("Files", "  tax.py  read, patch"),
    ]
    document = json.loads(user.run("show", "--json", user.only_session()).stdout)
    assert document["files"] == [{"path": "tax.py", "ops": ["read", "patch"]}]
    assert document["conversation"][0]["text"] == "Round the tax to cents"


def test_transcript_text_never_acts_on_the_terminal(user):
    text = "[bold]a[/x] :smile: \x1b]0;title\x07 \x9b2J \u202e \r\x08"
    claude = ClaudeSession(gitBranch=text)
    lines = [claude.prompt(text), claude.reply(text, model=text), *claude.use("Edit", text)]
    lines += [claude.call("b", text, command=text), claude.answer("b", text, is_error=True)]
    outputs = [user.sync(user.write("\x1b[2J.jsonl", jsonl(*lines))).stdout]
    for command in (["list", "--path", user.repo], ["show", user.only_session()]):
        outputs += [user.run(*command).stdout, user.run(*command, "--json").stdout]
        assert "[bold]a[/x] :smile: \\x1b]0;title\\x07" in outputs[-2]
    assert all(output.replace("\n", "").isprintable() for output in outputs)


def test_another_producers_session_is_shown_as_its_events(user):
    address = f"/repos/{quote(user.repo, safe='')}/sessions/theirs"
    session = user.api.put(address, json={"session_kind": "internal_code"}).json()["capture_id"]
    event = {"event_uid": "0:0", "event_kind": "message", "payload": {"said": "hello"}}
    user.api.post(f"/sessions/{session}/events:batch", json={"batch_id": "b", "events": [event]})
    assert 'message {"said": "hello"}' in user.run("show", session).stdout
    assert "theirs" in user.run("list", "--path", user.repo).stdout
    assert "no raw transcript" in user.run("transcript", session, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "environment", "sentence"),
    [
        (["list"], {"MONOTRUNK_INGEST_TOKEN": "wrong"}, "does not accept the token from"),
        (["sync"], {"MONOTRUNK_INGEST_TOKEN": "wrong"}, "does not accept the token from"),
        (["list"], {"MONOTRUNK_INGEST_TOKEN": ""}, "No token for"),
        (["list"], {"MONOTRUNK_INGEST_TOKEN": "a\nb"}, "one line of text"),
        (["list", "--token-file", "/no/such/file"], {}, "Cannot read the token file"),
        (["--server", "localhost:8000", "list"], {}, "must be a URL"),
        (["list", "--since", "lately"], {}, "--since takes"),
        (
            ["--server", "https://127.0.0.1:9", "list"],
            {"SSL_CERT_FILE": "/no/such/file"},
            "SSL_CERT_FILE must name",
        ),
        (
            ["--server", "https://127.0.0.1:9", "list"],
            {"SSL_CERT_FILE": __file__},
            "SSL_CERT_FILE must name",
        ),
        (["list"], {"ALL_PROXY": "ftp://127.0.0.1:9"}, "is malformed"),
        (["show", 2**62], {}, "There is no session"),
    ],
)
def test_a_mistake_gets_one_sentence(user, arguments, environment, sentence):
    (line,) = user.run(*arguments, status=1, **environment).output.splitlines()
    assert sentence in line


def test_a_path_that_is_not_utf_8_is_refused(user):
    assert "not UTF-8" in user.run("list", "--file", "/caf\udce9", status=2).stderr


def test_a_socks_proxy_for_other_hosts_is_no_obstacle(user):
    listing = user.run("list", "--json", "--path", user.repo, ALL_PROXY="socks5://127.0.0.1:9")
    assert json.loads(listing.stdout) == []


def test_a_long_transcript_that_fills_the_disk_gets_one_sentence(user):
    user.sync(user.write("a.jsonl", jsonl(ClaudeSession().prompt("x" * 1_000_000))))
    with Path("/dev/full").open("wb") as full:
        command = user.spawn("transcript", user.only_session(), stdout=full, stderr=subprocess.PIPE)
        _, message = command.communicate()
    assert message == b"Error: Cannot write: No space left on device.\n"
    assert command.returncode == 1


def test_a_server_that_is_down_or_lacks_the_api_gets_one_sentence(user):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        down = f"http://127.0.0.1:{unused.getsockname()[1]}"
        (line,) = user.run("sync", "--server", down, status=1).output.splitlines()
    assert f"{down} (Connection refused)" in line
    (line,) = user.run("list", "--server", f"{user.server.url}/a", status=1).output.splitlines()
    assert "does not serve the capture API" in line


def test_a_token_file_wins_over_the_environment_however_it_was_saved(user):
    file = user.write("token", f"\ufeff{INGEST_TOKEN}\r\n\r\n".encode())
    arguments = ("list", "--json", "--path", user.repo, "--token-file", file)
    assert user.run(*arguments, MONOTRUNK_INGEST_TOKEN="wrong").stdout == "[]\n"


def test_the_local_token_goes_to_the_default_server_only(user, monkeypatch):
    user.write("secrets/ingest-token", INGEST_TOKEN.encode())
    monkeypatch.delenv("MONOTRUNK_INGEST_TOKEN", raising=False)
    monkeypatch.delenv("MONOTRUNK_SERVER", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user.home))
    monkeypatch.chdir(user.home)
    monkeypatch.setattr(connection, "default_data_dir", lambda: user.home)
    with pytest.raises(UserError, match="No token for"):
        connection.connect(user.server.url, None)

    monkeypatch.setattr(connection, "DEFAULT_SERVER", user.api.base_url.copy_with(raw_path=b""))
    api = connection.connect(None, None)
    assert api.limits["max_events_per_batch"] == 500
    api.close()
