"""Pairs Claude Code's tool calls with their results."""

import re

from monotrunk.transcripts.added_lines import Runs, added_between, added_by_hunks, with_tabs
from monotrunk.transcripts.call_text import in_full
from monotrunk.transcripts.effects import Awaited, new_effects
from monotrunk.transcripts.file_tools import patch_of_call
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import UNPLACED, hunk_header, joined, patch_between
from monotrunk.transcripts.reader import (
    Diff,
    Edit,
    Output,
    Reading,
    Recent,
    Remark,
    Touch,
    as_count,
    as_list,
    as_record,
    as_text,
    first_text,
    joined_text,
)
from monotrunk_models.capture import FileOpKind

FILE_TOOLS: dict[str, tuple[FileOpKind, str]] = {
    "Read": ("read", "file_path"),
    "Write": ("write", "file_path"),
    "Edit": ("patch", "file_path"),
    "MultiEdit": ("patch", "file_path"),
    "NotebookEdit": ("patch", "notebook_path"),
    "Grep": ("search", "path"),
    "Glob": ("search", "path"),
}
EDITING_TOOLS = {"Write", "Edit", "MultiEdit", "NotebookEdit"}
PLAN_TOOLS = {"ExitPlanMode", "exit_plan_mode"}
QUESTION_TOOL = "AskUserQuestion"
# The input that says most about a call, best first.
TELLING_INPUTS = (
    "command",
    "file_path",
    "notebook_path",
    "pattern",
    "url",
    "query",
    "description",
    "skill",
)
REFUSALS = (
    "The user doesn't want to proceed with this tool use",
    "The user doesn't want to take this action",
    "Permission for this tool use was denied",
)
CORRECTION = re.compile(r"the user said:|following reason for the rejection:", re.I)
AFTER_CORRECTION = "\n\nNote: The user's next message"


class ClaudeTools:
    def __init__(self) -> None:
        self._touches: Recent[Touch] = Recent()
        self._inputs: Awaited[tuple[str, Record, str]] = Awaited()

    def call(self, call: Record, directory: str, wants_results: bool) -> Remark:
        tool, arguments = as_text(call.get("name")), as_record(call.get("input"))
        call_id = as_text(call.get("id"))
        if tool in FILE_TOOLS:
            op, key = FILE_TOOLS[tool]
            if path := as_text(arguments.get(key)) or ("." if op == "search" else ""):
                self._touches[call_id] = Touch(op, path, directory)
        if tool in EDITING_TOOLS or tool in PLAN_TOOLS or tool in ("Bash", QUESTION_TOOL):
            self._inputs[call_id] = tool, arguments, directory
        if tool in PLAN_TOOLS and (plan := as_text(arguments.get("plan"))):
            return Remark("plan", plan, tool, call_id)
        questions = (
            as_record(each).get("question") for each in as_list(arguments.get("questions"))
        )
        text = first_text(arguments, TELLING_INPUTS) or " ".join(map(as_text, questions))
        return Remark("tool", in_full(text, arguments) if wants_results else text, tool, call_id)

    def answer(
        self, result: Record, details: Record, reading: Reading, wants_results: bool
    ) -> None:
        """`details` is the line's `toolUseResult`, which a sub-agent's lines may lack."""
        call_id = as_text(result.get("tool_use_id"))
        touch = self._touches.pop(call_id, None)
        tool, arguments, directory = self._inputs.pop(call_id, ("", {}, ""))
        if result.get("is_error"):
            reading.remarks += _failure(joined_text(result.get("content")), call_id)
            return
        if wants_results and tool != QUESTION_TOOL and tool not in PLAN_TOOLS:
            reading.outputs.append(Output(call_id, joined_text(result.get("content"))))
        if touch:
            reading.touches.append(touch)
            if tool and (added := _added(tool, arguments, details)):
                is_blind = tool == "Write" and not _knows_what_was_there(details)
                reading.edits.append(Edit(touch.path, touch.directory, added, call_id, is_blind))
            if tool and wants_results and (patch := _patch(tool, arguments, details)):
                reading.diffs.append(Diff(touch.path, touch.directory, patch, call_id))
        elif tool == "Bash" and not details.get("interrupted"):
            effects = new_effects(wants_results)
            effects.add_written_heredocs(as_text(arguments.get("command")), directory)
            effects.report(reading, call_id)
        elif tool == QUESTION_TOOL:
            answers = _answers(details) or joined_text(result.get("content"))
            reading.remarks.append(Remark("decision", answers, call_id=call_id))
        elif tool in PLAN_TOOLS:
            plan = as_text(details.get("plan"))
            if plan and plan != arguments.get("plan"):
                reading.remarks.append(Remark("plan", plan, tool, call_id))
            reading.remarks.append(Remark("decision", "Approved the plan", call_id=call_id))


def _failure(reason: str, call_id: str) -> list[Remark]:
    reason = reason.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
    if not reason.startswith(REFUSALS):
        return [Remark("failure", reason, call_id=call_id)]
    remarks = [Remark("failure", "Refused", call_id=call_id)]
    if correction := CORRECTION.search(reason):
        words = reason[correction.end() :].partition(AFTER_CORRECTION)[0]
        remarks.append(Remark("decision", words.strip(), call_id=call_id))
    return remarks


def _answers(details: Record) -> str:
    lines = []
    for question, answer in as_record(details.get("answers")).items():
        notes = as_record(as_record(details.get("annotations")).get(question)).get("notes")
        said = filter(None, map(as_text, [answer, *as_list(answer), notes]))
        lines.append(f"{question}\n→ {'; '.join(said)}")
    return "\n".join(lines)


def _knows_what_was_there(details: Record) -> bool:
    was_there = details.get("structuredPatch") or details.get("originalFile")
    return bool(was_there) or details.get("type") == "create"


def _added(tool: str, arguments: Record, details: Record) -> Runs:
    edits = [*map(as_record, as_list(arguments.get("edits")) or [arguments])]
    if hunks := as_list(details.get("structuredPatch")):
        shown = tuple(
            run
            for hunk in hunks
            for run in added_by_hunks(map(as_text, as_list(as_record(hunk).get("lines"))))
        )
        return _with_true_tabs(shown, edits, details)
    if tool == "Write":
        return added_between(
            as_text(details.get("originalFile")), as_text(arguments.get("content"))
        )
    if tool == "NotebookEdit":
        source = "" if arguments.get("edit_mode") == "delete" else arguments.get("new_source")
        return added_between(as_text(details.get("old_source")), as_text(source))
    return tuple(
        run
        for edit in edits
        for run in added_between(as_text(edit.get("old_string")), as_text(edit.get("new_string")))
    )


def _patch(tool: str, arguments: Record, details: Record) -> str:
    if hunks := [*map(as_record, as_list(details.get("structuredPatch")))]:
        edits = [*map(as_record, as_list(arguments.get("edits")) or [arguments])]
        marked = [[as_text(line) or " " for line in as_list(hunk.get("lines"))] for hunk in hunks]
        bare = tuple(tuple(line[1:].removesuffix("\r") for line in lines) for lines in marked)
        true, patch = _with_true_tabs(bare, edits, details), []
        for hunk, lines, texts in zip(hunks, marked, true, strict=True):
            starts = as_count(hunk.get("oldStart")), as_count(hunk.get("newStart"))
            patch.append(hunk_header(*starts, lines) if any(starts) else UNPLACED)
            patch += (line[0] + text for line, text in zip(lines, texts, strict=True))
        return joined(patch)
    if tool == "Write":
        old, new = as_text(details.get("originalFile")), as_text(arguments.get("content"))
        return patch_between(old, new, whole=True)
    if tool == "NotebookEdit":
        source = "" if arguments.get("edit_mode") == "delete" else arguments.get("new_source")
        return patch_between(as_text(details.get("old_source")), as_text(source), whole=False)
    return patch_of_call(arguments, whole=False)


def _with_true_tabs(shown: Runs, edits: list[Record], details: Record) -> Runs:
    original = first_text(details, ("originalFile", "originalFileContents"))
    sources = [original, *(first_text(edit, ("new_string", "content")) for edit in edits)]
    return with_tabs(shown, sources) if any("\t" in each for each in sources) else shown
