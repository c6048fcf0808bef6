"""Codex CLI up to 0.148, including the files without an envelope from before September 2025."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import (
    Identity,
    Reader,
    Reading,
    Recent,
    Remark,
    Touch,
    as_count,
    as_record,
    as_text,
    as_time,
    first_text,
    joined_text,
)
from monotrunk_models.capture import EventKind, FileOpKind

CALLS = {"function_call", "custom_tool_call", "local_shell_call", "web_search_call"}
OUTPUTS = {"function_call_output", "custom_tool_call_output"}
BOOKKEEPING = {"session_meta", "turn_context", "world_state", "compacted"}
# Events that repeat a response item; any other is bookkeeping.
EVENT_KINDS: dict[str, EventKind] = {
    "user_message": "message",
    "UserMessage": "message",
    "agent_message": "message",
    "AgentMessage": "message",
    "agent_reasoning": "thinking",
    "Reasoning": "thinking",
    "exec_command_end": "tool_result",
    "CommandExecution": "tool_result",
    "patch_apply_end": "tool_result",
    "FileChange": "tool_result",
}
CHANGES: dict[str, FileOpKind] = {"add": "write", "update": "patch", "delete": "delete"}
TOKEN_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")

PATCH_HEADER = re.compile(
    r"^\*\*\* (Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?", re.M
)
PATCH_APPLIED = re.compile(r"Success\. Updated the following files|\AScript completed")
CALL_FAILED = re.compile(r"\AScript failed|^(?:Process exited with code|Exit code:) [1-9]\d*", re.M)
INJECTED_TEXT = ("<environment_context>", "<user_instructions>", "# AGENTS.md")
LEGACY_DIRECTORY = re.compile(r"(?:<cwd>|Current working directory: )([^<\n]+)")
UUID_V7 = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-7")


class Codex(Reader):
    agent = "codex"

    def __init__(self) -> None:
        super().__init__()
        self._header: Record = {}
        self._directory = ""
        self._inherited = False
        self._inherited_tokens: Record = {}
        self._prompted = False
        self._unanswered_patches: Recent[list[Touch]] = Recent()
        self._reported_patches: Recent[bool] = Recent()

    @staticmethod
    def default_folders() -> list[Path]:
        home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
        return [home / "sessions", home / "archived_sessions"]

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        records = iter(opening)
        first = next(records, {})
        if first.get("type") == "session_meta":
            header = as_record(first.get("payload"))
            directory = as_text(header.get("cwd"))
        elif _is_legacy_header(first):
            header = first
            directory = next(filter(None, map(_legacy_directory, islice(records, 8))), "")
        else:
            return None
        if not (thread := as_text(header.get("id"))):
            return None
        started_at = as_time(header.get("timestamp")) or as_time(first.get("timestamp"))
        return Identity(thread, _parent(header), directory, started_at)

    def read(self, record: Record) -> Reading:
        record_type, payload = as_text(record.get("type")), as_record(record.get("payload"))
        if record_type == "response_item":
            reading = self._read_item(payload)
        elif record_type == "event_msg":
            reading = self._read_event(payload)
        elif record_type in BOOKKEEPING:
            reading = self._read_context(record_type, payload)
        elif "payload" not in record:
            reading = self._read_legacy(record)
        else:
            reading = Reading("unknown")
        # The parent's own session already holds the turns that a fork opens with.
        return Reading(reading.kind, reading.native_id) if self._inherited else reading

    def _read_context(self, record_type: str, payload: Record) -> Reading:
        reading = Reading("system")
        if record_type == "session_meta" and not self._header:
            self._read_header(payload)
        elif record_type == "turn_context":
            self._enter_turn(payload)
            self._directory = as_text(payload.get("cwd")) or self._directory
            self.summary.model = as_text(payload.get("model")) or self.summary.model
        elif record_type == "compacted":
            reading.remarks.append(Remark("note", "Conversation compacted"))
        return reading

    def _read_header(self, header: Record) -> None:
        self._header = header
        self._directory = as_text(header.get("cwd"))
        self.summary.agent_version = as_text(header.get("cli_version"))
        self.summary.branch = as_text(as_record(header.get("git")).get("branch"))

    def _enter_turn(self, turn: Record) -> None:
        """Ids begin with their time of creation, so a copied turn is older than its thread."""
        thread_id = UUID_V7.match(as_text(self._header.get("id")))
        turn_id = UUID_V7.match(as_text(turn.get("turn_id")))
        if thread_id and turn_id and _parent(self._header):
            self._inherited = turn_id.groups() < thread_id.groups()

    def _read_legacy(self, record: Record) -> Reading:
        if not self._header and _is_legacy_header(record):
            self._read_header(record)
            return Reading("system")
        if "record_type" in record:
            return Reading("system")
        self._directory = _legacy_directory(record) or self._directory
        reading = self._read_item(record)
        if record.get("role") == "user" and reading.kind == "message":
            reading.remarks.append(self._prompt(joined_text(record.get("content"))))
        return reading

    def _read_item(self, item: Record) -> Reading:
        item_type, native_id = as_text(item.get("type")), first_text(item, ("call_id", "id"))
        if item_type in CALLS:
            return Reading("tool_call", native_id, [self._read_call(item)])
        if item_type in OUTPUTS:
            return self._read_output(native_id, joined_text(item.get("output")))
        if item_type == "reasoning":
            return Reading("thinking", native_id)
        if item_type != "message":
            return Reading("unknown", native_id)
        text = joined_text(item.get("content"))
        if item.get("role") == "assistant":
            return Reading("message", native_id, [Remark("reply", text)])
        typed = item.get("role") == "user" and not text.startswith(INJECTED_TEXT)
        return Reading("message" if typed else "system", native_id)

    def _read_call(self, call: Record) -> Remark:
        tool = first_text(call, ("name", "type"))
        arguments = _decoded(call.get("arguments")) or as_record(call.get("action"))
        command = arguments.get("command")
        text = (
            " ".join(map(as_text, command))
            if isinstance(command, list)
            else first_text(arguments, ("cmd", "command", "input", "query", "path"))
        ) or as_text(call.get("input"))
        if tool == "apply_patch" or "apply_patch" in text:
            # The `exec` tool holds the patch in a JavaScript string.
            patch = text.replace("\\n", "\n") if tool == "exec" else text
            directory = as_text(arguments.get("workdir")) or self._directory
            if touches := list(_patch_touches(patch, directory)):
                self._unanswered_patches[as_text(call.get("call_id"))] = touches
                return Remark("tool", ", ".join(touch.path for touch in touches), "apply_patch")
        return Remark("tool", text, tool)

    def _read_output(self, call_id: str, output: str) -> Reading:
        reading = Reading("tool_result", call_id)
        touches = self._unanswered_patches.pop(call_id, None)
        if failure := CALL_FAILED.search(output[:500]):
            reading.remarks.append(Remark("failure", failure[0]))
        elif touches and PATCH_APPLIED.search(output):
            self._reported_patches[call_id] = True
            reading.touches = touches
        return reading

    def _read_event(self, event: Record) -> Reading:
        if event.get("type") == "item_completed":
            event = as_record(event.get("item"))
        event_type = as_text(event.get("type"))
        reading = Reading(
            EVENT_KINDS.get(event_type, "system"), first_text(event, ("call_id", "id"))
        )
        paginated = self._header.get("history_mode") == "paginated"
        if event_type == ("UserMessage" if paginated else "user_message"):
            prompt = as_text(event.get("message")) or joined_text(event.get("content"))
            reading.remarks.append(self._prompt(prompt))
        elif event_type in ("patch_apply_end", "FileChange"):
            self._read_changes(event, reading)
        elif event_type == "task_started":
            self._enter_turn(event)
        elif event_type == "turn_aborted":
            reading.remarks.append(Remark("note", "Interrupted"))
        elif event_type == "token_count":
            self._count_tokens(as_record(as_record(event.get("info")).get("total_token_usage")))
        return reading

    def _read_changes(self, event: Record, reading: Reading) -> None:
        # Codex's own report replaces our reading of the patch. Inside `exec` it has another call
        # id than the script around it, so no pending patch can be told apart from it.
        self._unanswered_patches.clear()
        if reading.native_id and reading.native_id in self._reported_patches:
            return
        self._reported_patches[reading.native_id] = True
        if not event.get("success", event.get("status", "completed") == "completed"):
            reading.remarks.append(Remark("failure", as_text(event.get("stderr")) or "Not applied"))
            return
        for path, value in as_record(event.get("changes")).items():
            change = as_record(value)
            op = CHANGES.get(as_text(change.get("type")), "patch")
            reading.touches += _touches(op, path, as_text(change.get("move_path")), self._directory)

    def _prompt(self, text: str) -> Remark:
        if not self._prompted:
            self.summary.title, self._prompted = text, not self._inherited
        return Remark("prompt", text)

    def _count_tokens(self, total: Record) -> None:
        if self._inherited:
            self._inherited_tokens = total or self._inherited_tokens
        elif total:
            summary = self.summary
            summary.input_tokens, summary.cached_input_tokens, summary.output_tokens = (
                max(0, as_count(total.get(name)) - as_count(self._inherited_tokens.get(name)))
                for name in TOKEN_COUNTS
            )


def _parent(header: Record) -> str | None:
    spawn = as_record(as_record(header.get("source")).get("subagent")).get("thread_spawn")
    return (
        first_text(header, ("parent_thread_id", "forked_from_id"))
        or as_text(as_record(spawn).get("parent_thread_id"))
        or None
    )


def _is_legacy_header(record: Record) -> bool:
    return {"id", "timestamp"} <= record.keys() <= {"id", "timestamp", "instructions", "git"}


def _legacy_directory(record: Record) -> str:
    text = joined_text(record.get("content"))
    found = text.startswith("<environment_context>") and LEGACY_DIRECTORY.search(text)
    return found[1] if found else ""


def _decoded(arguments: object) -> Record:
    try:
        return as_record(orjson.loads(as_text(arguments)))
    except orjson.JSONDecodeError:
        return {}


def _patch_touches(patch: str, directory: str) -> Iterator[Touch]:
    for action, path, moved_to in PATCH_HEADER.findall(patch):
        yield from _touches(CHANGES[action.lower()], path.strip(), moved_to.strip(), directory)


def _touches(op: FileOpKind, path: str, moved_to: str, directory: str) -> list[Touch]:
    if moved_to:
        return [Touch("delete", path, directory), Touch("write", moved_to, directory)]
    return [Touch(op, path, directory)]


READER = Codex
