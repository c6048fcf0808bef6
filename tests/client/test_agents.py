"""Uploads of Gemini CLI, Copilot CLI, OpenCode and Cursor, and of a reverted Codex thread."""

import errno
import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.transcripts.more_samples import (
    OpenCodeStore,
    Story,
    copilot_story,
    cursor_story,
    gemini_story,
)
from tests.transcripts.samples import ClaudeSession, jsonl

FOLDER = Path(__file__).parents[3] / "shared" / "agents"
needs_recordings = pytest.mark.skipif(not FOLDER.is_dir(), reason="no recordings are at hand")
SAY = "Reply with exactly the word: "
# File name: how each prompt starts, the file operations, and tokens read, cached and written.
RECORDINGS = {
    "gemini-compaction.jsonl": ([f"{SAY}ok", f"{SAY}still-here"], [], (23426, 0, 286)),
    "gemini-rewind.jsonl": (
        [f"{SAY}one", f"{SAY}two", f"{SAY}two{SAY}three"],
        [
            ("search", "."),
            ("search", ".gemini"),
            ("search", "."),
            ("read", ".gemini/settings.json"),
        ],
        (85372, 0, 2341),
    ),
    "gemini-replace.jsonl": (
        ["add another hello bob"],
        [("patch", "index.ts"), ("read", "index.ts")] * 2,
        (0, 0, 0),
    ),
    "copilot-tool-call.jsonl": (["Run the shell command"], [], (21575, 12544, 422)),
    "copilot-subagent.jsonl": (["Delegate this"], [], (91815, 60928, 2133)),
    "copilot-events.jsonl": (["create a hello world file"], [("write", "hello.py")], (0, 0, 0)),
    "cursor-session.jsonl": (
        ["Generate a file with all the HBO shows"],
        [("read", "pbs-shows-1990s.txt"), ("write", "hbo-shows-1990s.txt")],
        (0, 0, 0),
    ),
    "opencode-invented.db": (["Please update index.ts"], [("patch", "index.ts")], (10, 0, 20)),
}


def usage(session):
    keys = ("input_tokens", "cached_input_tokens", "output_tokens")
    return tuple(session["metadata"][key] for key in keys)


def stored_story(user, session):
    return Story(user.write("stored.jsonl", user.transcript(session["capture_id"])))


@needs_recordings
@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_goes_up_once_with_its_prompts_files_and_usage(user, name):
    prompts, ops, tokens = RECORDINGS[name]
    path = user.write(f"project/chats/{name}", (FOLDER / name).read_bytes())
    # One was trimmed of the lines that name its directory.
    user.write("project/.project_root", b"/Users/dev/projects/testing-git")
    user.sync(path)
    [session] = user.sessions()
    said = stored_story(user, session).said("prompt")
    assert [text[: len(start)] for text, start in zip(said, prompts, strict=True)] == prompts
    assert [op[1:] for op in user.file_ops(session["capture_id"])] == ops
    assert usage(session) == tokens
    assert "up to date" in user.sync(path).stdout
    assert len(user.items(session["capture_id"], "checkpoints")) == 1


@needs_recordings
def test_a_reverted_thread_continues_what_its_first_file_began(user):
    first, second = sorted((FOLDER / "codex-0.169").glob("*8ec412da4180*"))
    folder = user.write(f"codex/{first.name}", first.read_bytes()).parent
    user.sync(folder)
    shutil.copy(second, folder)
    assert "rewritten" not in user.sync(folder).stdout
    [session] = user.sessions()
    assert user.transcript(session["capture_id"]) == first.read_bytes() + second.read_bytes()
    assert usage(session)[0] == 4000
    assert user.sync(folder).stdout.count("up to date") == 1


def test_watching_a_database_looks_only_at_the_session_that_changed(user):
    store = OpenCodeStore(user.home / "opencode.db")
    with closing(store.database):
        store.story("o1", "/w")
        store.story("o2", "/w")
        options = {"stdout": subprocess.PIPE, "text": True}
        with user.spawn("sync", "--watch", "--repo", user.repo, store.path, **options) as watcher:
            try:
                lines = [watcher.stdout.readline() for _ in range(2)]
                store.message("m3", "user")
                lines.append(watcher.stdout.readline())
            finally:
                watcher.kill()
    assert [line.split()[0] for line in lines] == ["synced"] * 3
    assert "1 event," in lines[2]


def test_each_agents_own_folder_is_found_and_a_bad_file_stops_no_other(user):
    clone = user.home / "pay"
    for command in (
        ["init", "-q", clone],
        ["-C", clone, "remote", "add", "origin", user.server.url + user.repo],
    ):
        subprocess.run(["git", *command], check=True, env=user.environment)
    project = re.sub("[^A-Za-z0-9]+", "-", str(clone)).strip("-")
    user.write(".gemini/tmp/pay/chats/session-1.jsonl", jsonl(*gemini_story(clone)))
    user.write(".copilot/session-state/c1/events.jsonl", jsonl(*copilot_story(clone)))
    user.write(
        f".cursor/projects/{project}/agent-transcripts/u/u.jsonl", jsonl(*cursor_story(clone))
    )
    store = OpenCodeStore(user.home / ".local/share/opencode/opencode.db")
    cut = user.write(".gemini/tmp/pay/chats/session-2.json", b'{\n  "sessionId": "cut",\n')
    damaged = user.write(".local/share/opencode/opencode-dev.db", b"SQLite format 3\0" + b"x" * 999)
    foreign = store.path.with_name("opencode-other.db")
    with closing(store.database), closing(sqlite3.connect(foreign)) as other:
        other.execute("CREATE TABLE notes (text)")
        store.story("o1", clone)
        store.story("o2", clone, parent="o1")
        errors = user.run("sync", status=1).stderr
        assert f"{cut}: It is not one whole JSON document in UTF-8 (line 3)." in errors
        assert f"{damaged}: SQLite cannot read it" in errors
        assert f"{foreign}: It is an SQLite database, but not OpenCode's." in errors

        names = ["gemini-cli:g1", "copilot-cli:c1", "cursor:u", "opencode:o1", "opencode:o2"]
        touching = user.run("list", "--json", "--file", f"{user.repo}/tax.py").stdout
        sessions = {each["client_session_id"]: each for each in json.loads(touching)}
        assert sorted(sessions) == sorted(names)
        assert sessions["opencode:o2"]["metadata"]["parent"] == "opencode:o1"
        for session in sessions.values():
            assert session["metadata"]["title"] == "Fix the tax"
            assert "On it" in user.run("show", session["capture_id"]).stdout

        store.message("m3", "user")
        again = user.run("sync", status=1).stdout
        assert (again.count("up to date"), again.count("synced")) == (4, 1)
        assert "1 event," in again


def test_what_cannot_be_looked_into_is_named_and_stops_no_other(user, monkeypatch):
    folder = user.write("all/a.jsonl", jsonl(*ClaudeSession().story())).parent
    closed = user.write("all/closed/b.jsonl", b"").parent
    (loop := folder / "loop.jsonl").symlink_to(loop)
    scandir = os.scandir

    # A mode would not keep root out.
    def refusing(path):
        if str(path) == str(closed):
            raise PermissionError(errno.EACCES, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    result = user.sync(folder, status=1)
    assert f"{closed}: Permission denied." in result.stderr
    assert f"{loop}: {os.strerror(errno.ELOOP)}." in result.stderr
    assert "synced" in result.stdout
