"""Pairs Codex's tool calls with their outputs and with its own reports of changed files."""

import re
from collections.abc import Iterator
from functools import partial

import orjson

from monotrunk.transcripts.added_lines import added_between, added_by_patch
from monotrunk.transcripts.call_text import in_full, with_output
from monotrunk.transcripts.effects import PATCH_OPS, Awaited, Effects, new_effects
from monotrunk.transcripts.heredocs import heredocs, within
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import patch_between, without_headers
from monotrunk.transcripts.reader import (
    Output,
    Reading,
    Recent,
    Remark,
    Touch,
    as_list,
    as_record,
    as_text,
    first_text,
)

PATCH_PROGRAMS = ("apply_patch", "applypatch")
SHELL_TOOLS = {"shell", "shell_command", "exec_command", "local_shell_call", "container.exec"}
PATCH_APPLIED = re.compile(r"Success\. Updated the following files|\AScript completed")
CALL_FAILED = re.compile(
    r"\AScript failed|^(?:Process exited with code|Exit code:) -?[1-9]\d*"
    r"|\A(?:exec command|patch) rejected by user|\Aapply_patch verification failed.*",
    re.M,
)
COMMAND_RAN = re.compile(
    r"\AScript completed|^(?:Process exited with code 0|Exit code: 0|Process running)", re.M
)
STATUS_CHARACTERS = 500
STATUS_LINES = re.compile(
    r"(?:(?:Chunk ID|Wall time|Process|Exit code|Script|Original token|Total output)\b.*\n)++"
    r"Output:\n*"
)
PATCH_TEXT = re.compile(r"\*\*\* Begin Patch.*?(?:\*\*\* End Patch|\Z)", re.DOTALL)
# An unclosed string runs to the end, so that no quote inside it starts another search.
JS_TOKEN = re.compile(
    r"""//[^\n]*+|(?P<key>\bworkdir["']?\s*+:\s*+|["']workdir["']\s*+:\s*+)?(?P<raw>String\.raw)?
    (?P<quote>["'`])(?P<text>(?:[^\\"'`]++|\\.?|(?!(?P=quote))["'`])*+)(?P=quote)?""",
    re.VERBOSE | re.DOTALL,
)
JS_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})++|\\x[0-9a-fA-F]{2}|\\.", re.DOTALL)
JS_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}


class CodexTools:
    _script_id = ""
    """The `exec` call under way, if results are wanted: its changes come under other ids."""

    def __init__(self) -> None:
        self._patches: Awaited[Effects] = Awaited()
        self._commands: Awaited[Effects] = Awaited()
        self._questions: Awaited[dict[str, str]] = Awaited()
        self._reported: Recent[bool] = Recent()

    def call(self, call: Record, directory: str, wants_results: bool) -> Remark:
        tool, call_id = first_text(call, ("name", "type")), as_text(call.get("call_id"))
        arguments = _decoded(call.get("arguments")) or as_record(call.get("action"))
        if tool == "request_user_input":
            questions = map(as_record, as_list(arguments.get("questions")))
            asked = {as_text(each.get("id")): as_text(each.get("question")) for each in questions}
            self._questions[call_id] = asked
            return Remark("tool", " ".join(asked.values()), tool, call_id)
        if tool == "update_plan":
            steps = map(as_record, as_list(arguments.get("plan")))
            text = "; ".join(as_text(step.get("step")) for step in steps)
            return Remark("tool", text, tool, call_id)

        words = list(map(as_text, as_list(arguments.get("command"))))
        text = (
            " ".join(words)
            or first_text(arguments, ("cmd", "command", "input", "query", "path"))
            or as_text(call.get("input"))
        )
        workdir = within(directory, first_text(arguments, ("workdir", "working_directory")))
        patch, command = new_effects(wants_results), new_effects(wants_results)
        is_patch = tool in PATCH_PROGRAMS or (words and words[0] in PATCH_PROGRAMS)
        if is_patch:
            patch.add_patch(words[-1] if words else text, workdir)
        elif tool == "exec":
            _read_javascript(text, directory, patch, command)
            if wants_results:
                self._script_id = call_id
        elif tool in SHELL_TOOLS:
            _read_script(words[-1] if words else text, workdir, patch, command)
        if command.touches:
            self._commands[call_id] = command
        if patch.touches:
            self._patches[call_id] = patch
            paths = ", ".join(touch.path for touch in patch.touches)
            if wants_results and not is_patch:  # The script around a patch may run commands too.
                paths += "\n" + PATCH_TEXT.sub("…", text)
            return Remark("tool", paths, "apply_patch", call_id)
        return Remark("tool", in_full(text, arguments) if wants_results else text, tool, call_id)

    def answer(self, call_id: str, output: str, wants_results: bool) -> Reading:
        reading = Reading("tool_result", call_id)
        patch, command = self._patches.pop(call_id, None), self._commands.pop(call_id, None)
        if self._script_id and call_id == self._script_id:
            self._script_id = ""
        if (asked := self._questions.pop(call_id, None)) and (said := _answers(asked, output)):
            reading.remarks.append(Remark("decision", said, call_id=call_id))
        status = _status(output)
        if failure := CALL_FAILED.search(status):
            reason = with_output(failure[0], _printed(output)) if wants_results else failure[0]
            reading.remarks.append(Remark("failure", reason, call_id=call_id))
            return reading
        if wants_results and not reading.remarks:
            reading.outputs.append(Output(call_id, _printed(output)))
        if patch and PATCH_APPLIED.search(output):
            self._reported[call_id] = True
            patch.report(reading, call_id)
        if command and COMMAND_RAN.search(status):
            command.report(reading, call_id)
        return reading

    def read_changes(
        self, event: Record, directory: str, reading: Reading, wants_results: bool
    ) -> None:
        # Codex's own report replaces our reading of the patch. Inside `exec` it has another call
        # id than the script around it, so no pending patch can be told apart from it.
        is_call = reading.native_id in self._patches
        call_id = reading.native_id if is_call else self._script_id or reading.native_id
        self._patches.clear()
        if reading.native_id and reading.native_id in self._reported:
            return
        self._reported[reading.native_id] = True
        if not event.get("success", event.get("status", "completed") == "completed"):
            reason = as_text(event.get("stderr")) or "Not applied"
            reading.remarks.append(Remark("failure", reason, call_id=call_id))
            return
        effects = new_effects(wants_results)
        for path, value in as_record(event.get("changes")).items():
            change = as_record(value)
            op = PATCH_OPS.get(as_text(change.get("type")), "patch")
            added = (
                added_between("", as_text(change.get("content")))
                if op == "write"
                else added_by_patch(as_text(change.get("unified_diff")))
            )
            effects.add(Touch(op, path, directory), added, as_text(change.get("move_path")))
            effects.add_diff(partial(_patch_of, change))
        effects.report(reading, reading.native_id, shown_as=call_id)


def _patch_of(change: Record) -> str:
    content = as_text(change.get("content"))
    if change.get("type") == "add":
        return patch_between("", content, whole=True)
    # After the hunks of a moved file, Codex adds a line that says so.
    hunks = as_text(change.get("unified_diff")).partition("\n\nMoved to: ")[0]
    return without_headers(hunks) or patch_between(content, "", whole=True)


def _read_script(script: str, directory: str, patch: Effects, command: Effects) -> None:
    command.add_written_heredocs(script, directory)
    if any(program in script for program in PATCH_PROGRAMS):
        fed = [each for each in heredocs(script) if each.program in PATCH_PROGRAMS]
        for heredoc in fed:
            patch.add_patch(heredoc.body, directory, heredoc.directory)
        if not fed:
            patch.add_patch(script, directory)


def _read_javascript(code: str, directory: str, patch: Effects, command: Effects) -> None:
    """The `exec` tool's script holds patches and commands in strings, a patch perhaps in many."""
    if "apply_patch" not in code and "<<" not in code:
        return
    strings = list(_strings(code))
    workdirs = {text for text, is_workdir in strings if is_workdir}
    pieces = []
    for text, _ in strings:
        if "<<" not in text or text.lstrip().startswith(("*** ", "+", "-", "@@")):
            pieces.append(text.removesuffix("\n"))
        elif len(workdirs) <= 1:
            _read_script(text, within(directory, next(iter(workdirs), "")), patch, command)
    if "apply_patch" in code:
        patch.add_patch("\n".join(pieces), directory)


def _strings(code: str) -> Iterator[tuple[str, bool]]:
    for token in JS_TOKEN.finditer(code):
        if token["quote"]:
            text = token["text"] if token["raw"] else JS_ESCAPE.sub(_unescaped, token["text"])
            yield text, bool(token["key"])


def _unescaped(escape: re.Match[str]) -> str:
    text = escape[0]
    if len(text) == len(r"\n"):
        return JS_CHARACTERS.get(text[1], text[1])
    code_units = text.replace("\\u", "").replace("\\x", "00")
    return bytes.fromhex(code_units).decode("utf-16-be", errors="replace")


def _status(output: str) -> str:
    """The part that says how a call ended. Older versions wrap the output in JSON."""
    if output.startswith('{"output"'):
        code = as_record(_decoded(output).get("metadata")).get("exit_code")
        return f"Exit code: {code}"
    return output[:STATUS_CHARACTERS]


def _printed(output: str) -> str:
    if output.startswith('{"output"') and (wrapper := _decoded(output)):
        return as_text(wrapper.get("output"))
    status = STATUS_LINES.match(output)
    return output[status.end() :] if status else output


def _answers(asked: dict[str, str], output: str) -> str:
    lines = []
    for key, answer in as_record(_decoded(output).get("answers")).items():
        said = map(as_text, as_list(as_record(answer).get("answers")))
        words = "; ".join(text.removeprefix("user_note: ") for text in said)
        lines.append(f"{asked.get(key, key)}\n→ {words}")
    return "\n".join(lines)


def _decoded(text: object) -> Record:
    try:
        return as_record(orjson.loads(as_text(text)))
    except orjson.JSONDecodeError:
        return {}
