"""The lines that Claude Code's and Codex's edits added."""

import json
import subprocess

import pytest

from monotrunk.transcripts.heredocs import heredocs
from tests.transcripts.reading import read
from tests.transcripts.samples import (
    STARTED,
    ClaudeSession,
    codex,
    codex_changes,
    codex_header,
    codex_output,
)

claude = ClaudeSession()
HUNKS = [{"lines": [" a", "-b", "+c", "+d"]}, {"lines": ["+e", " f"]}]
TABBED = {"structuredPatch": [{"lines": ["+  x", "+    y"]}]}
CHANGE = {"old_string": "a\nb", "new_string": "a\nx\nb"}


@pytest.mark.parametrize(
    ("tool", "arguments", "details", "added"),
    [
        ("Write", {"content": "a\r\nb\r\n"}, {"structuredPatch": []}, (("a", "b"),)),
        ("Write", {"content": "a\nb\n"}, {"originalFile": "a\n"}, (("b",),)),
        ("Write", {"content": "a\nc\nd\ne\nf"}, {"structuredPatch": HUNKS}, (("c", "d"), ("e",))),
        ("Edit", CHANGE, {"structuredPatch": HUNKS}, (("c", "d"), ("e",))),
        ("Edit", CHANGE, None, (("x",),)),
        ("Write", {"content": "\tx\n    y\n"}, TABBED, (("\tx", "    y"),)),
        ("Edit", {"new_string": "x\n\t\ty"}, TABBED, (("\tx", "\t\ty"),)),
        ("Edit", {"new_string": "x"}, TABBED | {"originalFile": "\ta"}, (("\tx", "\t\ty"),)),
        ("Edit", {"new_string": "x\n    y"}, TABBED, (("  x", "    y"),)),
        ("MultiEdit", {"edits": [CHANGE, {"new_string": "y"}]}, None, (("x",), ("y",))),
        ("NotebookEdit", {"new_source": "a\nb"}, {"old_source": "a"}, (("b",),)),
        ("NotebookEdit", {"new_source": "a", "edit_mode": "delete"}, None, None),
        ("Edit", {"old_string": "a\nb", "new_string": "a"}, None, None),
    ],
)
def test_claude_edit_gives_what_it_added(tool, arguments, details, added):
    call = claude.call("c", tool, file_path="f", notebook_path="f", **arguments)
    done = read(call, claude.answer("c") | {"toolUseResult": details})
    assert done.edits == ([("f", added)] if added else [])
    assert done.readings[-1].model == "claude-sonnet-4-6"
    assert done.readings[-1].time.isoformat()[:19] == STARTED[:19]
    assert read(call, claude.answer("c", is_error=True)).edits == []


def test_claude_heredoc_is_an_edit_if_the_command_succeeded():
    call = claude.call("c", "Bash", command="cd src && cat >> a.py <<'EOF'\nx = 1\nEOF")
    done = read(call, claude.answer("c"))
    assert (done.ops, done.edits) == ([("patch", "src/a.py")], [("src/a.py", (("x = 1",),))])
    assert read(call, claude.answer("c", is_error=True)).ops == []


def test_claude_sub_agent_edits_in_progress_lines_can_be_told_from_its_own_copy():
    steps = [claude.call("c", "Edit", file_path="f", **CHANGE), claude.answer("c")]
    steps[0]["message"] |= {"model": "haiku", "usage": {"input_tokens": 7}}
    data = {"type": "agent_progress", "agentId": "a1"}
    progress = [
        claude.prompt("", type="progress", data=data | {"message": step})
        for step in [claude.prompt("Delegated"), *steps, steps[-1]]
    ]
    parent = read(claude.prompt("Go"), *progress)
    (reading,) = (each for each in parent.readings if each.edits)
    assert (reading.via, reading.model, reading.kind) == ("a1", "haiku", "system")
    assert reading.edits == read(*steps).readings[-1].edits
    assert reading.edits[0].call_id == "c"
    assert (parent.remarks, parent.summary.input_tokens) == ([("prompt", "Go")], 0)


@pytest.mark.parametrize(
    "script",
    [
        "cat > a <<'EOF'\n$x \\$ `y`\ncat > no <<X\nEOF\n",
        'cat <<"END" >"a b"\nit\'s\nEND',
        "cat <<EOF >> a\n\\$x \\\\ \\n long\\\nline\nEOF",
        "cat > a <<-EOF\n\tx\n\tEOF\ncat > b << \\EOF\ny\n EOF\nEOF",
        "# it's\nmkdir -p d/e && cd d && cat > e/a <<A; cat > b <<B\n1\nA\n2\nB",
        "mkdir d; (cd d; cat > a <<A\n1\nA\n)\ntee b c > /dev/null <<A\n2\nA",
        "cat <<A | tee -a a 2>&1\n1\nA",
        "if true; then cat \\\n > a <<A\n1\nA\nfi",
        "echo 'cat > no <<A\n1\nA'; cat <<< x; wc <<A\ncat > no <<B\nA\ncat > a <<A\n1\nA",
    ],
)
def test_heredocs_write_what_bash_writes(script, tmp_path):
    subprocess.run(["bash", "-c", script], cwd=tmp_path, check=True, capture_output=True)
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    written = {str(path.relative_to(tmp_path)): path.read_text() for path in files}
    for text in (script, script.replace("\n", "\r\n")):
        assert {path: each.body for each in heredocs(text) for path, _ in each.files} == written


@pytest.mark.parametrize(
    "opening",
    ["cat > $out", "cd $d; cat > a", "cd; cat > a", "python > a", "cat b > a", "cat 2> a"],
)
def test_a_heredoc_that_reaches_no_known_file_is_no_edit(opening):
    assert [each.files for each in heredocs(f"{opening} <<A\n1\nA")] == [[]]


LINES = ["*** Begin Patch", "*** Update File: a.py", "@@", " x", '+p("é\\n" << 1)', "*** End Patch"]
PATCH = "\n".join(LINES)
ADDED = (('p("é\\n" << 1)',),)
HEREDOC = f"apply_patch <<'EOF'\n{PATCH}\nEOF"


def custom(name, text):
    return codex("response_item", type="custom_tool_call", call_id="c", name=name, input=text)


def function(name, **arguments):
    encoded = json.dumps(arguments)
    return codex("response_item", type="function_call", call_id="c", name=name, arguments=encoded)


@pytest.mark.parametrize(
    "call",
    [
        custom("apply_patch", PATCH),
        custom("apply_patch", PATCH.replace("\n", "\r\n")),
        function("apply_patch", input=PATCH),
        function("shell", command=["apply_patch", PATCH]),
        function("shell", command=["bash", "-lc", HEREDOC]),
        function("shell_command", command=HEREDOC),
        function("exec_command", cmd=f"apply_patch '{PATCH}'"),
        codex(
            "response_item",
            type="local_shell_call",
            call_id="c",
            action={"command": ["apply_patch", PATCH]},
        ),
        custom("exec", f"// it's\nconst p = {json.dumps(PATCH)}; await tools.apply_patch(p)"),
        custom("exec", f"await tools.apply_patch(String.raw`{PATCH}`)"),
        custom("exec", f"await tools.apply_patch({json.dumps(LINES)}.join('\\n'))"),
        custom("exec", f"await tools.exec_command({{cmd: {json.dumps(HEREDOC)}}})"),
    ],
)
def test_codex_patch_gives_what_it_added_in_every_wrapping(call):
    done = read(codex_header(), call, codex_output("c"))
    assert (done.ops, done.edits) == ([("patch", "a.py")], [("a.py", ADDED)])
    assert read(codex_header(), call, codex_output("c", "patch rejected by user")).edits == []


def test_codex_report_of_changes_replaces_the_patch():
    changes = {
        "a.py": {"type": "update", "unified_diff": "@@ -1 +1,2 @@\n x\n+y\n", "move_path": "b.py"},
        "c.py": {"type": "add", "content": "z\n"},
        "d.py": {"type": "delete", "content": "gone\n"},
    }
    lines = [custom("apply_patch", PATCH), codex_changes("c", changes), codex_output("c")]
    assert read(codex_header(), *lines).edits == [("b.py", (("y",),)), ("c.py", (("z",),))]


def test_codex_patch_follows_cd():
    call = function("shell", command=["bash", "-lc", f"cd lib && {HEREDOC}"])
    assert read(codex_header(), call, codex_output("c")).edits == [("lib/a.py", ADDED)]


SCRIPT = "cat > a <<'A'\nx\nA"


@pytest.mark.parametrize(
    ("call", "success", "failure"),
    [
        (
            function("exec_command", cmd=SCRIPT, workdir="/w"),
            *("Wall time: 1\nProcess exited with code 0", "Process exited with code 1"),
        ),
        (
            function("shell", command=["sh", "-c", SCRIPT], workdir="/w"),
            *(json.dumps({"output": "", "metadata": {"exit_code": code}}) for code in (0, 2)),
        ),
        (
            custom("exec", f'tools.exec_command({{cmd:{json.dumps(SCRIPT)},"workdir":"/w"}})'),
            *("Script completed", "aborted"),
        ),
    ],
)
def test_codex_heredoc_is_an_edit_if_the_command_succeeded(call, success, failure):
    (edit,) = read(codex_header(), call, codex_output("c", success)).readings[-1].edits
    assert (edit.directory, edit.path, edit.added) == ("/w", "a", (("x",),))
    assert read(codex_header(), call, codex_output("c", failure)).ops == []


@pytest.mark.parametrize(
    "call",
    [
        function("exec_command", cmd=SCRIPT, workdir="src"),
        custom("exec", f'tools.exec_command({{cmd:{json.dumps(SCRIPT)},workdir:"src"}})'),
    ],
)
def test_codex_workdir_may_be_relative(call):
    done = read(codex_header("/w"), call, codex_output("c", "Script completed"))
    assert [(edit.directory, edit.path) for edit in done.readings[-1].edits] == [("/w/src", "a")]
