"""What readers tell of tool calls when results are wanted, and that it costs an upload nothing."""

import json
import random
import subprocess
from pathlib import Path

import pytest

from monotrunk.client.transcript_files import transcripts_in
from monotrunk.transcripts.formats import readers
from monotrunk.transcripts.lines import records
from monotrunk.transcripts.patches import from_section, patch_between
from monotrunk.transcripts.reader_state import restored, saved
from tests.transcripts import more_samples as more
from tests.transcripts.samples import (
    ClaudeSession,
    codex,
    codex_changes,
    codex_output,
    codex_patch,
)

SHARED = Path(__file__).parents[3] / "shared"
REAL = [
    path
    for folder in ("agents", "transcripts")
    for path in sorted((SHARED / folder).rglob("*"))
    if path.suffix in (".jsonl", ".db")
]
READERS = {kind.agent: kind for kind in readers()}
EDIT = {"file_path": "tax.py", "old_string": "kept", "new_string": "kept\nadded"}
UNPLACED = "@@\n kept\n+added\n"
PLACED = "@@ -7,1 +7,2 @@\n kept\n+added\n"


def steps(agent, *lines):
    """The reader is saved and restored between lines, as the index may do."""
    reader, found = READERS[agent](), []
    reader.wants_results = True
    for line in lines:
        reader = restored(json.loads(json.dumps(saved(reader))))
        reading = reader.read(line)
        found += [(each.role, each.call_id, each.text) for each in reading.remarks]
        found += [("output", each.call_id, each.text) for each in reading.outputs]
        found += [(each.path, each.call_id, each.patch) for each in reading.diffs]
    return found


def test_claude_code():
    session = ClaudeSession()
    hunk = {"oldStart": 7, "newStart": 7, "lines": ["   kept", "+  added"]}
    details = {"toolUseResult": {"structuredPatch": [hunk], "originalFile": "\tkept\n"}}
    assert steps(
        "claude-code",
        session.call("1", "Grep", pattern="round", path="src/pay", glob="*.py"),
        session.call("2", "Edit", **EDIT),
        session.call("3", "Edit", **EDIT),
        session.call("4", "Edit", **EDIT),
        session.call("5", "mcp__tracker__open", ticket=12),
        session.call("6", "TodoWrite", todos=[{"content": "Round"}, {"content": "Test"}]),
        session.answer("1", [{"type": "text", "text": "tax.py:3"}]),
        session.answer("2") | details,
        session.answer("3"),
        session.answer("4", "No match", is_error=True),
    ) == [
        ("tool", "1", "round in src/pay, *.py"),
        *(("tool", number, "tax.py") for number in "234"),
        ("tool", "5", '{"ticket":12}'),
        ("tool", "6", "Round; Test"),
        ("output", "1", "tax.py:3"),
        ("output", "2", "done"),
        ("tax.py", "2", "@@ -7,1 +7,2 @@\n \tkept\n+\tadded\n"),
        ("output", "3", "done"),
        ("tax.py", "3", UNPLACED),
        ("failure", "4", "No match"),
    ]


def test_a_sub_agent_that_only_its_parent_records():
    session, command = ClaudeSession(), "cat > a.txt <<EOF\none\nEOF\ncat >> b.txt <<EOF\ntwo\nEOF"
    lines = [
        {"type": "progress", "data": {"type": "agent_progress", "agentId": "a", "message": step}}
        for step in (session.call("1", "Bash", command=command), session.answer("1", ""))
    ]
    assert steps("claude-code", *lines) == [
        ("tool", "1", command),
        ("output", "1", ""),
        ("a.txt", "1", "@@ -0,0 +1,1 @@\n+one\n"),
        ("b.txt", "1", "@@\n+two\n"),
    ]


def test_codex():
    update = "*** Update File: tax.py", "@@ def tax():", " kept", "+added"
    changes = {
        "tax.py": {"type": "update", "unified_diff": PLACED},
        "old.py": {"type": "delete", "content": "gone\n"},
    }
    run = {"type": "function_call", "name": "exec_command", "arguments": '{"cmd": "make"}'}
    assert steps(
        "codex",
        codex_patch("1", *update),
        codex_output("1", '{"output": "Success. Updated the following files:", "metadata": {}}'),
        codex_patch("2", *update, tool="exec"),
        codex_changes("inner", changes),
        codex_output("2", "Script completed\nWall time 0.2 seconds\nOutput:\nok"),
        codex("response_item", call_id="3", **run),
        codex_output("3", "Chunk ID: f0\nProcess exited with code 2\nOutput:\nNo rule\n"),
    ) == [
        ("tool", "1", "tax.py"),
        ("output", "1", "Success. Updated the following files:"),
        ("tax.py", "1", UNPLACED),
        ("tool", "2", 'tax.py\nawait tools.apply_patch("…")'),
        ("tax.py", "2", PLACED),
        ("old.py", "2", "@@ -1,1 +0,0 @@\n-gone\n"),
        ("output", "2", "ok"),
        ("tool", "3", "make"),
        ("failure", "3", "Process exited with code 2\nNo rule"),
    ]


def test_gemini_cli():
    def call(call_id, tool, output, display="", **args):
        result = [{"functionResponse": {"response": {"output": output}}}]
        return more.gemini_call(tool, display=display, **args) | {"id": call_id, "result": result}

    calls = [
        call("1", "replace", "Modified", {"fileDiff": f"--- a\n+++ a\n{PLACED}"}, **EDIT),
        call("2", "run_shell_command", "No rule\nExit Code: 2", command="make"),
    ]
    message = more.gemini("m", "gemini", "", toolCalls=calls)
    assert steps("gemini-cli", message, message) == [
        ("tool", "1", "tax.py"),
        ("tool", "2", "make"),
        ("failure", "2", "Exit Code: 2\nNo rule\nExit Code: 2"),
        ("output", "1", "Modified"),
        ("tax.py", "1", PLACED),
    ]


def test_copilot_cli():
    result = {"content": "Edited", "detailedContent": f"\ndiff --git a/x b/x\n{PLACED}\n"}
    failed = {"content": "No rule\n<exited with exit code 2>"}
    assert steps(
        "copilot-cli",
        *more.copilot_run("1", "edit", EDIT, success=True, result=result),
        *more.copilot_run("2", "apply_patch", more.PATCH, success=True),
        *more.copilot_run("3", "bash", {"command": "make"}, success=True, result=failed),
    ) == [
        ("tool", "1", "tax.py"),
        ("output", "1", "Edited"),
        ("tax.py", "1", PLACED),
        ("tool", "2", "new.py, old.py"),
        ("output", "2", ""),
        ("new.py", "2", "@@ -0,0 +1,1 @@\n+fresh\n"),
        ("tool", "3", "make"),
        ("failure", "3", f"Ended with exit code 2\n{failed['content']}"),
    ]


def test_opencode():
    def part(call_id, tool, arguments, output, **metadata):
        state = {"status": "completed", "input": arguments, "output": output, "metadata": metadata}
        data = {"type": "tool", "tool": tool, "callID": call_id, "state": state}
        return {"type": "opencode.part", "data": data}

    whole = {"before": "top\nkept\n", "after": "top\nkept\nadded\n"}
    assert steps(
        "opencode",
        part("1", "edit", EDIT, "Edited", filediff=whole),
        part("2", "bash", {"command": "make"}, "No rule\n", exit=2),
    ) == [
        ("tool", "1", "tax.py"),
        ("output", "1", "Edited"),
        ("tax.py", "1", "@@ -1,2 +1,3 @@\n top\n kept\n+added\n"),
        ("tool", "2", "make"),
        ("failure", "2", "Exit code: 2\nNo rule"),
    ]


def test_cursor_numbers_its_calls():
    line = more.cursor("assistant", {"type": "tool_use", "name": "StrReplace", "input": EDIT})
    assert steps("cursor", line, line) == [
        ("tool", "call-1", "tax.py"),
        ("tax.py", "call-1", UNPLACED),
        ("tool", "call-2", "tax.py"),
        ("tax.py", "call-2", UNPLACED),
    ]


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.name)
def test_real_sessions(path):
    for transcript in transcripts_in(path):
        plain, full, calls = transcript.reader(), transcript.reader(), set()
        full.wants_results = True
        with transcript.open() as stream:
            for record in records(stream):
                sent, shown = plain.read(record), full.read(record)
                assert not sent.outputs and not sent.diffs
                assert (sent.touches, sent.edits) == (shown.touches, shown.edits)
                calls |= {each.call_id for each in shown.remarks if each.role != "failure"}
                assert {each.call_id for each in shown.outputs + shown.diffs} <= calls - {""}
                for edit in shown.edits:
                    patch = "".join(diff.patch for diff in shown.diffs if diff.path == edit.path)
                    assert all(f"\n+{line}\n" in patch for run in edit.added for line in run)
        assert plain.summary == full.summary


def test_an_upload_keeps_no_diff_for_a_waiting_call():
    reader = READERS["codex"]()
    reader.read(codex_patch("1", "*** Update File: tax.py", "-removed", "+added", tool="exec"))
    state = json.dumps(saved(reader))
    assert "added" in state
    assert "removed" not in state and "wants_results" not in state and "_script_id" not in state


def test_git_applies_the_patches_between_random_texts(tmp_path):
    dice, patches, wanted = random.Random(1), [], {}
    for number in range(300):
        words = [f"line {each}" for each in range(dice.choice([2, 10, 200]))] + ["", "}"]
        old = dice.choices(words, k=dice.randint(1, 40))
        new = list(old)
        for _ in range(dice.randint(1, 4)):
            at = dice.randrange(len(new) + 1)
            new[at : at + dice.randint(0, 3)] = dice.choices(words, k=dice.randint(1, 3))
        old, new = ("".join(f"{line}\n" for line in lines) for lines in (old, new))
        (tmp_path / str(number)).write_text(old)
        wanted[str(number)] = new
        if hunks := patch_between(old, new, whole=True):
            patches.append(f"--- a/{number}\n+++ b/{number}\n{hunks}")
    subprocess.run(["git", "apply"], cwd=tmp_path, input="".join(patches).encode(), check=True)
    assert {name: (tmp_path / name).read_text() for name in wanted} == wanted


def test_a_patch_shows_only_what_changed_in_a_long_text():
    old = [f"{number}\r\n" for number in range(1, 50_001)]
    new = [*old[:9], "first\r\n", *old[10:40_000], "second\r\n", *old[40_000:]]
    assert patch_between("".join(old), "".join(new), whole=True).split("\n") == [
        *("@@ -7,7 +7,7 @@", " 7", " 8", " 9", "-10", "+first", " 11", " 12", " 13"),
        *("@@ -39998,6 +39998,7 @@", " 39998", " 39999", " 40000", "+second"),
        *(" 40001", " 40002", " 40003", ""),
    ]


def test_the_sections_of_an_agents_patch():
    body = "@@ class A\n@@ def b():\n one\n\n-two\n@@\n+three\n*** End of File\n"
    assert from_section(body, is_new_file=False) == "@@\n one\n \n-two\n@@\n+three\n"
