"""Claude Code 1.0 to 2.1."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from monotrunk.transcripts.claude_tools import ClaudeTools
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import (
    Identity,
    Reader,
    Reading,
    Recent,
    Remark,
    as_count,
    as_record,
    as_text,
    as_time,
    blocks,
    joined_text,
)
from monotrunk.transcripts.titles import Rank, Title

# Records that name the session, and the key that holds the name.
TITLES = {
    "summary": ("summary", Rank.SUMMARY),
    "ai-title": ("aiTitle", Rank.GENERATED),
    "custom-title": ("customTitle", Rank.CHOSEN),
}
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
SLASH_COMMAND = re.compile(r"<command-(?:name|args)>((?:[^<]++|<(?!/?command-))*+)</command-")
SHELL_COMMAND = re.compile(r"\s*<bash-input>(.*)</bash-input>", re.DOTALL)
SESSION_FILE = re.compile(r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl")
INTERRUPTION = "[Request interrupted"


class ClaudeCode(Reader):
    agent = "claude-code"

    def __init__(self) -> None:
        super().__init__()
        self._directory = ""
        self._title = Title(self.summary)
        self._tools = ClaudeTools()
        self._continuation: str | None = None
        self._is_sub_agent: bool | None = None
        self._counted_output: Recent[int] = Recent()
        self._sub_agent_models: Recent[str] = Recent()

    def expect(self, identity: Identity) -> None:
        self._title.offer_id(identity.session)
        if identity.relation == "continuation":
            self._continuation = identity.session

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
                found = Identity(f"{session}:{child}", session, directory, started_at, "sub-agent")
            # A continuation opens with lines that still carry the id of the session it continues.
            elif (named := SESSION_FILE.match(file_name)) and named[1] != session:
                found = Identity(named[1], session, directory, started_at, "continuation")
            elif origin := as_text(as_record(record.get("forkedFrom")).get("sessionId")):
                found = Identity(session, origin, directory, started_at, "fork")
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
        reading.time = as_time(record.get("timestamp"))
        record_type = as_text(record.get("type"))
        self._place(record, record_type, reading)
        self._interpret(record, record_type, reading)
        reading.model = reading.model or summary.model
        if reading.copied:
            reading.touches, reading.edits = [], []
        return reading

    def _place(self, record: Record, record_type: str, reading: Reading) -> None:
        """Tells whose line this is: the session's own, its origin's or a sub-agent's."""
        session = as_text(record.get("sessionId"))
        reading.copied = bool(
            record.get("forkedFrom")
            or (self._continuation and session and session != self._continuation)
        )
        if record_type not in CONVERSATION:
            return
        sidechain, agent = bool(record.get("isSidechain")), as_text(record.get("agentId"))
        if self._is_sub_agent is None:
            self._is_sub_agent = sidechain
        self._title.offer_id(agent if sidechain and agent else session)
        # Version 1.0 writes a sub-agent's lines among its parent's, without naming it.
        if sidechain and not self._is_sub_agent:
            reading.via = agent or "sub-agent"

    def _interpret(self, record: Record, record_type: str, reading: Reading) -> None:
        if record_type == "user":
            self._read_user(record, reading)
        elif record_type == "assistant":
            self._read_assistant(as_record(record.get("message")), reading)
        elif record_type == "progress":
            self._read_progress(as_record(record.get("data")), reading)
        elif record_type in TITLES:
            key, rank = TITLES[record_type]
            self._title.offer(as_text(record.get(key)), Rank.COPIED if reading.copied else rank)
        elif record.get("subtype") == "compact_boundary":
            reading.remarks.append(Remark("note", "Conversation compacted"))
        elif record_type == "attachment":
            attachment = as_record(record.get("attachment"))
            if attachment.get("type") == "queued_command":
                self._read_user_text(joined_text(attachment.get("prompt")), reading)
        elif record_type not in CONVERSATION and record_type not in BOOKKEEPING:
            reading.kind = "unknown"

    def _read_progress(self, data: Record, reading: Reading) -> None:
        """Takes a sub-agent's calls. Its words and tokens belong to its own transcript."""
        if data.get("type") != "agent_progress":
            return
        step = as_record(data.get("message"))
        message = as_record(step.get("message")) or step
        reading.via = as_text(data.get("agentId")) or "sub-agent"
        content = list(blocks(message.get("content")))
        for block in content:
            if block.get("type") == "tool_use":
                reading.remarks.append(self._call(block))
        self._read_results(step, content, reading)
        if not self.wants_results:
            reading.remarks.clear()
        if model := as_text(message.get("model")):
            self._sub_agent_models[reading.via] = model
        reading.model = self._sub_agent_models.get(reading.via, "")

    def _call(self, block: Record) -> Remark:
        return self._tools.call(block, self._directory, self.wants_results)

    def _read_results(self, record: Record, content: list[Record], reading: Reading) -> bool:
        results = [block for block in content if block.get("type") == "tool_result"]
        details = as_record(record.get("toolUseResult")) if len(results) == 1 else {}
        for result in results:
            self._tools.answer(result, details, reading, self.wants_results)
        return bool(results)

    def _read_user(self, record: Record, reading: Reading) -> None:
        content = list(blocks(as_record(record.get("message")).get("content")))
        texts = [text for block in content if (text := as_text(block.get("text"))).strip()]
        if self._read_results(record, content, reading):
            reading.kind = "tool_result"
            # What the person adds when allowing a call comes beside its result.
            reading.remarks += (
                Remark("decision", text)
                for text in texts
                if not text.startswith(INTERRUPTION) and not INJECTED_TEXT.match(text)
            )
        elif not record.get("isMeta") and not record.get("isCompactSummary"):
            for text in texts:
                self._read_user_text(text, reading)

    def _read_user_text(self, text: str, reading: Reading) -> None:
        if text.startswith(INTERRUPTION):
            reading.remarks.append(Remark("note", "Interrupted"))
        elif shell := SHELL_COMMAND.match(text):
            reading.remarks.append(Remark("command", shell[1].strip()))
            if not reading.copied:
                self._title.offer_command(f"! {shell[1].strip()}")
        elif INJECTED_TEXT.match(text):
            if command := " ".join(SLASH_COMMAND.findall(text)).strip():
                reading.remarks.append(Remark("prompt", command))
                if not reading.copied:
                    self._title.offer_command(command)
        elif text.strip():
            reading.kind = "message"
            if not reading.via:
                reading.remarks.append(Remark("prompt", text))
                self._title.offer_prompt(text, reading.copied)

    def _read_assistant(self, message: Record, reading: Reading) -> None:
        model = as_text(message.get("model"))
        if model and model != "<synthetic>":
            self.summary.model = model
        if not reading.copied:
            self._count_tokens(as_text(message.get("id")), as_record(message.get("usage")))

        block_types = set()
        for block in blocks(message.get("content")):
            block_types.add(as_text(block.get("type")))
            if block.get("type") == "tool_use":
                reading.remarks.append(self._call(block))
            elif text := as_text(block.get("text")).strip():
                reading.remarks.append(Remark("reply", text))
        if "tool_use" in block_types:
            reading.kind = "tool_call"
        elif block_types & {"thinking", "redacted_thinking"} and "text" not in block_types:
            reading.kind = "thinking"
        else:
            reading.kind = "message"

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


READER = ClaudeCode
