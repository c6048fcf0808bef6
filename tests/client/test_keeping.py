"""Finding, erasing and resuming sessions from the command line."""

import json
import re
import uuid
from datetime import UTC, datetime

import pytest

from tests.capture.support import Producer, ok
from tests.support import Git
from tests.transcripts.samples import ClaudeSession, codex, codex_header, jsonl

NOW = datetime.now(UTC).isoformat()


@pytest.fixture(autouse=True)
def at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed(user, *arguments):
    sessions = json.loads(user.run("list", "--json", "--path", user.repo, *arguments).stdout)
    return [session["client_session_id"].partition(":")[2] for session in sessions]


def upload(user, *lines):
    user.sync(user.write("sent.jsonl", jsonl(*lines)))
    return jsonl(*lines)


def agents_files(user):
    found = [*user.home.glob("claude/**/*"), *user.home.glob("codex/**/*")]
    return [path for path in found if not path.is_dir()]


def sub_agent(parent, name):
    return ClaudeSession(session_id=parent.id, isSidechain=True, agentId=name)


def test_since_finds_an_old_session_that_went_on_today(user):
    idle, busy = (ClaudeSession(timestamp="2020-01-01T00:00:00Z") for _ in range(2))
    upload(user, idle.prompt("Then"))
    upload(user, busy.prompt("Then"), busy.prompt("Now", timestamp=NOW))
    assert listed(user, "--since", "1d") == [busy.id]


def test_file_takes_a_local_path_and_can_keep_only_writers(user, monkeypatch):
    reader, writer = ClaudeSession(), ClaudeSession()
    upload(user, *reader.use("Read", "tax.py"))
    upload(user, *writer.story())
    assert "in no clone" in user.run("list", "--file", "./tax.py", status=1).stderr

    Git(user.home).init("pay")("remote", "add", "origin", user.server.url + user.repo)
    monkeypatch.chdir(user.home / "pay")
    in_monorepo = f"{user.repo}/tax.py"
    for path in ("tax.py", ".", user.home / "pay/tax.py", in_monorepo, in_monorepo[1:]):
        assert listed(user, "--file", path) == [writer.id, reader.id]
    assert listed(user, "--file", "tax.py", "--writers") == [writer.id]


def test_a_parent_shows_its_sub_agents_and_their_totals(user):
    parent = ClaudeSession()
    for session in (parent, sub_agent(parent, "a1"), sub_agent(parent, "a2")):
        usage = {"input_tokens": 1000, "output_tokens": 20}
        upload(user, *session.story(), session.reply("Done", id="m1", usage=usage))
    second, first, top = user.sessions()
    own = top["metadata"]["input_tokens"], top["metadata"]["output_tokens"]
    assert min(own) > 0
    assert top["sub_agents"] == [first["capture_id"], second["capture_id"]]
    assert (top["totals"]["input_tokens"], first["totals"]["input_tokens"]) == (3 * own[0], own[0])
    assert f"+2 sub-agents, {3 * sum(own):,}" in user.run("list", "--path", user.repo).stdout
    shown = user.run("show", parent.id).stdout
    assert f"In all   {3 * own[0]:,} in" in shown
    assert f"Sub-agents\n  {first['capture_id']}  Round the tax" in shown


def test_an_agents_own_id_must_name_one_session(user):
    claude = ClaudeSession()
    content = upload(user, *claude.story())
    assert user.transcript(claude.id) == user.transcript(f"claude-code:{claude.id}") == content
    assert "There is no session" in user.run("show", claude.id[:8], status=1).stderr
    user.run("sync", "--repo", "/project/elsewhere", user.home / "sent.jsonl")
    assert "Several sessions" in user.run("erase", claude.id, status=1).stderr


def test_an_owner_erases_a_family_for_good(user, issue):
    parent = ClaudeSession()
    upload(user, *parent.story())
    upload(user, *sub_agent(parent, "a1").story())
    assert "403" in user.run("erase", parent.id, status=1).stderr
    child, top = user.sessions()

    owner = issue(top["producer_id"])
    said = user.run("erase", parent.id, MONOTRUNK_INGEST_TOKEN=owner).stdout
    assert said == f"Erased session {top['capture_id']} and its sub-agents {child['capture_id']}.\n"
    user.sync(user.home / "sent.jsonl")
    upload(user, *sub_agent(parent, "late").story())
    assert [user.events(each["capture_id"]) for each in user.sessions()] == [[], [], []]
    assert "no raw transcript" in user.run("resume", parent.id, status=1).stderr
    assert agents_files(user) == []


def test_resuming_claude_code_never_overwrites(user):
    claude = ClaudeSession()
    content = upload(user, *claude.story())
    assert user.run("resume", claude.id).stdout == f"claude --resume {claude.id}\n"
    project = re.sub("[^A-Za-z0-9]", "-", str(user.home.resolve()))
    path = user.home / "claude/projects" / project / f"{claude.id}.jsonl"
    assert agents_files(user) == [path]
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (content, 0o600)

    longer = content + jsonl(claude.prompt("More"))
    for local, status in [(content, 0), (longer, 0), (content[:-9], 1), (b"other\n", 1)]:
        path.write_bytes(local)
        user.run("resume", claude.id, status=status)
        assert (agents_files(user), path.read_bytes()) == ([path], local)

    path.unlink()
    path.parent.rmdir()
    (outside := user.home / "outside").mkdir()
    path.parent.symlink_to(outside)
    assert "leads out" in user.run("resume", claude.id, status=1).stderr
    assert list(outside.iterdir()) == []


def test_resuming_where_the_session_ran_takes_masks_for_its_secrets(user):
    claude = ClaudeSession()
    content = jsonl(claude.prompt("DB_PASSWORD=swordfishes"))
    project = re.sub("[^A-Za-z0-9]", "-", str(user.home.resolve()))
    path = user.write(f"claude/projects/{project}/{claude.id}.jsonl", content)
    assert "Masked 1 secret" in user.sync(path, "--redact").stdout
    assert "is already in" in user.run("resume", claude.id).stderr
    assert path.read_bytes() == content


def test_resuming_codex_finds_what_is_there_and_what_a_fork_needs(user):
    thread, fork, reverted = (str(uuid.uuid4()) for _ in range(3))
    said = codex("event_msg", type="user_message", message="Hello")
    content = upload(user, codex_header(id=thread, timestamp="2026-01-02T03:04:05Z"), said)
    base = {"thread_id": thread}
    upload(user, codex_header(id=fork, forked_from_id=thread, history_base=base), said)
    again = codex_header(id=reverted, history_base={"thread_id": reverted})
    upload(user, codex_header(id=reverted), said, again, said)
    assert thread in user.run("resume", fork, status=1).stderr
    assert "reverted" in user.run("resume", reverted, status=1).stderr

    assert user.run("resume", thread).stdout == f"codex resume {thread}\n"
    path = user.home / f"codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-{thread}.jsonl"
    assert (agents_files(user), path.read_bytes()) == ([path], content)
    moved = path.rename(path.parent.with_name(path.name))
    assert "already" in user.run("resume", thread).stderr
    assert agents_files(user) == [moved]
    user.run("resume", fork)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("claude-code:../../x", "not a UUID"),
        (f"codex:{uuid.UUID(int=1)}/../x", "not a UUID"),
        (f"claude-code:{uuid.UUID(int=1)}:a1", "is a sub-agent"),
        (f"codex:{uuid.UUID(int=1)}", "is not that of"),
        ("run-1", "Only sessions of"),
    ],
)
def test_what_cannot_be_resumed_writes_nothing(user, server, name, sentence):
    producer = Producer(server)
    producer.http = user.api
    session = producer.new_session(user.repo, name)
    ok(session.checkpoint(transcript_digest=session.upload(jsonl(*ClaudeSession().story()))))
    assert sentence in user.run("resume", session.id, status=1).stderr
    assert agents_files(user) == []
