"""What each format module makes of a transcript. No server is involved."""

import copy
from dataclasses import dataclass

import pytest

from monotrunk.client.checkout import Checkout
from monotrunk.client.transcript_files import identify
from monotrunk.transcripts.formats import readers
from monotrunk.transcripts.lines import open_transcript, records
from tests.transcripts.samples import (
    STARTED,
    ClaudeSession,
    codex,
    codex_changes,
    codex_header,
    codex_output,
    codex_patch,
    codex_turn,
    jsonl,
)

claude = ClaudeSession()


@dataclass
class Read:
    transcript: object
    summary: object
    kinds: list
    remarks: list
    ops: list


@pytest.fixture
def read(tmp_path):
    def read(*lines):
        path = tmp_path / "transcript.jsonl"
        path.write_bytes(jsonl(*lines))
        transcript = identify(path)
        reader = transcript.reader()
        workspace = Checkout.named("/project/pay", transcript.identity.directory)
        with open_transcript(path) as stream:
            readings = [reader.read(record) for record in records(stream)]
        return Read(
            transcript,
            reader.summary,
            [reading.kind for reading in readings],
            [(remark.role, remark.text) for reading in readings for remark in reading.remarks],
            [(t.op, workspace.path_of(t)) for reading in readings for t in reading.touches],
        )

    return read


def test_claude_lines_get_the_nearest_kind(read):
    thinking = claude.assistant({"type": "thinking", "thinking": "hm"})
    assert read(*claude.story()[:4], thinking, claude.reply("ok"), {"type": "new"}).kinds == [
        *("system", "message", "tool_call", "tool_result"),
        *("thinking", "message", "unknown"),
    ]


def test_claude_counts_a_call_only_once_it_has_succeeded(read):
    assert read(
        claude.call("a", "Write", file_path="/home/dev/pay/a.py"),
        claude.call("b", "Edit", file_path="/home/dev/pay/b.py"),
        claude.call("c", "NotebookEdit", notebook_path="/home/dev/pay/c.ipynb"),
        claude.call("d", "Grep", pattern="tax"),
        claude.call("never answered", "Read", file_path="/home/dev/pay/e.py"),
        claude.answer("d"),
        claude.answer("c"),
        claude.answer("b", is_error=True),
        claude.answer("a"),
    ).ops == [("search", "."), ("patch", "c.ipynb"), ("write", "a.py")]


def test_claude_title_is_the_best_name_so_far(read):
    lines = [
        {"type": "summary", "summary": "An earlier session"},
        claude.prompt("Caveat", isMeta=True),
        claude.prompt("<command-name>/clear</command-name>"),
        claude.prompt([{"type": "text", "text": "<ide_opened_file>a</ide_opened_file>"}]),
        claude.prompt("First"),
        claude.prompt("Second"),
        {"type": "custom-title", "customTitle": "Mine"},
        {"type": "ai-title", "aiTitle": "Generated"},
    ]
    titles = [read(*lines[:count]).summary.title for count in (4, 6, 8)]
    assert titles == ["An earlier session", "First", "Mine"]


def test_claude_counts_each_reply_once(read):
    def usage(output):
        return {"input_tokens": 1, "cache_read_input_tokens": 100, "output_tokens": output}

    summary = read(
        claude.reply("a", id="one", usage=usage(2)),
        claude.reply("b", id="one", usage=usage(30)),
        claude.reply("c", id="two", usage=usage(5)),
        claude.reply("No response requested.", model="<synthetic>"),
    ).summary
    assert (summary.input_tokens, summary.cached_input_tokens) == (202, 200)
    assert (summary.output_tokens, summary.model) == (35, "claude-sonnet-4-6")


def test_claude_sub_agent_is_its_own_session(read):
    child = ClaudeSession(session_id=claude.id, isSidechain=True, agentId="a1")
    transcript = read(child.prompt("Explore")).transcript
    assert transcript.name == f"claude-code:{claude.id}:a1"
    assert transcript.parent_name == read(claude.prompt("Delegate")).transcript.name


def test_an_edit_counts_when_its_answer_holds_half_a_character(read):
    call, _ = claude.use("Edit", "tax.py")
    assert read(call, claude.answer("Edit:tax.py", "cut \ud83d")).ops == [("patch", "tax.py")]


ADD = codex_patch("c", "*** Add File: a.txt", "+*** Delete File: quoted.txt")
ADDED = {"/home/dev/pay/a.txt": {"type": "add"}}
FILE_CHANGE = {"type": "FileChange", "id": "c", "status": "completed", "changes": ADDED}
WRAPPED = codex_patch("outer", "*** Add File: a.txt", "+a", tool="exec")


@pytest.mark.parametrize(
    "lines",
    [
        [ADD, codex_changes("c", ADDED), codex_output("c")],
        [ADD, codex_output("c"), codex_changes("c", ADDED)],
        [ADD, codex_output("c")],
        [ADD, codex("event_msg", type="item_completed", item=FILE_CHANGE), codex_output("c")],
        [WRAPPED, codex_output("outer", [{"text": "Script completed"}])],
        [WRAPPED, codex_changes("c", ADDED), codex_output("outer", [{"text": "Script completed"}])],
    ],
)
def test_codex_counts_an_edit_once_however_it_is_reported(read, lines):
    assert read(codex_header(), *lines).ops == [("write", "a.txt")]


@pytest.mark.parametrize(
    "lines",
    [
        [ADD, codex_changes("c", ADDED, success=False), codex_output("c", "error")],
        [ADD, codex_output("c", "apply_patch verification failed")],
        [WRAPPED, codex_output("outer", [{"text": "Script failed"}])],
    ],
)
def test_codex_leaves_out_a_patch_that_failed(read, lines):
    assert read(codex_header(), *lines).ops == []


def test_codex_move_is_a_delete_and_a_write(read):
    patch = codex_patch("c", "*** Update File: a.py", "*** Move to: b.py", "*** Update File: c.py")
    changes = {"/home/dev/pay/d.py": {"type": "update", "move_path": "/home/dev/pay/e.py"}}
    assert read(codex_header(), patch, codex_output("c"), codex_changes("d", changes)).ops == [
        *[("delete", "a.py"), ("write", "b.py"), ("patch", "c.py")],
        *[("delete", "d.py"), ("write", "e.py")],
    ]


def test_codex_fork_takes_nothing_from_the_turns_that_it_copied(read):
    parent = "019e0000-1000-7000-8000-000000000000"
    fork = read(
        codex_header(id="019e0000-3000-7000-8000-000000000000", forked_from_id=parent),
        codex_header(id=parent),
        *codex_turn("019e0000-2000-7000-8000-000000000000", "Copied", 1000),
        codex_changes("c", ADDED),
        *codex_turn("019e0000-4000-7000-8000-000000000000", "Own", 1500),
    )
    assert fork.transcript.parent_name == f"codex:{parent}"
    assert (fork.summary.title, fork.summary.input_tokens, fork.ops) == ("Own", 500, [])
    assert fork.remarks == [("prompt", "Own"), ("reply", "Done.")]


def test_codex_paginated_prompt_is_read_from_its_item(read):
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "Hello"}]}
    completed = codex("event_msg", type="item_completed", item=item)
    assert read(codex_header(history_mode="paginated"), completed).remarks == [("prompt", "Hello")]


def test_codex_file_without_envelopes_is_read(read):
    def said(text):
        return {"type": "message", "role": "user", "content": [{"text": text}]}

    legacy = read(
        {"id": "old", "timestamp": STARTED, "instructions": None},
        {"record_type": "state"},
        said("<environment_context><cwd>/home/dev/pay</cwd></environment_context>"),
        said("Add a file"),
        ADD["payload"],
        codex_output("c")["payload"],
    )
    assert (legacy.transcript.name, legacy.summary.title) == ("codex:old", "Add a file")
    assert legacy.ops == [("write", "a.txt")]


def spoiled(value):
    """Copies of `value` with one part, at any depth, replaced by a value of another type."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    )
    for key in keys:
        for replacement in (None, -1, "text", [[]], {"a": {}}, *spoiled(value[key])):
            changed = copy.copy(value)
            changed[key] = replacement
            yield changed


@pytest.mark.parametrize("reader", readers())
def test_a_value_of_the_wrong_type_never_stops_a_reader(reader):
    originals = [
        *claude.story(),
        claude.reply("a", id="one", usage={"output_tokens": 1}),
        codex_header(git={"branch": "main"}, source={"subagent": {"thread_spawn": {}}}),
        *codex_turn("019e0000-2000-7000-8000-000000000000", "Go", 10),
        *(ADD, codex_changes("c", ADDED), codex_output("c")),
        codex("event_msg", type="item_completed", item=FILE_CHANGE),
    ]
    instance = reader()
    for record in (changed for original in originals for changed in spoiled(original)):
        identity = reader.identify([record], "a.jsonl")
        assert identity is None or isinstance(identity.session, str)
        reading = instance.read(record)
        assert all(isinstance(remark.text, str) for remark in reading.remarks)
