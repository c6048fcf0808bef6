"""Claude Code 1.0 to 2.1."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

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
    blocks,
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
# Records that name the session: the key holding the name, and how far to trust it.
TITLES = {
    "summary": ("summary", 1),
    "ai-title": ("aiTitle", 3),
    "custom-title": ("customTitle", 4),
}
# A `summary` may describe the session that this one resumed, so the first prompt outranks it.
PROMPT_RANK = 2
CONVERSATION = {"user", "assistant", "system", "attachment", "progress"}
BOOKKEEPING = {
    "file-history-snapshot",
    "last-prompt",
    "permission-mode",
    "pr-link",
    "queue-operation",
    "relocated",
}
INJECTED_TEXT = re.compile(
    r"\s*<(command-|local-command-|ide_|bash-|system-reminder|task-notification|user-prompt-submit)"
)
SLASH_COMMAND = re.compile(r"<command-(?:name|args)>([^<]*)</command-")
SESSION_FILE = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl")
INTERRUPTION = "[Request interrupted"


class ClaudeCode(Reader):
    agent = "claude-code"

    def __init__(self) -> None:
        super().__init__()
        self._directory = ""
        self._title_rank = 0
        self._unanswered: Recent[Touch] = Recent()
        self._counted_output: Recent[int] = Recent()

    @staticmethod
    def default_folders() -> list[Path]:
        return [Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"]

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        started_at, found = None, None
        for record in opening:
            started_at = started_at or as_time(record.get("timestamp"))
            session = as_text(record.get("sessionId"))
            if not session or as_text(record.get("type")) not in CONVERSATION:
                continue
            directory = as_text(record.get("cwd"))
            # A sub-agent's lines carry its parent's session id.
            if record.get("isSidechain") and (child := as_text(record.get("agentId"))):
                found = Identity(f"{session}:{child}", session, directory, started_at)
            # A continuation opens with lines that still carry the id of the session it continues.
            elif (named := SESSION_FILE.match(file_name)) and named[1] != session:
                found = Identity(named[1], session, directory, started_at)
            else:
                found = Identity(session, None, directory, started_at)
            if directory:
                break
        return found

    def read(self, record: Record) -> Reading:
        summary = self.summary
        self._directory = as_text(record.get("cwd")) or self._directory
        summary.agent_version = as_text(record.get("version")) or summary.agent_version
        summary.branch = as_text(record.get("gitBranch")) or summary.branch

        reading = Reading("system", as_text(record.get("uuid")))
        record_type = as_text(record.get("type"))
        if record_type == "user":
            self._read_user(record, reading)
        elif record_type == "assistant":
            self._read_assistant(as_record(record.get("message")), reading)
        elif record_type in TITLES:
            key, rank = TITLES[record_type]
            self._offer_title(as_text(record.get(key)), rank)
        elif record.get("subtype") == "compact_boundary":
            reading.remarks.append(Remark("note", "Conversation compacted"))
        elif record_type == "attachment":
            attachment = as_record(record.get("attachment"))
            if attachment.get("type") == "queued_command":
                self._read_user_text(joined_text(attachment.get("prompt")), reading)
        elif record_type not in CONVERSATION and record_type not in BOOKKEEPING:
            reading.kind = "unknown"
        return reading

    def _read_user(self, record: Record, reading: Reading) -> None:
        content = list(blocks(as_record(record.get("message")).get("content")))
        if results := [block for block in content if block.get("type") == "tool_result"]:
            reading.kind = "tool_result"
            for result in results:
                touch = self._unanswered.pop(as_text(result.get("tool_use_id")), None)
                if result.get("is_error"):
                    reason = joined_text(result.get("content"))
                    reason = reason.removeprefix("<tool_use_error>")
                    reason = reason.removesuffix("</tool_use_error>")
                    reading.remarks.append(Remark("failure", reason))
                elif touch:
                    reading.touches.append(touch)
        elif not record.get("isMeta") and not record.get("isCompactSummary"):
            for block in content:
                self._read_user_text(as_text(block.get("text")), reading)

    def _read_user_text(self, text: str, reading: Reading) -> None:
        if text.startswith(INTERRUPTION):
            reading.remarks.append(Remark("note", "Interrupted"))
        elif INJECTED_TEXT.match(text):
            if command := " ".join(SLASH_COMMAND.findall(text)).strip():
                reading.remarks.append(Remark("prompt", command))
        elif text.strip():
            reading.kind = "message"
            reading.remarks.append(Remark("prompt", text))
            if self._title_rank < PROMPT_RANK:
                self._offer_title(text, PROMPT_RANK)

    def _read_assistant(self, message: Record, reading: Reading) -> None:
        model = as_text(message.get("model"))
        if model and model != "<synthetic>":
            self.summary.model = model
        self._count_tokens(as_text(message.get("id")), as_record(message.get("usage")))

        block_types = set()
        for block in blocks(message.get("content")):
            block_types.add(as_text(block.get("type")))
            if block.get("type") == "tool_use":
                reading.remarks.append(self._read_call(block))
            elif text := as_text(block.get("text")).strip():
                reading.remarks.append(Remark("reply", text))
        if "tool_use" in block_types:
            reading.kind = "tool_call"
        elif block_types & {"thinking", "redacted_thinking"} and "text" not in block_types:
            reading.kind = "thinking"
        else:
            reading.kind = "message"

    def _read_call(self, call: Record) -> Remark:
        tool, arguments = as_text(call.get("name")), as_record(call.get("input"))
        if tool in FILE_TOOLS:
            op, key = FILE_TOOLS[tool]
            if path := as_text(arguments.get(key)) or ("." if op == "search" else ""):
                self._unanswered[as_text(call.get("id"))] = Touch(op, path, self._directory)
        return Remark("tool", first_text(arguments, TELLING_INPUTS), tool)

    def _count_tokens(self, message_id: str, usage: Record) -> None:
        """One reply spans several lines, which repeat its usage with a rising output count."""
        counted = self._counted_output.get(message_id)
        if counted is None:
            cached = as_count(usage.get("cache_read_input_tokens"))
            self.summary.cached_input_tokens += cached
            self.summary.input_tokens += (
                cached
                + as_count(usage.get("cache_creation_input_tokens"))
                + as_count(usage.get("input_tokens"))
            )
            counted = 0
        output = max(counted, as_count(usage.get("output_tokens")))
        self.summary.output_tokens += output - counted
        if message_id:
            self._counted_output[message_id] = output

    def _offer_title(self, title: str, rank: int) -> None:
        if title and rank >= self._title_rank:
            self.summary.title, self._title_rank = title, rank


READER = ClaudeCode
