"""GitHub Copilot CLI. A sub-agent's steps lie in its parent's file, marked with `agentId`."""

import os
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import orjson

from monotrunk.transcripts.added_lines import added_by_patch
from monotrunk.transcripts.call_text import with_output
from monotrunk.transcripts.effects import Awaited
from monotrunk.transcripts.file_tools import Action, Call, read_call
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import without_headers
from monotrunk.transcripts.reader import (
    Identity,
    Output,
    Reader,
    Reading,
    Remark,
    as_count,
    as_list,
    as_record,
    as_text,
    as_time,
    first_text,
)
from monotrunk.transcripts.titles import Rank, Title

ACTIONS: dict[str, Action] = {
    "view": "read",
    "create": "write",
    "edit": "patch",
    "str_replace": "patch",
    "insert": "patch",
    "grep": "search",
    "rg": "search",
    "glob": "search",
    "apply_patch": "apply_patch",
    "bash": "shell",
}
NOTES = {
    "abort": "Interrupted",
    "session.compaction_complete": "Conversation compacted",
    "session.snapshot_rewind": "Conversation rewound",
}
FAMILIES = {
    *("assistant", "hook", "permission", "session", "skill", "subagent", "system", "tool"),
    "user",
}
EXIT_CODE = re.compile(r"with exit code -?[1-9]\d*(?=>\s*\Z)")


class Usage(NamedTuple):
    read: int = 0
    cached: int = 0
    written: int = 0


class CopilotCli(Reader):
    agent = "copilot-cli"

    def __init__(self) -> None:
        super().__init__()
        self._title = Title(self.summary)
        self._directory = ""
        self._unanswered: Awaited[Call] = Awaited()
        self._reported = Usage()
        self._written_since = 0

    @staticmethod
    def default_folders() -> list[Path]:
        return [Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot") / "session-state"]

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        first = next(iter(opening), {})
        data = as_record(first.get("data"))
        if first.get("type") != "session.start" or not (session := as_text(data.get("sessionId"))):
            return None
        directory = as_text(as_record(data.get("context")).get("cwd"))
        started_at = as_time(data.get("startTime")) or as_time(first.get("timestamp"))
        return Identity(session, None, directory, started_at)

    def read(self, record: Record) -> Reading:
        event, data = as_text(record.get("type")), as_record(record.get("data"))
        reading = Reading("system", as_text(record.get("id")))
        reading.time = as_time(record.get("timestamp"))
        reading.via = as_text(record.get("agentId")) or as_text(data.get("parentToolCallId"))
        model = first_text(data, ("model", "chosenModel", "newModel", "selectedModel"))
        if model not in ("", "auto") and not reading.via and not event.startswith("subagent."):
            self.summary.model = model
        reading.model = model if reading.via and model else self.summary.model

        if event == "user.message":
            self._read_prompt(data, reading)
        elif event == "assistant.message":
            self._read_reply(data, reading)
        elif event == "assistant.reasoning":
            reading.kind = "thinking"
        elif event == "tool.execution_start":
            reading.kind = "tool_call"
            self._start(as_text(data.get("toolName")), data, reading)
        elif event == "tool.user_requested":
            command = as_text(as_record(data.get("arguments")).get("command"))
            call_id = as_text(data.get("toolCallId"))
            reading.remarks.append(Remark("command", command, call_id=call_id))
            self._unanswered[call_id] = read_call({}, "", None, "")
        elif event == "tool.execution_complete":
            self._read_result(data, reading)
        elif event in NOTES:
            reading.remarks.append(Remark("note", NOTES[event]))
        elif event == "session.error":
            reading.remarks.append(Remark("failure", as_text(data.get("message"))))
        elif event == "permission.completed":
            if feedback := as_text(as_record(data.get("result")).get("feedback")):
                reading.remarks.append(Remark("decision", feedback))
        elif event.startswith("session.") and not reading.via:
            self._read_session(event, data)
        elif event.partition(".")[0] not in FAMILIES:
            reading.kind = "unknown"
        return reading

    def _read_session(self, event: str, data: Record) -> None:
        summary = self.summary
        context = data if event == "session.context_changed" else as_record(data.get("context"))
        self._directory = as_text(context.get("cwd")) or self._directory
        summary.branch = as_text(context.get("branch")) or summary.branch
        summary.agent_version = as_text(data.get("copilotVersion")) or summary.agent_version
        if event == "session.start":
            self._title.offer_id(as_text(data.get("sessionId")))
        elif event == "session.title_changed":
            self._title.offer(as_text(data.get("title")), Rank.GENERATED)
        elif event == "session.shutdown" and (models := as_record(data.get("modelMetrics"))):
            usages = [as_record(as_record(model).get("usage")) for model in models.values()]
            keys = ("inputTokens", "cacheReadTokens", "outputTokens")
            self._count(Usage(*(sum(as_count(each.get(key)) for each in usages) for key in keys)))

    def _count(self, report: Usage) -> None:
        """Input is reported only at exit. After a resume, some versions count on and others start
        again; the output of the replies since the last report tells which."""
        before = self._reported
        has_grown = all(now >= then for now, then in zip(report, before, strict=True))
        if not has_grown or report.written < self._written_since + before.written / 2:
            before = Usage()
        self.summary.input_tokens += report.read - before.read
        self.summary.cached_input_tokens += report.cached - before.cached
        self.summary.output_tokens += max(0, report.written - before.written - self._written_since)
        self._reported, self._written_since = report, 0

    def _read_prompt(self, data: Record, reading: Reading) -> None:
        text = as_text(data.get("content"))
        # Copilot itself writes to sub-agents, and adds skills and reminders, in the user's name.
        if text.strip() and not reading.via and data.get("source") in (None, "", "user"):
            reading.kind = "message"
            reading.remarks.append(Remark("prompt", text))
            self._title.offer_prompt(text)

    def _read_reply(self, data: Record, reading: Reading) -> None:
        written = as_count(data.get("outputTokens"))
        self.summary.output_tokens += written
        self._written_since += written
        reading.kind = "message"
        if text := as_text(data.get("content")).strip():
            reading.remarks.append(Remark("reply", text))
        for request in map(as_record, as_list(data.get("toolRequests"))):
            reading.kind = "tool_call"
            self._start(as_text(request.get("name")), request, reading)

    def _start(self, tool: str, request: Record, reading: Reading) -> None:
        """A call appears twice: as the model asked for it, and as it was run."""
        call_id, arguments = as_text(request.get("toolCallId")), _decoded(request.get("arguments"))
        if tool == "str_replace_editor":
            arguments = dict(as_record(arguments))
            tool = as_text(arguments.pop("command", None))
        call = read_call(ACTIONS, tool, arguments, self._directory, self.wants_results)
        if call_id not in self._unanswered:
            reading.remarks.append(call.remark_for(call_id))
        self._unanswered[call_id] = call

    def _read_result(self, data: Record, reading: Reading) -> None:
        reading.kind = "tool_result"
        call_id, result = as_text(data.get("toolCallId")), as_record(data.get("result"))
        call = self._unanswered.pop(call_id, None)
        output = first_text(result, ("content", "text_result_for_llm"))
        if not data.get("success", result.get("result_type") == "success"):
            reason = as_text(as_record(data.get("error")).get("message")) or output
            reading.remarks.append(Remark("failure", reason or "Not carried out", call_id=call_id))
        elif not call:
            return
        elif call.remark.tool == "bash" and (exit_code := EXIT_CODE.search(output[-200:])):
            reason = with_output(f"Ended {exit_code[0]}", output if self.wants_results else "")
            reading.remarks.append(Remark("failure", reason, call_id=call_id))
        elif call.remark.tool == "ask_user":
            answer = f"{call.remark.text}\n→ {output}"
            reading.remarks.append(Remark("decision", answer, call_id=call_id))
        else:
            if self.wants_results:
                reading.outputs.append(Output(call_id, output))
            patch = as_text(result.get("detailedContent"))
            if call.remark.tool != "bash" and patch.lstrip().startswith("diff --git"):
                call.correct(added_by_patch(patch), partial(without_headers, patch))
            call.effects.report(reading, call_id)


def _decoded(arguments: object) -> object:
    """Arguments are an object, its JSON text, or the bare text of a patch."""
    try:
        return orjson.loads(arguments) if isinstance(arguments, str) else arguments
    except orjson.JSONDecodeError:
        return arguments


READER = CopilotCli
