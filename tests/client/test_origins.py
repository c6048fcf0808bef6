"""Forks, reverts and continuations, from their files to what `show` prints."""

import json
from pathlib import Path

import pytest

from tests.transcripts.samples import (
    ClaudeSession,
    codex,
    codex_changes,
    codex_header,
    codex_usage,
    jsonl,
)

RECORDED = Path(__file__).parents[3] / "shared" / "agents" / "codex-0.169"
THREAD, SECOND, THIRD = (f"019e0000-{part}000-7000-8000-000000000000" for part in "123")


def conversation(user, capture_id):
    remarks = json.loads(user.run("show", "--json", capture_id).stdout)["conversation"]
    return [(each["role"], each["text"]) for each in remarks if each["role"] != "reply"]


def rollout(first_ordinal, total, *prompts):
    """Each turn is four lines, writes one file and uses 10 tokens."""
    base = {"history_base": {"end_ordinal_exclusive": first_ordinal}} if first_ordinal else {}
    lines = [codex_header(id=THREAD, **base)]
    for number, prompt in enumerate(prompts, 1):
        lines += [
            codex("event_msg", type="user_message", message=prompt),
            codex_changes(prompt, {prompt: {"type": "add"}}),
            codex("response_item", type="message", role="assistant", content="Done"),
            codex_usage(total + 10 * number, 10),
        ]
    return jsonl(*(line | {"ordinal": at} for at, line in enumerate(lines, first_ordinal)))


def test_a_thread_that_is_reverted_twice_stays_one_session(user):
    for day, part, content in [
        (1, "", rollout(0, 0, "One", "Two", "Typo")),
        (2, f"_{SECOND}", rollout(9, 20, "Worse")),
        (3, f"_{THIRD}", rollout(9, 20, "Three")),
    ]:
        name = f"codex/sessions/2026/01/0{day}/rollout-2026-01-0{day}T00-00-00-{THREAD}{part}.jsonl"
        user.sync(user.write(name, content))
    assert "synced" not in user.sync(user.home / "codex").stdout

    (session,) = user.sessions()
    assert (session["metadata"]["input_tokens"], session["metadata"]["generation"]) == (50, 0)
    paths = [path for _, _, path in user.file_ops(session["capture_id"])]
    assert paths == ["One", "Two", "Typo", "Worse", "Three"]
    went_back = ("note", "Went back to an earlier turn")
    assert conversation(user, session["capture_id"]) == [
        *[("prompt", "One"), ("prompt", "Two")],
        *[("note", "Taken back: Typo"), went_back, ("note", "Taken back: Worse"), went_back],
        ("prompt", "Three"),
    ]


@pytest.mark.skipif(not RECORDED.is_dir(), reason="no real recordings are at hand")
def test_a_recorded_revert_and_fork(user):
    user.sync(RECORDED)
    sessions = {each["metadata"]["title"]: each for each in user.sessions()}
    used = {title: each["metadata"]["input_tokens"] for title, each in sessions.items()}
    assert used == {"FIRST prompt": 4000, "parent one": 3000, "fork one": 1000}
    said = conversation(user, sessions["FIRST prompt"]["capture_id"])
    prompts = [text for role, text in said if role == "prompt"]
    assert prompts == ["FIRST prompt", "SECOND prompt", "THIRD prompt fixed"]
    shown = user.run("show", sessions["fork one"]["capture_id"]).stdout
    assert f"Fork of  session {sessions['parent one']['capture_id']}" in shown
    assert "synced" not in user.sync(RECORDED).stdout


def test_a_continuation_counts_only_its_own_work(user):
    first, second = ClaudeSession(), ClaudeSession()
    old = [*first.story(), first.reply("Old", id="a", usage={"input_tokens": 100})]
    new = [*second.use("Edit", "b.py"), second.reply("New", id="b", usage={"input_tokens": 7})]
    user.sync(user.write(f"{second.id}.jsonl", jsonl(*old, *new)))
    (session,) = user.sessions()
    metadata = session["metadata"]
    assert (metadata["relation"], metadata["input_tokens"]) == ("continuation", 7)
    assert [path for _, _, path in user.file_ops(session["capture_id"])] == ["b.py"]


def test_show_prints_all_of_a_correction_as_the_persons(user):
    claude, words = ClaudeSession(), "Keep the old rate for invoices before June. " * 8
    reason = f"The user doesn't want to proceed with this tool use. the user said:\n{words}"
    lines = [claude.call("c", "Edit", file_path="a"), claude.answer("c", reason, is_error=True)]
    user.sync(user.write("a.jsonl", jsonl(*lines, claude.prompt("<bash-input>ls</bash-input>"))))
    shown = " ".join(user.run("show", user.only_session()).stdout.split())
    assert shown.endswith(f"failed: Refused User {words}User $ ls")
