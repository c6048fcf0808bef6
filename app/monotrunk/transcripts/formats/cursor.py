"""Cursor's agent transcripts, after the preface that names their session.

They hold no tool results, so every call counts as carried out; nor a model or usage.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from monotrunk.transcripts.file_tools import Action, read_call
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.preface import prefaced
from monotrunk.transcripts.reader import (
    Identity,
    Reader,
    Reading,
    Remark,
    as_record,
    as_text,
    blocks,
    joined_text,
)
from monotrunk.transcripts.titles import Title

ACTIONS: dict[str, Action] = {
    "Read": "read",
    "ReadFile": "read",
    "Write": "write",
    "StrReplace": "patch",
    "Edit": "patch",
    "MultiEdit": "patch",
    "EditNotebook": "patch",
    "Delete": "delete",
    "Grep": "search",
    "rg": "search",
    "Glob": "search",
    "LS": "search",
    "SemanticSearch": "search",
    "ApplyPatch": "apply_patch",
    "Shell": "shell",
}
# Stands where Cursor left out the model's reasoning.
WITHHELD = "[REDACTED]"
INJECTED_TEXT = re.compile(r"\s*<([a-z]+_[a-z_]+|timestamp)>")
# Newer versions put it before each prompt.
TIMESTAMP = re.compile(
    r"<timestamp>\w+, ([^<(]{,40}) \(UTC(?:([+-])(\d\d?)(:\d\d)?)?\)</timestamp>"
)


class Cursor(Reader):
    agent = "cursor"
    _calls = 0
    """Counted if results are wanted, since most calls have no id to tie a diff to."""

    def __init__(self) -> None:
        super().__init__()
        self._title = Title(self.summary)
        self._directory = ""

    @staticmethod
    def default_folders() -> list[Path]:
        return [Path.home() / ".cursor" / "projects"]

    @staticmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        return prefaced(next(iter(opening), {}), Cursor.agent)

    def read(self, record: Record) -> Reading:
        reading = Reading("system")
        content = as_record(record.get("message")).get("content")
        if given := prefaced(record, self.agent):
            self._directory = given.directory
            self._title.offer_id(given.session)
        elif record.get("role") == "user":
            if typed := _typed(joined_text(content)):
                reading.kind, reading.time = "message", _time(joined_text(content))
                reading.remarks.append(Remark("prompt", typed))
                self._title.offer_prompt(typed)
        elif record.get("role") == "assistant":
            self._read_reply(content, reading)
        elif record.get("type") != "turn_ended":
            reading.kind = "unknown"
        elif error := as_text(record.get("error")):
            reading.remarks.append(Remark("failure", error))
        return reading

    def _read_reply(self, content: object, reading: Reading) -> None:
        reading.kind = "message"
        for block in blocks(content):
            if block.get("type") == "tool_use":
                reading.kind = "tool_call"
                self._read_call(block, reading)
            elif text := as_text(block.get("text")).strip().removesuffix(WITHHELD).rstrip():
                reading.remarks.append(Remark("reply", text))

    def _read_call(self, block: Record, reading: Reading) -> None:
        tool, given = as_text(block.get("name")), block.get("input")
        call_id = own_id = as_text(block.get("id"))
        if self.wants_results and not own_id:
            self._calls += 1
            call_id = f"call-{self._calls}"
        call = read_call(ACTIONS, tool, given, self._directory, self.wants_results)
        remark = call.remark_for(call_id)
        # With no exact times, only these words tie a sub-agent to the prompt that started it.
        task = as_text(as_record(given).get("prompt")).strip() if tool == "Task" else ""
        if self.wants_results and task and task != remark.text.strip():
            remark = replace(remark, text=f"{remark.text}\n{task}")
        reading.remarks.append(remark)
        call.effects.report(reading, own_id, shown_as=call_id)
        if tool == "CreatePlan":
            plan = as_text(as_record(given).get("plan"))
            reading.remarks.append(Remark("plan", plan, call_id=call_id))


def is_message(record: Record) -> bool:
    has_content = isinstance(as_record(record.get("message")).get("content"), list)
    return has_content and record.get("role") in ("user", "assistant")


def _typed(text: str) -> str:
    _, opened, rest = text.partition("<user_query>")
    if opened:
        return rest.rsplit("</user_query>", 1)[0].strip()
    return "" if INJECTED_TEXT.match(text) else text.strip()


def _time(text: str) -> datetime | None:
    if found := TIMESTAMP.search(text.partition("<user_query>")[0]):
        zone = f"{found[2] or '+'}{found[3] or '':0>2}{found[4] or ':00'}"
        with suppress(ValueError, OverflowError):
            return datetime.strptime(f"{found[1]} {zone}", "%b %d, %Y, %I:%M %p %z").astimezone(UTC)
    return None


READER = Cursor
