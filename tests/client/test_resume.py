"""A sync continues from whatever the server holds, however the last one ended."""

import itertools
import os
import random
import subprocess

import pytest

from tests.client.relay import relay_to
from tests.client.user import User
from tests.transcripts.samples import ClaudeSession, jsonl


def generations(events):
    return [uid.partition(":")[0] for uid, _, _ in events]


def test_an_unfinished_line_waits_and_a_call_meets_its_answer_in_a_later_run(user):
    story = ClaudeSession().story()
    path = user.write("a.jsonl", jsonl(*story[:6])[:-1])
    assert "last line unfinished" in user.sync(path).stdout
    session = user.only_session()
    assert user.transcript(session) == jsonl(*story[:5])

    path.write_bytes(jsonl(*story))
    user.sync(path)
    events, ops, transcript = user.everything(session)
    assert (len(events), transcript) == (len(story), jsonl(*story))
    assert [op for _, op, _ in ops] == ["read", "patch"]


def test_a_huge_transcript_is_not_sent_again_for_one_more_line(user, relay):
    claude = ClaudeSession()
    content = jsonl(*[claude.reply("x" * (512 << 10))] * 80)
    user.sync(user.write("a.jsonl", content))

    line = jsonl(claude.prompt("One more thing"))
    user.sync(user.write("a.jsonl", content + line), "--server", relay.url)
    assert relay.bytes_received < 2 * len(line) + 1500
    assert user.transcript(user.only_session()) == content + line


def test_a_moved_file_continues_and_a_replaced_one_starts_a_generation(user):
    claude = ClaudeSession()
    story = claude.story()
    user.sync(user.write("a.jsonl", jsonl(*story[:4])))
    user.sync(user.write("moved/b.jsonl", jsonl(*story)))
    session = user.only_session()
    assert generations(user.events(session)) == ["0"] * len(story)

    replacement = jsonl(claude.prompt("Start again", timestamp="2027-01-01T00:00:00.000Z"))
    path = user.write("moved/b.jsonl", replacement)
    assert "rewritten (generation 1)" in user.sync(path).stdout
    assert "up to date" in user.sync(path).stdout
    assert generations(user.events(user.only_session())) == ["0"] * len(story) + ["1"]
    assert user.transcript(session) == replacement
    assert "tax.py" not in user.run("show", session).stdout


def test_an_older_copy_is_up_to_date(user):
    story = ClaudeSession().story()
    user.sync(user.write("a.jsonl", jsonl(*story)))
    assert "up to date" in user.sync(user.write("a.jsonl", jsonl(*story[:3]))).stdout
    assert user.transcript(user.only_session()) == jsonl(*story)


def test_two_differing_files_of_one_session_settle_on_the_newer(user):
    claude = ClaudeSession()
    os.utime(user.write("both/old.jsonl", jsonl(claude.prompt("Old"))), (0, 0))
    newer = user.write("both/new.jsonl", jsonl(claude.prompt("New")))
    for _ in range(2):
        user.sync(newer.parent)
        events, _, transcript = user.everything(user.only_session())
        assert (generations(events), transcript) == (["0", "1"], newer.read_bytes())


def test_a_file_replaced_after_a_killed_sync_leaves_that_runs_events_behind(user, relay):
    claude = ClaudeSession()
    path = user.write("a.jsonl", jsonl(claude.prompt("Old")))
    relay.fault = lambda path: "lose request" if path.endswith("/staging") else None
    assert sync_until_killed(user, relay, path)

    path.write_bytes(jsonl(claude.prompt("New")))
    user.sync(path)
    events, _, transcript = user.everything(user.only_session())
    assert (generations(events), transcript) == (["0", "1"], path.read_bytes())


def test_outages_and_lost_replies_are_retried(user, relay):
    path = user.write("a.jsonl", jsonl(*ClaudeSession().story()))
    faults = {"/limits": "503", "file-ops:batches": "lose reply", "/finalize": "lose reply"}
    relay.fault = lambda url: next((faults.pop(e) for e in list(faults) if url.endswith(e)), None)
    user.sync(path, "--server", relay.url)
    events, ops, transcript = user.everything(user.only_session())
    assert (faults, len(events), len(ops), transcript) == ({}, 7, 2, path.read_bytes())


def test_a_server_that_takes_one_batch_of_operations_at_a_time(user, relay):
    relay.fault = lambda path: "404" if path.endswith("file-ops:batches") else None
    user.sync(user.write("a.jsonl", jsonl(*ClaudeSession().story())), "--server", relay.url)
    assert [op for _, op, _ in user.file_ops(user.only_session())] == ["read", "patch"]


def sync_until_killed(user, relay, path):
    arguments = ("sync", path, "--repo", user.repo, "--server", relay.url)
    with user.spawn(*arguments, stdout=subprocess.DEVNULL) as process:
        relay.on_loss = process.kill
        assert process.wait() in (0, -9)
    return process.returncode == -9


@pytest.fixture
def cramped_user(make_server, tmp_path):
    """Limits so small that a short transcript takes many batches, and some lines many blobs."""
    limits = {"max_blob_bytes": 2000, "max_events_per_batch": 3, "max_event_bytes": 1500}
    return User(make_server({"agent_capture": limits}), tmp_path)


def test_syncs_killed_while_the_file_grows_end_like_one_clean_run(cramped_user):
    user, chance, claude = cramped_user, random.Random(7), ClaudeSession()
    lines = [claude.prompt("Go")]
    for index in range(24):
        lines += [*claude.use("Edit", f"{index}.py"), claude.reply("x" * chance.choice([9, 5000]))]
    content = jsonl(*lines)

    kills = 0
    with relay_to(user.server) as relay:
        for size in sorted(chance.sample(range(1000, len(content)), 14)):
            fault = chance.choice(["lose request", "lose reply"])
            plan = itertools.chain([None] * chance.randrange(3, 20), [fault])
            relay.fault = lambda _, plan=plan: next(plan, None)
            kills += sync_until_killed(user, relay, user.write("a.jsonl", content[:size]))
    assert kills >= 10

    path = user.write("a.jsonl", content)
    user.sync(path)
    user.run("sync", path, "--repo", "/clean")
    events, ops, transcript = user.everything(user.only_session())
    assert (events, ops, transcript) == user.everything(user.only_session("/clean"))
    assert (len(events), len(ops), transcript) == (len(lines), 24, content)
    places = [{"directory": claude.directory, "repo": user.repo, "path": "."}]
    clean = user.sessions("/clean")[0]["metadata"]
    assert user.sessions()[0]["metadata"] == clean | {"places": places}


@pytest.mark.parametrize("lengths", [(100, 30), (30, 100), (60, 30, 100)], ids=str)
def test_runs_that_cut_the_file_differently_store_each_operation_once(user, relay, lengths):
    """Each run is killed before its checkpoint, so the next one starts from the first line."""
    claude = ClaudeSession()
    turns = [jsonl(*claude.use("Edit", f"{n}.py"), claude.reply("x" * 10_000)) for n in range(100)]
    relay.fault = lambda path: "lose request" if path.endswith("/staging") else None
    for length in lengths:
        assert sync_until_killed(user, relay, user.write("a.jsonl", b"".join(turns[:length])))
    user.sync(user.write("a.jsonl", b"".join(turns)))
    paths = [path for _, _, path in user.file_ops(user.only_session())]
    assert paths == [f"{n}.py" for n in range(100)]
