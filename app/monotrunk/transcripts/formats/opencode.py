"""OpenCode, from the lines that the client makes of its database: the session, then for each
message its start, its parts and its end."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from monotrunk.transcripts.added_lines import added_between, added_by_patch, with_margin
from monotrunk.transcripts.call_text import with_output
from monotrunk.transcripts.file_tools import Action, read_call
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.patches import patch_between, without_headers
from monotrunk.transcripts.reader import (
    Identity,
    Output,
    Reader,
    Reading,
    Remark,
    as_count,
    as_record,
    as_text,
)
from monotrunk.transcripts.titles import Title

SESSION, MESSAGE, PART, END = (f"opencode.{name}" for name in ("session", "message", "part", "end"))
ACTIONS: dict[str, Action] = {
    "read": "read",
    "write": "write",
    "edit": "patch",
    "multiedit": "patch",
    "grep": "search",
    "glob": "search",
    "list": "search",
    "apply_patch": "apply_patch",
    "patch": "apply_patch",
    "bash": "shell",
}
PARTS = (
    *("text", "reasoning", "tool", "subtask", "compaction", "file", "agent"),
    *("step-start", "step-finish", "snapshot", "patch", "retry"),
)
OWN_COMMAND = "The following tool was executed by the user"
CORRECTION = "with the following feedback: "
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# In milliseconds a smaller time would lie before 1974, so it is in seconds.
FEWEST_MILLISECONDS = 10**11


class OpenCode(Reader):
    agent = "opencode"

    def __init__(self) -> None:
        super().__init__()
        self._title = Title(self.summary)
        self._directory = ""
        self._started_at: datetime | None = None
        self._message: Record = {}
        self._copied = False
        self._own_command = False

    @staticmethod
    def default_folders() -> list[Path]:
        """Only the databases: their folder also holds checkouts."""
        data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
        folder = data / "opencode"
        chosen = folder / (os.environ.get("OPENCODE_DB") or "opencode.db")
        return sorted({chosen, *folder.glob("opencode*.db")})

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        first = next(iter(opening), {})
        if first.get("type") != SESSION or not (session := as_text(first.get("id"))):
            return None
        parent, directory = as_text(first.get("parent_id")), as_text(first.get("directory"))
        started_at = _time(first.get("time_created"))
        if parent:
            return Identity(session, parent, directory, started_at, "sub-agent")
        return Identity(session, None, directory, started_at)

    def read(self, record: Record) -> Reading:
        line, data = record.get("type"), as_record(record.get("data"))
        reading = Reading("system", as_text(record.get("id")))
        reading.time = _time(record.get("time_created"))
        if line == SESSION:
            self._directory, self._started_at = as_text(record.get("directory")), reading.time
            self.summary.agent_version = as_text(record.get("version"))
            self._title.offer_id(reading.native_id)
        elif line == MESSAGE:
            self._enter(data)
            if data.get("role") not in ("user", "assistant"):
                reading.kind = "unknown"
        elif line == PART:
            self._read_part(data, reading)
        elif line == END:
            self._read_end(data, reading)
        else:
            reading.kind = "unknown"
        reading.model, reading.copied = self.summary.model, self._copied
        if self._copied:
            reading.touches, reading.edits = [], []
        return reading

    def _enter(self, message: Record) -> None:
        self._message = message
        self._own_command &= message.get("role") != "user"
        self._directory = as_text(as_record(message.get("path")).get("cwd")) or self._directory
        self.summary.model = as_text(message.get("modelID")) or self.summary.model
        # A fork starts with copies, which keep the times of their originals.
        written_at = _time(as_record(message.get("time")).get("created"))
        self._copied = bool(written_at and self._started_at and written_at < self._started_at)

    def _read_part(self, part: Record, reading: Reading) -> None:
        part_type, text = part.get("type"), as_text(part.get("text"))
        if part_type not in PARTS:
            reading.kind = "unknown"
        elif part_type == "tool":
            self._read_call(part, reading)
        elif part_type == "reasoning":
            reading.kind = "thinking"
        elif part_type == "compaction":
            reading.remarks.append(Remark("note", "Conversation compacted"))
        elif part.get("synthetic"):
            self._own_command |= text == OWN_COMMAND
        elif self._message.get("role") == "user":
            typed = as_text(part.get("prompt")) if part_type == "subtask" else text
            if typed.strip() and not part.get("ignored"):
                reading.kind = "message"
                reading.remarks.append(Remark("prompt", typed))
                self._title.offer_prompt(typed, self._copied)
        elif part_type == "text" and text.strip() and self._message.get("summary") is not True:
            reading.kind = "message"
            reading.remarks.append(Remark("reply", text.strip()))

    def _read_call(self, part: Record, reading: Reading) -> None:
        reading.kind = "tool_call"
        tool, state = as_text(part.get("tool")), as_record(part.get("state"))
        call = read_call(ACTIONS, tool, state.get("input"), self._directory, self.wants_results)
        call_id = as_text(part.get("callID"))
        output = as_text(state.get("output"))
        printed = [Output(call_id, output)] if self.wants_results else []
        if self._own_command and tool == "bash":
            reading.remarks.append(Remark("command", call.remark.text, call_id=call_id))
            reading.outputs += printed
            return
        reading.remarks.append(call.remark_for(call_id))
        outcome = partial(Remark, call_id=call_id)
        metadata, error = as_record(state.get("metadata")), as_text(state.get("error"))
        if CORRECTION in error:
            if self.wants_results:
                reading.remarks.append(outcome("failure", "Refused"))
            reading.remarks.append(outcome("decision", error.partition(CORRECTION)[2]))
        elif state.get("status") != "completed":
            reading.remarks.append(outcome("failure", error or "Not carried out"))
        elif exit_code := as_count(metadata.get("exit")):
            reason = with_output(f"Exit code: {exit_code}", output if self.wants_results else "")
            reading.remarks.append(outcome("failure", reason))
        elif tool == "question":
            reading.remarks.append(outcome("decision", output))
        else:
            change = as_record(metadata.get("filediff"))
            if after := as_text(change.get("after")):
                before = as_text(change.get("before"))
                call.correct(
                    added_between(before, after), partial(patch_between, before, after, whole=True)
                )
            elif metadata.get("exists") is False:
                call.effects.edits[:] = (replace(e, is_blind=False) for e in call.effects.edits)
            # Newer versions keep only a patch. Unlike the call, it has every changed line whole.
            elif tool == "edit" and "\n@@" in (patch := as_text(metadata.get("diff"))):
                written = as_text(as_record(state.get("input")).get("newString"))
                call.correct(
                    with_margin(added_by_patch(patch), written), partial(without_headers, patch)
                )
            reading.outputs += printed
            call.effects.report(reading, call_id)

    def _read_end(self, end: Record, reading: Reading) -> None:
        if error := as_record(end.get("error")):
            reason = as_text(as_record(error.get("data")).get("message"))
            reading.remarks.append(
                Remark("note", "Interrupted")
                if error.get("name") == "MessageAbortedError"
                else Remark("failure", reason or as_text(error.get("name")))
            )
        if self._copied:
            return
        tokens = as_record(end.get("tokens"))
        cache = as_record(tokens.get("cache"))
        cached, written = as_count(cache.get("read")), as_count(tokens.get("output"))
        read = as_count(tokens.get("input")) + cached + as_count(cache.get("write"))
        # Some versions count reasoning within the output, which their total shows.
        if as_count(tokens.get("total")) != read + written:
            written += as_count(tokens.get("reasoning"))
        self.summary.input_tokens += read
        self.summary.cached_input_tokens += cached
        self.summary.output_tokens += written


def _time(since_epoch: object) -> datetime | None:
    if isinstance(since_epoch, float) and 0 < since_epoch < 1 << 47:
        since_epoch = round(since_epoch * (1000 if since_epoch < FEWEST_MILLISECONDS else 1))
    if not (count := as_count(since_epoch, below=1 << 47)):
        return None
    return EPOCH + timedelta(milliseconds=count * 1000 if count < FEWEST_MILLISECONDS else count)


READER = OpenCode
