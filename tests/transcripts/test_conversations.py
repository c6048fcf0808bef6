"""The person's words, titles, usage and origins in Claude Code's and Codex's transcripts."""

import json

import pytest

from tests.transcripts.reading import read
from tests.transcripts.samples import (
    ClaudeSession,
    codex,
    codex_header,
    codex_output,
    codex_turn,
    codex_usage,
)

claude = ClaudeSession(session_id="00000000-0000-4000-8000-0000abcd1234")
REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "
WORDS = "Keep the old rate\n\nfor invoices before June"


@pytest.mark.parametrize(
    "rest",
    [
        f"To tell you how to proceed, the user said:\n{WORDS}",
        f"To tell you how to proceed, the user said:\n{WORDS}\n\nNote: The user's next message may",
        f"The user provided the following reason for the rejection:  {WORDS}",
    ],
)
def test_a_correction_is_the_persons_words(rest):
    refusal = claude.answer("c", REFUSED + rest, is_error=True)
    assert read(refusal).remarks == [("failure", "Refused"), ("decision", WORDS)]
    printed = claude.answer("c", f"Exit code 1\n{REFUSED}{rest}", is_error=True)
    assert [role for role, _ in read(printed).remarks] == ["failure"]


def test_claude_answers_plans_and_shell_commands():
    assert read(
        claude.call("q", "AskUserQuestion", questions=[{"question": "Which rate?"}]),
        claude.answer("q") | {"toolUseResult": {"answers": {"Which rate?": "19%"}}},
        claude.call("p", "ExitPlanMode", plan="# Round"),
        claude.answer("p") | {"toolUseResult": {"plan": "# Round up"}},
        claude.prompt("<bash-input>sort < a</bash-input>"),
        claude.prompt("<bash-stdout>b</bash-stdout>"),
        claude.prompt("<command-name>/fix</command-name><command-args>a < b</command-args>"),
        claude.prompt("A sub-agent's task", isSidechain=True),
    ).remarks == [
        *[("tool", "Which rate?"), ("decision", "Which rate?\n→ 19%")],
        *[("plan", "# Round"), ("plan", "# Round up"), ("decision", "Approved the plan")],
        *[("command", "sort < a"), ("prompt", "/fix a < b")],
    ]


def test_codex_answers_and_shell_commands():
    asked = json.dumps({"questions": [{"id": "r", "question": "Which rate?"}]})
    call = {"type": "function_call", "name": "request_user_input", "call_id": "q"}
    shell = "<user_shell_command>\n<command>\nmake\n</command>\n<result>\nok\n</result>"
    assert read(
        codex_header(),
        codex("response_item", **call, arguments=asked),
        codex_output("q", json.dumps({"answers": {"r": {"answers": ["19%", "user_note: net"]}}})),
        codex("response_item", type="message", role="user", content=[{"text": shell}]),
    ).remarks == [
        ("tool", "Which rate?"),
        ("decision", "Which rate?\n→ 19%; net"),
        ("command", "make"),
    ]


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        (["Warmup"], "Session abcd1234"),
        (["Warmup", "Round the tax"], "Round the tax"),
        ([" ", "<command-name>/clear</command-name>"], "Session abcd1234"),
        (["<command-name>/review</command-name>"], "/review (abcd1234)"),
        (["<command-name>/fix</command-name><command-args>tax</command-args>", "Push"], "/fix tax"),
        (["<bash-input>make</bash-input>"], "! make (abcd1234)"),
        (["continue", "Round the tax", "Push"], "Round the tax"),
        (["Implement the following plan:\n\n# Plan: Round the tax\n\nText"], "Round the tax"),
        (["Implement the following plan:\r\n# Plan\r\n## Context\r\nTax is off"], "Tax is off"),
        (["Implement the following plan:"], "Session abcd1234"),
        (["# Context from my IDE setup:\n## Tabs\n## My request for Codex:\nRound\n"], "Round"),
    ],
)
def test_a_title_tells_sessions_apart(prompts, title):
    assert read(*map(claude.prompt, prompts)).summary.title == title


def test_warm_up_agents_of_one_session_get_different_titles():
    lines = (claude.prompt("Warmup", isSidechain=True, agentId=agent) for agent in ("a1", "a2"))
    assert [read(line).summary.title for line in lines] == ["Session a1", "Session a2"]


def work(session, prompt, tokens):
    return [
        session.prompt(prompt),
        session.call(prompt, "Write", file_path=prompt, content="x"),
        session.answer(prompt),
        session.reply("Done", id=prompt, usage={"input_tokens": tokens}),
    ]


@pytest.mark.parametrize("relation", ["fork", "continuation"])
def test_claude_counts_nothing_that_it_copied(relation):
    own = ClaudeSession()
    forked = ClaudeSession(session_id=own.id, forkedFrom={"sessionId": claude.id})
    copied = work(forked if relation == "fork" else claude, "Old", 100)
    done = read(*copied, *work(own, "New", 7), file_name=f"{own.id}.jsonl")
    assert (done.identity.parent, done.identity.relation) == (claude.id, relation)
    assert (done.summary.title, done.summary.input_tokens) == ("New", 7)
    assert (done.ops, done.edits) == ([("write", "New")], [("New", (("x",),))])
    assert [text for role, text in done.remarks if role == "prompt"] == ["Old", "New"]


@pytest.mark.parametrize(
    ("header", "relation"),
    [
        ({}, None),
        ({"forked_from_id": "p"}, "fork"),
        ({"parent_thread_id": "p"}, "sub-agent"),
        ({"forked_from_id": "p", "source": {"subagent": {"thread_spawn": {}}}}, "sub-agent"),
    ],
)
def test_codex_tells_a_fork_from_a_sub_agent(header, relation):
    assert read(codex_header(**header)).identity.relation == relation


REPLY = codex("response_item", type="message", role="assistant", content="Done")


@pytest.mark.parametrize(
    ("counts", "used"),
    [
        ([(10, 10), (10, 10), (30, 20)], 30),
        ([(40, 10), (50, 10)], 20),
        ([(10, 10), (30, 20), (5, 5), (11, 6)], 41),
        ([(10, 10), (12, 12)], 22),
        ([(10, 10), (10, 0), (35, 5)], 35),
    ],
)
def test_codex_usage_is_what_the_session_used(counts, used):
    lines = [codex_usage(total, last) for total, last in counts]
    assert read(codex_header(), *lines).summary.input_tokens == used


def test_codex_fork_by_reference_does_not_count_a_repeated_total():
    header = codex_header(forked_from_id="p", history_base={"thread_id": "p"})
    assert read(header, codex_usage(30, 10), REPLY, codex_usage(37, 7)).summary.input_tokens == 7


def test_codex_rollback_takes_back_no_more_prompts_than_there_are():
    rollback = codex("event_msg", type="thread_rolled_back", num_turns=5)
    done = read(codex_header(), *codex_turn("t", "One", 10), rollback)
    assert (done.readings[-1].undone_prompts, done.summary.input_tokens) == (1, 10)
