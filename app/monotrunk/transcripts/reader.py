"""The interface that each agent's transcript format implements, and what they share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from monotrunk.transcripts.added_lines import Runs
from monotrunk.transcripts.lines import Record
from monotrunk_models.capture import EventKind, FileOpKind

Role = Literal["prompt", "reply", "tool", "failure", "note", "decision", "command", "plan"]
"""A `decision` is the person's answer, correction or approval; a `command`, their shell command."""
Relation = Literal["sub-agent", "fork", "continuation"]

Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Identity:
    """What the opening lines say about a session. None of it changes as the file grows."""

    session: str
    parent: str | None
    directory: str
    started_at: datetime | None
    relation: Relation | None = None
    """How the session came from `parent`. Only a sub-agent belongs to its parent."""
    remote: str = field(default="", repr=False)
    """The URL of the clone's remote, if the agent notes it. It may hold a password."""


@dataclass(frozen=True, slots=True)
class Touch:
    """A successful tool call's effect on one path, spelled as on the agent's machine."""

    op: FileOpKind
    path: str
    directory: str
    """What `path` is relative to, unless it is absolute."""


@dataclass(frozen=True, slots=True)
class Edit:
    """The lines that a successful edit really added to one path, spelled as for `Touch`."""

    path: str
    directory: str
    added: Runs
    """Made by the functions of `added_lines`. An edit that added nothing is left out."""
    call_id: str = ""
    """The same wherever the edit is recorded, as by both a sub-agent and its parent."""
    is_blind: bool = False
    """It wrote the whole file, and nothing says what was there: some lines may not be new."""


@dataclass(frozen=True, slots=True)
class Remark:
    """One step of the conversation, for a person to read."""

    role: Role
    text: str
    tool: str | None = None
    call_id: str = ""
    """The same for a tool call and for what came of it."""


@dataclass(frozen=True, slots=True)
class Output:
    """What a successful tool call gave back."""

    call_id: str
    text: str


@dataclass(frozen=True, slots=True)
class Diff:
    """What a successful tool call did to one path, spelled as for `Touch`."""

    path: str
    directory: str
    patch: str
    """The hunks of a unified patch. A hunk's header is a bare `@@` if its place is unknown."""
    call_id: str = ""


@dataclass(slots=True)
class Reading:
    """What one line means."""

    kind: EventKind
    native_id: str = ""
    remarks: list[Remark] = field(default_factory=list)
    touches: list[Touch] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    time: datetime | None = None
    """When the line was written, if it says."""
    model: str = ""
    """The model at work on this line, if known."""
    via: str = ""
    """The sub-agent whose step this line records, in a transcript that is not its own."""
    copied: bool = False
    """The line repeats the session that this one came from, which has its edits and tokens."""
    undone_prompts: int = 0
    """How many of the latest prompts that still stood are taken back here."""
    outputs: list[Output] = field(default_factory=list)
    diffs: list[Diff] = field(default_factory=list)

    def add_edit(self, path: str, directory: str, added: Runs) -> None:
        if path and added:
            self.edits.append(Edit(path, directory, added))


@dataclass(slots=True)
class Summary:
    """The session so far. Input tokens count those served from a cache, for every agent."""

    agent_version: str = ""
    model: str = ""
    title: str = ""
    branch: str = ""
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0
    active_at: str = ""
    """The time of the last line that has one. The upload sets it, from `Reading.time`."""


class Reader(ABC):
    """Reads one transcript from its first line on.

    Results must depend on the lines alone, because another machine may finish the upload. Any key
    may be missing or of an unexpected type, and memory must not grow with the file.
    """

    agent: ClassVar[str]
    wants_results = False
    """Set on an instance before its first line, to get outputs, diffs, and calls and failures in
    full. An upload needs none of them, and they cost time and state."""

    def __init__(self) -> None:
        self.summary = Summary()

    def expect(self, identity: Identity) -> None:  # noqa: B027
        """Called before the first line with what `identify` found, which lines may not repeat."""

    @staticmethod
    @abstractmethod
    def default_folders() -> list[Path]:
        """Where this agent keeps its transcripts."""

    @staticmethod
    @abstractmethod
    def identify(opening: Iterable[Record], file_name: str) -> Identity | None:
        """The session that these first records belong to, or None if they are another format."""

    @abstractmethod
    def read(self, record: Record) -> Reading:
        """Interprets the next record and brings `summary` up to date."""


class Recent(dict[str, Value]):
    """A mapping that forgets its oldest keys, for calls that may never be answered."""

    CAPACITY = 4096

    def __setitem__(self, key: str, value: Value) -> None:
        super().__setitem__(key, value)
        if len(self) > self.CAPACITY:
            del self[next(iter(self))]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def as_count(value: object, below: int = 1 << 40) -> int:
    """JSON has other spellings of a whole number: 12.0, and "12" for what may be large."""
    if isinstance(value, str):
        value = int(value) if value.isdecimal() and len(value) < 20 else 0
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, int) and 0 <= value < below else 0


def as_time(value: object) -> datetime | None:
    try:
        time = datetime.fromisoformat(as_text(value))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def blocks(content: object) -> Iterator[Record]:
    """Message content as a list of blocks; a bare string is one text block."""
    if isinstance(content, str):
        yield {"type": "text", "text": content}
    elif isinstance(content, list):
        yield from map(as_record, content)


def joined_text(content: object) -> str:
    return "\n".join(text for block in blocks(content) if (text := as_text(block.get("text"))))


def first_text(record: Record, keys: Iterable[str]) -> str:
    return next((text for key in keys if (text := as_text(record.get(key)))), "")
