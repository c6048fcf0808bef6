"""Gemini CLI. A message is written again, under the same id, whenever it gains something."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path

from monotrunk.transcripts.added_lines import added_by_patch
from monotrunk.transcripts.call_text import with_output
from monotrunk.transcripts.file_tools import Action, read_call
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import without_headers
from monotrunk.transcripts.preface import prefaced
from monotrunk.transcripts.reader import (
    Identity,
    Output,
    Reader,
    Reading,
    Recent,
    Remark,
    as_count,
    as_list,
    as_record,
    as_text,
    as_time,
    blocks,
)
from monotrunk.transcripts.titles import Rank, Title

ACTIONS: dict[str, Action] = {
    "read_file": "read",
    "write_file": "write",
    "replace": "patch",
    "glob": "search",
    "grep_search": "search",
    "search_file_content": "search",
    "list_directory": "search",
    "run_shell_command": "shell",
}
UNFINISHED = ("validating", "scheduled", "awaiting_approval", "executing")
NOTICES = ("info", "warning", "error")
CONTEXT = ("<session_context>", "This is the Gemini CLI. We are setting up the context")
WORKSPACE = re.compile(r"(?:Workspace Directories:\*\*\s+\W |working in the directory: )([^\r\n]+)")
ATTACHED_FILES = "--- Content from referenced files ---"
SLASH_COMMAND = re.compile(r"/[\w:-]+(?:\s|\Z)")
EXIT_CODE = re.compile(r"^Exit Code: -?[1-9]\d*", re.M)


class GeminiCli(Reader):
    agent = "gemini-cli"

    def __init__(self) -> None:
        super().__init__()
        self._title = Title(self.summary)
        self._directory = ""
        self._prompts = 0
        self._prompts_before: Recent[int] = Recent()
        self._told: Recent[bool] = Recent()
        self._counted: Recent[tuple[int, int, int]] = Recent()

    @staticmethod
    def default_folders() -> list[Path]:
        return [Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini" / "tmp"]

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        records = iter(opening)
        first = next(records, {})
        if given := prefaced(first, GeminiCli.agent):
            first = next(records, {})
            return replace(given, started_at=_start(first))
        if not is_header(first):
            return None
        # Only a context that precedes the conversation, so that the answer never changes.
        message = next((each for r in chain([first], records) for each in _messages(r)), {})
        return Identity(first["sessionId"], None, _workspace(message), _start(first))

    def read(self, record: Record) -> Reading:
        reading = Reading("system", as_text(record.get("id")))
        reading.time = as_time(record.get("timestamp"))
        if given := prefaced(record, self.agent):
            self._directory = given.directory
            self._title.offer_id(given.session)
        elif is_message(record):
            self._read_message(record, reading)
        elif "$rewindTo" in record:
            standing = self._prompts_before.get(as_text(record["$rewindTo"]), self._prompts)
            reading.undone_prompts = max(0, self._prompts - standing)
            self._prompts -= reading.undone_prompts
            reading.remarks.append(Remark("note", "Conversation rewound"))
        elif "$set" in record:
            self._read_update(record, reading)
        elif is_header(record):
            self._title.offer_id(record["sessionId"])
            reading.time = _start(record)
            for message in _messages(record):
                self._read_message(message, reading)
        elif "$patch" not in record:
            reading.kind = "unknown"
        return reading

    def _read_update(self, record: Record, reading: Reading) -> None:
        """A list of messages restates the history, after a compaction under new ids."""
        self._title.offer(as_text(as_record(record["$set"]).get("summary")), Rank.GENERATED)
        for message in _messages(record):
            self._directory = self._directory or _workspace(message)
            is_snapshot = message.get("type") == "user" and "<state_snapshot>" in _text(message)
            if is_snapshot and self._is_new("text", message):
                reading.remarks.append(Remark("note", "Conversation compacted"))

    def _is_new(self, aspect: str, *records: Record) -> bool:
        ids = [as_text(record.get("id")) for record in records]
        key = " ".join([aspect, *ids])
        is_new = key not in self._told or not all(ids)
        self._told[key] = True
        return is_new

    def _read_message(self, message: Record, reading: Reading) -> None:
        message_id, text = as_text(message.get("id")), _text(message)
        if message_id not in self._prompts_before:
            self._prompts_before[message_id] = self._prompts
        is_new = bool(text.strip()) and self._is_new("text", message)
        if message.get("type") == "gemini":
            self._read_reply(message, text if is_new else "", reading)
        elif message.get("type") != "user":
            if is_new and message.get("type") == "error":
                reading.remarks.append(Remark("failure", text))
        elif any("functionResponse" in part for part in blocks(message.get("content"))):
            reading.kind = "tool_result"
        elif text.startswith(CONTEXT):
            self._directory = self._directory or _workspace(message)
        elif is_new:
            reading.kind = "message"
            typed = _text(message, "displayContent") or text.partition(ATTACHED_FILES)[0].rstrip()
            reading.remarks.append(Remark("prompt", typed))
            self._prompts += 1
            offer = self._title.offer_command if SLASH_COMMAND.match(typed) else None
            (offer or self._title.offer_prompt)(typed)

    def _read_reply(self, message: Record, text: str, reading: Reading) -> None:
        self.summary.model = reading.model = as_text(message.get("model")) or self.summary.model
        if tokens := as_record(message.get("tokens")):
            self._count_tokens(as_text(message.get("id")), tokens)
        if text:
            reading.kind = "message"
            reading.remarks.append(Remark("reply", text.strip()))
        elif message.get("thoughts"):
            reading.kind = "thinking"
        for call in map(as_record, as_list(message.get("toolCalls"))):
            reading.kind = "tool_call"
            if call.get("status") not in UNFINISHED and self._is_new("call", message, call):
                self._read_call(call, reading)

    def _read_call(self, record: Record, reading: Reading) -> None:
        tool, arguments = as_text(record.get("name")), as_record(record.get("args"))
        call = read_call(ACTIONS, tool, arguments, self._directory, self.wants_results)
        call_id = as_text(record.get("id"))
        reading.remarks.append(call.remark_for(call_id))
        answers = (as_record(part.get("functionResponse")) for part in blocks(record.get("result")))
        response = as_record(next(answers, {}).get("response"))
        output, display = as_text(response.get("output")), record.get("resultDisplay")
        if response.get("error") or record.get("status") in ("error", "cancelled"):
            reason = as_text(response.get("error")) or as_text(display) or "Not carried out"
            reading.remarks.append(Remark("failure", reason, call_id=call_id))
        elif tool == "run_shell_command" and (exit_code := EXIT_CODE.search(output)):
            reason = with_output(exit_code[0], output if self.wants_results else "")
            reading.remarks.append(Remark("failure", reason, call_id=call_id))
        else:
            if tool == "ask_user":
                answer = as_text(display) or output
                reading.remarks.append(Remark("decision", answer, call_id=call_id))
            elif self.wants_results and (response or display):
                reading.outputs.append(Output(call_id, output or as_text(display)))
            if "\n@@" in (patch := as_text(as_record(display).get("fileDiff"))):
                call.correct(added_by_patch(patch), partial(without_headers, patch))
            call.effects.report(reading, call_id)

    def _count_tokens(self, message_id: str, tokens: Record) -> None:
        read = as_count(tokens.get("input")) + as_count(tokens.get("tool"))
        cached = as_count(tokens.get("cached"))
        written = as_count(tokens.get("output")) + as_count(tokens.get("thoughts"))
        before = self._counted.get(message_id, (0, 0, 0))
        self.summary.input_tokens += read - before[0]
        self.summary.cached_input_tokens += cached - before[1]
        self.summary.output_tokens += written - before[2]
        if message_id:
            self._counted[message_id] = read, cached, written


def is_header(record: Record) -> bool:
    return bool(as_text(record.get("sessionId"))) and "projectHash" in record


def is_message(record: Record) -> bool:
    has_body = not record.keys().isdisjoint(("content", "tokens", "toolCalls"))
    return has_body and "id" in record and record.get("type") in ("user", "gemini", *NOTICES)


def _start(record: Record) -> datetime | None:
    return as_time(record.get("startTime") or record.get("timestamp"))


def _messages(record: Record) -> Iterator[Record]:
    if is_message(record):
        yield record
    else:
        yield from map(as_record, as_list(as_record(record.get("$set", record)).get("messages")))


def _text(message: Record, key: str = "content") -> str:
    content = message.get(key)
    parts = content if isinstance(content, list) else [content]
    return "".join(
        as_text(part) or as_text(as_record(part).get("text"))
        for part in parts
        if not as_record(part).get("thought")
    )


def _workspace(message: Record) -> str:
    text = _text(message)
    found = text.startswith(CONTEXT) and WORKSPACE.search(text)
    return found[1] if found else ""


READER = GeminiCli
