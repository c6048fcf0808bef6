"""What `capture sync` stores, and what it leaves alone."""

import codecs
import json
import os
import signal
import subprocess
from contextlib import closing
from unittest.mock import Mock

import httpx
import pytest

from monotrunk.client.api import CaptureApi
from monotrunk.client.sync import Sync
from monotrunk.compression import zstd
from tests.support import INGEST_TOKEN, wait_until
from tests.transcripts.samples import (
    ClaudeSession,
    codex_changes,
    codex_header,
    codex_turn,
    jsonl,
)

MIB = 1 << 20


def clone_of(user, git, remote=None):
    clone = git.init("clone")
    clone("remote", "add", "origin", remote or user.server.git_url(user.repo))
    return clone.path


def test_a_session_in_a_clone_is_found_by_the_file_that_it_changed(user, git):
    author = git.init("author")
    author.commit({"lib/tax.py": "RATE = 0.2\n"})
    author("push", "--quiet", user.server.git_url(user.repo), "main")
    clone = git.clone(user.server.git_url(user.repo), "clone").path
    user.write("claude/projects/p/a.jsonl", jsonl(*ClaudeSession(clone / "lib").story()))
    other_file = codex_changes("c", {f"{clone}/README": {"type": "add"}})
    user.write("codex/sessions/2026/01/02/rollout-a.jsonl", jsonl(codex_header(clone), other_file))

    assert user.run("sync").stdout.count("synced") == 2

    (found,) = json.loads(user.run("list", "--json", "--file", f"{user.repo}/lib/tax.py").stdout)
    assert (found["repo_id"], found["ended_at"]) == (user.repo, None)
    assert found["started_at"].startswith("2026-01-02T03:04:05.678")
    assert "The tax is now rounded." in user.run("show", found["capture_id"]).stdout


def test_an_unrelated_session_leaves_only_when_named_with_repo(user, git, relay):
    elsewhere = clone_of(user, git, "https://example.com/project/pay")
    for name, directory in {"a": elsewhere, "b": user.home, "c": "/no/such/place"}.items():
        path = user.write(f"claude/projects/{name}.jsonl", jsonl(*ClaudeSession(directory).story()))

    output = user.run("sync", "--server", relay.url).stdout
    assert "Skipped 2 sessions from outside" in output
    assert "Skipped 1 session from a directory that is gone" in output
    assert "Skipped 1 session " in user.run("sync", "--server", relay.url, path).stdout
    assert "--repo needs a PATH" in user.sync("--server", relay.url, status=1).stderr
    assert relay.bytes_received == 0

    user.sync(path)
    assert user.transcript(user.only_session()) == path.read_bytes()


def test_each_line_is_an_event_at_its_offset_and_a_repeat_sends_nothing(user, relay):
    story = ClaudeSession().story()
    path = user.write("a.jsonl", jsonl(*story))
    user.sync(path)
    session = user.only_session()
    uids = [f"0:{len(jsonl(*story[:index]))}" for index in range(len(story))]
    assert [(uid, line) for uid, _, line in user.events(session)] == [
        *zip(uids, story, strict=True)
    ]
    assert user.file_ops(session) == [(uids[3], "read", "tax.py"), (uids[5], "patch", "tax.py")]

    paths = []
    relay.fault = paths.append
    assert "up to date" in user.sync(path, "--server", relay.url).stdout
    assert not [path for path in paths if ":batch" in path or "blobs" in path]


def test_a_dry_run_stores_nothing(user):
    story = ClaudeSession().story()
    path = user.write("a.jsonl", jsonl(*story[:4]))
    assert f"new session in {user.repo}, 4 events" in user.sync(path, "--dry-run").stdout
    assert user.sessions() == []

    user.sync(path)
    path.write_bytes(jsonl(*story))
    assert ", 3 events" in user.sync(path, "--dry-run").stdout
    assert user.transcript(user.only_session()) == jsonl(*story[:4])


def test_a_dry_run_lists_a_repo_once(user, relay):
    files = [user.write(f"{name}.jsonl", jsonl(codex_header())) for name in "abc"]
    user.sync(*files)
    paths = []
    relay.fault = paths.append
    assert user.sync(*files, "--dry-run", "--server", relay.url).stdout.count("up to date") == 3
    assert sum("/repos/" in path for path in paths) == 1


def nested(depth):
    return b'{"a":' * depth + b"1" + b"}" * depth


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (rb'{"t":"\ud83d"}', "invalid_unicode"),
        (b'{"t":"\xff"}', "invalid_unicode"),
        (b'{"t":', "invalid_json"),
        (b'{"t":NaN}', "invalid_json"),
        (b"\0" * 64, "invalid_json"),
        (nested(125), None),
        (nested(126), "too_deep"),
        (nested(5000), "invalid_json"),
        (b'{"t":"' + b"x" * (2 * MIB) + b'"}', "too_large"),
        (b'{"t":"' + b"x" * (17 * MIB) + b'"}', "too_large"),
        (rb'{"k\u0000":"a\u0000b","uuid":"\u0000"}', None),
        ('{"t":"a\u2028b\u0085c"}'.encode(), None),
        (b"[1]", None),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_troublesome_line_is_one_event_and_blocks_nothing(user, line, fault):
    claude = ClaudeSession()
    content = jsonl(claude.prompt("before"), line, claude.reply("after"))
    warnings = user.sync(user.write("a.jsonl", content)).stderr
    assert ("1 line of invalid JSON, or too large" in warnings) == bool(fault)

    events, _, transcript = user.everything(user.only_session())
    before, middle, after = (payload for _, _, payload in events)
    assert (before, after) == (claude.prompt("before"), claude.reply("after"))
    assert transcript == content
    if fault:
        assert (middle["stand_in"], middle["bytes"]) == (fault, len(line) + 1)
        assert middle["preview"].encode().startswith(line[:5])
    else:
        assert middle == json.loads(line)


def test_lines_of_an_unknown_type_are_stored_with_a_warning(user):
    claude = ClaudeSession()
    first, novel = jsonl(claude.prompt("Go")), jsonl(claude.reply("Done") | {"type": "ASSISTANT"})
    warning = user.sync(user.write("a.jsonl", first + novel * 2)).stderr
    assert f"2 lines of a type that is not known for claude-code, first at byte {len(first)}." in (
        warning
    )
    assert [kind for _, kind, _ in user.events(user.only_session())][1:] == ["unknown"] * 2
    assert not user.sync(user.write("a.jsonl", first + novel * 2 + first)).stderr


def test_a_path_that_the_api_refuses_is_left_out(user):
    claude = ClaudeSession()
    paths = ["a\0b", "x" * 3000, "C:/a", "a\\..\\b", "税.py"]
    uses = (line for path in paths for line in claude.use("Write", path))
    user.sync(user.write("a.jsonl", jsonl(*uses)))
    assert [path for _, _, path in user.file_ops(user.only_session())] == ["税.py"]


@pytest.mark.parametrize(
    "save",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: codecs.BOM_UTF8 + content,
        lambda content: b"\n" + content.replace(b"\n", b"\n \r\n"),
    ],
    ids=["crlf", "bom", "blank lines"],
)
def test_the_way_a_file_was_saved_changes_no_event(user, save):
    lines = [codex_header(), *codex_turn("t", "Округли налог 税", 10)]
    content = save(jsonl(*(json.dumps(line, ensure_ascii=False).encode() for line in lines)))
    user.sync(user.write("a.jsonl", content))

    (session,) = user.sessions()
    events, _, transcript = user.everything(session["capture_id"])
    assert ([payload for _, _, payload in events], transcript) == (lines, content)
    assert session["metadata"]["title"] == "Округли налог 税"


def test_a_compressed_rollout_continues_its_session(user):
    lines = [codex_header(), *codex_turn("t", "Go", 10)]
    user.sync(user.write("a.jsonl", jsonl(*lines[:3])))
    user.sync(user.write("b.jsonl.zst", zstd.compress(jsonl(*lines))))
    events, _, transcript = user.everything(user.only_session())
    assert (len(events), transcript) == (len(lines), jsonl(*lines))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", jsonl(codex_header()).decode().encode("utf-16"), "save it as UTF-8"),
        ("a.jsonl", jsonl(codex_header()).replace(b"\n", b"\r"), "must end in a line feed"),
        ("a.jsonl", jsonl({"display": "hi", "sessionId": "s"}), "not a transcript"),
        ("a.jsonl.zst", b"damaged", "Zstandard"),
        ("a.jsonl.zst", zstd.compress(jsonl(codex_header()))[:-5], "Compressed file ended"),
        ("a.jsonl", jsonl(codex_header(id="x" * 70_000)), "exceed 256 bytes"),
    ],
    ids=["utf-16", "cr", "prompt log", "zstd", "cut zstd", "long id"],
)
def test_an_unreadable_file_fails_with_its_cause_and_stops_no_other(user, name, content, cause):
    good = user.write("good.jsonl", jsonl(codex_header()))
    assert cause in user.sync(user.write(name, content), good, status=1).stderr
    assert user.transcript(user.only_session()) == good.read_bytes()


def test_a_pipe_is_refused_before_anything_is_stored(user):
    arguments = ("sync", "/dev/stdin", "--repo", user.repo)
    with user.spawn(*arguments, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as sync:
        _, message = sync.communicate(jsonl(*ClaudeSession().story() * 100))
    assert (sync.returncode, user.sessions()) == (1, [])
    assert b"not a regular file" in message


def test_a_continuation_is_a_session_of_its_own(user):
    first, second = ClaudeSession(), ClaudeSession()
    contents = {
        first.id: jsonl(first.prompt("One"), first.prompt("Two")),
        second.id: jsonl(first.prompt("One"), second.prompt("Three")),
    }
    user.sync(*(user.write(f"{name}.jsonl", content) for name, content in contents.items()))

    stored = {each["client_session_id"].partition(":")[2]: each for each in user.sessions()}
    assert {name: user.transcript(stored[name]["capture_id"]) for name in stored} == contents
    assert stored[first.id]["metadata"]["parent"] is None
    assert stored[second.id]["metadata"]["parent"] == f"claude-code:{first.id}"


def test_the_working_directory_may_come_after_the_session_id(user, git):
    claude = ClaudeSession(clone_of(user, git))
    content = jsonl({"type": "system", "sessionId": claude.id}, *claude.story())
    user.run("sync", user.write("a.jsonl", content))
    assert user.transcript(user.only_session()) == content


def test_a_tombstoned_session_is_skipped(user):
    story = ClaudeSession().story()
    user.sync(user.write("a.jsonl", jsonl(*story[:2])))
    user.server.admin("tombstone", user.only_session())
    assert "closed this session" in user.sync(user.write("a.jsonl", jsonl(*story))).stdout


def test_watch_follows_a_growing_file_until_interrupted(user, git):
    story = ClaudeSession(clone_of(user, git)).story()
    path = user.write("claude/projects/p/a.jsonl", jsonl(*story[:3]))
    with user.spawn("sync", "--watch", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watch:
        try:
            assert b"3 events" in watch.stdout.readline()
            with path.open("ab") as file:
                file.write(jsonl(*story[3:]))
            session = user.only_session()
            wait_until(lambda: user.transcript(session) == jsonl(*story))
        finally:
            os.kill(watch.pid, signal.SIGINT)
        assert watch.wait() == 0


def test_watch_outlasts_an_outage_in_its_first_pass(user, relay, monkeypatch):
    path = user.write("a.jsonl", jsonl(*ClaudeSession().story()))
    faults = ["503"]
    relay.fault = lambda url: faults.pop() if faults and "/repos/" in url else None
    clock = Mock(sleep=Mock(side_effect=[None, KeyboardInterrupt]))
    monkeypatch.setattr("monotrunk.client.sync.time", clock)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    api = CaptureApi(httpx.URL(relay.url), INGEST_TOKEN, waits=())
    with closing(api), pytest.raises(KeyboardInterrupt):
        Sync(api, [path], user.repo, dry_run=False).watch()
    assert (faults, user.transcript(user.only_session())) == ([], path.read_bytes())
