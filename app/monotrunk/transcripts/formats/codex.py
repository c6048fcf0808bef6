"""Codex CLI up to 0.169, including the files without an envelope from before September 2025."""

import os
import re
from collections import deque
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from monotrunk.transcripts.codex_tools import CodexTools
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import (
    Identity,
    Reader,
    Reading,
    Recent,
    Relation,
    Remark,
    as_count,
    as_record,
    as_text,
    as_time,
    first_text,
    joined_text,
)
from monotrunk.transcripts.titles import Rank, Title
from monotrunk_models.capture import EventKind

CALLS = {"function_call", "custom_tool_call", "local_shell_call", "web_search_call"}
OUTPUTS = {"function_call_output", "custom_tool_call_output"}
BOOKKEEPING = {"session_meta", "turn_context", "world_state", "compacted", "token_usage_record"}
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
TOKEN_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens")

SHELL_COMMAND = re.compile(r"<user_shell_command>\s*+<command>(.*?)</command>", re.DOTALL)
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
        self._title = Title(self.summary)
        self._tools = CodexTools()
        self._running_total: list[int] | None = None
        self._total_is_borrowed = False
        self._prompt_ordinals: deque[int] = deque(maxlen=Recent.CAPACITY)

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
        remote = as_text(as_record(header.get("git")).get("repository_url"))
        return Identity(
            thread, _parent(header), directory, started_at, _relation(header), remote=remote
        )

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
        if self._inherited:
            # The parent's own session already holds the turns that a fork opens with.
            reading = Reading(reading.kind, reading.native_id, copied=True)
        elif any(remark.role == "prompt" for remark in reading.remarks):
            self._prompt_ordinals.append(as_count(record.get("ordinal")))
        reading.time, reading.model = as_time(record.get("timestamp")), self.summary.model
        return reading

    def _read_context(self, record_type: str, payload: Record) -> Reading:
        reading = Reading("system")
        if record_type == "session_meta" and not self._header:
            self._read_header(payload)
        elif record_type == "session_meta":
            if payload.get("id") == self._header.get("id") and payload.get("history_base"):
                self._read_revert(payload, reading)
        elif record_type == "turn_context":
            self._enter_turn(payload)
            self._directory = as_text(payload.get("cwd")) or self._directory
            self.summary.model = as_text(payload.get("model")) or self.summary.model
        elif record_type == "compacted":
            reading.remarks.append(Remark("note", "Conversation compacted"))
        return reading

    def _read_header(self, header: Record) -> None:
        self._header = header
        self._title.offer_id(as_text(header.get("id")))
        self._running_total, self._total_is_borrowed = None, bool(header.get("history_base"))
        self._directory = as_text(header.get("cwd"))
        self.summary.agent_version = as_text(header.get("cli_version"))
        self.summary.branch = as_text(as_record(header.get("git")).get("branch"))

    def _read_revert(self, header: Record, reading: Reading) -> None:
        """The thread goes on in another file, from some line of an earlier one."""
        self._read_header(header)
        self._inherited = False
        kept = as_count(as_record(header.get("history_base")).get("end_ordinal_exclusive"))
        self._undo(sum(ordinal >= kept for ordinal in self._prompt_ordinals), reading)

    def _undo(self, prompts: int, reading: Reading) -> None:
        reading.undone_prompts = min(prompts, len(self._prompt_ordinals))
        for _ in range(reading.undone_prompts):
            self._prompt_ordinals.pop()
        reading.remarks.append(Remark("note", "Went back to an earlier turn"))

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
        if item_type in CALLS or item_type == "reasoning" or item.get("role") == "assistant":
            self._total_is_borrowed = False
        if item_type in CALLS:
            call = self._tools.call(item, self._directory, self.wants_results)
            return Reading("tool_call", native_id, [call])
        if item_type in OUTPUTS:
            return self._tools.answer(
                native_id, joined_text(item.get("output")), self.wants_results
            )
        if item_type == "reasoning":
            return Reading("thinking", native_id)
        if item_type != "message":
            return Reading("unknown", native_id)
        text = joined_text(item.get("content"))
        if item.get("role") == "assistant":
            return Reading("message", native_id, [Remark("reply", text)])
        typed = item.get("role") == "user" and not text.startswith(INJECTED_TEXT)
        reading = Reading("message" if typed else "system", native_id)
        if typed and (shell := SHELL_COMMAND.match(text)):
            reading.remarks.append(Remark("command", shell[1].strip()))
            if not self._inherited:
                self._title.offer_command(f"! {shell[1].strip()}")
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
            self._tools.read_changes(event, self._directory, reading, self.wants_results)
        elif event_type == "task_started":
            self._enter_turn(event)
        elif event_type == "turn_aborted":
            reading.remarks.append(Remark("note", "Interrupted"))
        elif event_type == "thread_rolled_back":
            self._undo(as_count(event.get("num_turns")), reading)
        elif event_type == "thread_name_updated" and not self._inherited:
            self._title.offer(as_text(event.get("thread_name")), Rank.CHOSEN)
        elif event_type == "token_count":
            self._count_tokens(as_record(event.get("info")))
        return reading

    def _prompt(self, text: str) -> Remark:
        self._title.offer_prompt(text, self._inherited)
        return Remark("prompt", text)

    def _count_tokens(self, info: Record) -> None:
        """The running total may start at another thread's, fall back, restart or be repeated."""
        total, last = _counts(info.get("total_token_usage")), _counts(info.get("last_token_usage"))
        before = self._running_total
        if total is None or total == before:
            return
        self._running_total = total
        # Until the model has answered, a file that builds on another only repeats that one's total.
        if self._inherited or self._total_is_borrowed:
            return
        used = [now - then for now, then in zip(total, before or total, strict=True)]
        if before is None or total == last or min(used) < 0:
            used = last or total
        self.summary.input_tokens += used[0]
        self.summary.cached_input_tokens += used[1]
        self.summary.output_tokens += used[2]


def _counts(usage: object) -> list[int] | None:
    counts = as_record(usage)
    return [as_count(counts.get(name)) for name in TOKEN_COUNTS] if counts else None


def _relation(header: Record) -> Relation | None:
    if not _parent(header):
        return None
    spawned = header.get("parent_thread_id") or "subagent" in as_record(header.get("source"))
    return "sub-agent" if spawned else "fork"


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


READER = Codex
