"""Turns a run of a session's events into rows for the index. It touches no store."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import orjson

from monotrunk.capture.index.progress import IndexProgress
from monotrunk.storage.database import Row
from monotrunk.transcripts import places, words
from monotrunk.transcripts.formats import readers
from monotrunk.transcripts.keyed_edits import KeyedEdit
from monotrunk.transcripts.line_keys import line_key, triples
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import Edit, Reading, Summary, as_record
from monotrunk_models.turns import TurnRole

log = logging.getLogger(__name__)

PASSAGES_PER_EVENT = 1024
# Well within the megabyte that PostgreSQL allows one passage's terms.
_PASSAGE_CHARACTERS = 32_000
_PASSAGE_OVERLAP = 300
_MAX_OUTPUT_CHARACTERS = 8_000
_MAX_DIFF_CHARACTERS = 64_000
_MAX_LABEL_CHARACTERS = 200
_MAX_SUB_AGENTS = 4096
_SEARCHED: set[TurnRole] = {"prompt", "reply", "plan", "decision", "command", "tool", "other"}
# How long before its upload an edit may have been made, if nothing says when.
_UNDATED_SPAN = timedelta(days=30)
_EARLIEST, _LATEST = datetime(1971, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


class TurnRow(NamedTuple):
    turn: int
    happened_at: datetime | None
    is_copied: bool
    is_cut: bool
    event_uid: str
    kind: TurnRole
    tool: str | None
    call_id: str | None
    path: str | None
    model: str | None
    via: str | None
    content: str


class PassageRow(NamedTuple):
    id: int
    happened_at: datetime
    turn: int
    first_character: int
    characters: int
    kind: TurnRole
    terms: str


class EditRow(NamedTuple):
    earliest_at: datetime
    latest_at: datetime
    turn: int
    prompt_turn: int | None
    line_count: int
    event_uid: str
    model: str
    via: str
    twin_key: bytes
    local_path: str
    triples: str
    line_keys: str


class _Said(NamedTuple):
    role: TurnRole
    text: str
    tool: str | None = None
    call_id: str = ""
    path: str = ""
    most: int | None = None  # Characters to keep.


def recognize(progress: IndexProgress, session: Row, opening: Sequence[Row]) -> bool:
    """Gives `progress` a reader, if one knows the generation that opens with these events."""
    records = [record for event in opening if (record := _record_of(event))]
    # Claude Code tells a continuation by its file's name, which is the session's own id.
    file_name = session["client_session_id"].partition(":")[2] + ".jsonl"
    for kind in readers():
        if identity := kind.identify(iter(records), file_name):
            progress.reader = kind()
            progress.reader.wants_results = True
            progress.reader.expect(identity)
            is_sub_agent = identity.relation == "sub-agent" and identity.parent
            own = identity.parent if is_sub_agent else identity.session
            progress.family = label(f"{kind.agent}:{own}")
            progress.directory = identity.directory
            return True
    return False


def label(text: str) -> str:
    if not text:
        return ""
    return _storable(" ".join(text[: 4 * _MAX_LABEL_CHARACTERS].split())[:_MAX_LABEL_CHARACTERS])


class Digest:
    """The rows for some events of one generation. Reading them moves `progress` on."""

    def __init__(self, progress: IndexProgress, session: Row) -> None:
        self.turns: list[TurnRow] = []
        self.passages: list[PassageRow] = []
        self.edits: list[EditRow] = []
        self._tokens: dict[tuple[datetime, str], list[int]] = defaultdict(lambda: [0, 0, 0])
        self._progress = progress
        self._session = session
        self._time = _time_at(progress.seconds)

    @property
    def usage(self) -> list[tuple[datetime, str, int, int, int]]:
        return [(*key, read, cached, out) for key, (read, cached, out) in self._tokens.items()]

    def read(self, events: Sequence[Row]) -> None:
        progress = self._progress
        for event in events:
            if progress.reader:
                self._read_known(event, progress.reader.summary)
            else:
                text = "\n".join(_strings(orjson.loads(event["payload"])))
                self._add_turns(event, Reading("unknown"), [_Said("other", text)] if text else [])
                self._count(event, "", (0, 0, 0))
            progress.events += 1
            progress.generation_events += 1
            progress.position = event["generation"], event["byte_offset"], event["id"]

    def _read_known(self, event: Row, summary: Summary) -> None:
        progress, before = self._progress, _tokens_of(summary)
        reading = self._reading_of(event)
        if reading.time and _EARLIEST < reading.time < _LATEST:
            progress.seconds = reading.time.timestamp()
            self._time = _time_at(progress.seconds)
        if (after := _tokens_of(summary)) != before:
            gained = (new - old for new, old in zip(after, before, strict=True))
            self._count(event, reading.model or summary.model, gained)
        elif reading.remarks and not reading.copied:  # A session without tokens counts too.
            self._count(event, reading.model or summary.model, (0, 0, 0))
        if reading.via and len(progress.prompt_turns_by_via) < _MAX_SUB_AGENTS:
            progress.prompt_turns_by_via.setdefault(reading.via, progress.prompt_turn)
        self._add_turns(event, reading, _said_in(reading, progress.directory))
        for number, edit in enumerate(reading.edits):
            self._add_edit(event, reading, number, edit)
        progress.sightings.note(reading)

    def _reading_of(self, event: Row) -> Reading:
        assert self._progress.reader
        try:
            if record := _record_of(event):
                return self._progress.reader.read(record)
        except Exception as error:
            # Only its kind, since its message may quote the transcript.
            where = {"capture_id": self._session["id"], "cause": type(error).__name__}
            log.warning("an event could not be read, and is passed over", extra=where)
        return Reading("unknown")

    def _started_at(self) -> datetime | None:
        started: datetime | None = self._session["started_at"]
        return started if started and _EARLIEST < started.replace(tzinfo=UTC) < _LATEST else None

    def _best_time(self, event: Row) -> datetime:
        time: datetime = self._time or self._started_at() or event["created_at"]
        return time

    def _count(self, event: Row, model: str, gained: Iterable[int]) -> None:
        hour = self._best_time(event).replace(minute=0, second=0, microsecond=0)
        totals = self._tokens[hour, label(model)]
        totals[:] = map(sum, zip(totals, gained, strict=True))

    def _add_turns(self, event: Row, reading: Reading, said: Iterable[_Said]) -> None:
        progress = self._progress
        ids = iter(range(event["id"] * PASSAGES_PER_EVENT, (event["id"] + 1) * PASSAGES_PER_EVENT))
        for role, text, tool, call_id, path, most in said:
            progress.turns += 1
            if role == "prompt" and not reading.via:
                progress.prompt_turn = progress.turns
            content = _storable(text[:most])
            self.turns.append(
                TurnRow(
                    progress.turns,
                    self._time,
                    reading.copied,
                    len(content) < len(text),
                    event["event_uid"],
                    role,
                    tool and label(tool),
                    label(call_id) or None,
                    _storable(path[: places.MAX_PATH_CHARACTERS]) or None,
                    label(reading.model) or None,
                    label(reading.via) or None,
                    content,
                )
            )
            if role in _SEARCHED:
                time = self._best_time(event)
                for (start, length, terms), number in zip(_passages(content), ids, strict=False):
                    row = PassageRow(number, time, progress.turns, start, length, role, terms)
                    self.passages.append(row)

    def _add_edit(self, event: Row, reading: Reading, number: int, edit: Edit) -> None:
        progress = self._progress
        local_path = places.absolute(edit.directory or progress.directory, edit.path)
        if not local_path:
            return
        keyed, stored_at = KeyedEdit.of(edit, reading.diffs), event["created_at"]
        for before in progress.sightings.of(local_path) if edit.is_blind else ():
            keyed = keyed.without(before)
        earliest = self._time or self._started_at() or stored_at - _UNDATED_SPAN
        said = [line_key(line) for run in edit.added for line in run]
        twin = [progress.family, edit.call_id or event["event_uid"], number, said]
        self.edits.append(
            EditRow(
                earliest,
                self._time or max(earliest, stored_at),
                max(progress.turns, 1),
                progress.prompt_turns_by_via.get(reading.via, progress.prompt_turn),
                len(said),
                event["event_uid"],
                label(reading.model),
                label(reading.via),
                hashlib.sha256(orjson.dumps(twin)).digest()[:16],
                local_path,
                " ".join(map(str, triples(keyed.known, keyed.numbers))),
                keyed.dump(),
            )
        )


def _said_in(reading: Reading, directory: str) -> Iterator[_Said]:
    if count := reading.undone_prompts:
        yield _Said("note", f"Took back the last {f'{count} prompts' if count > 1 else 'prompt'}")
    for remark in reading.remarks:
        most = _MAX_OUTPUT_CHARACTERS if remark.role == "failure" else None
        yield _Said(remark.role, remark.text, remark.tool, remark.call_id, most=most)
    for output in reading.outputs:
        yield _Said("output", output.text, None, output.call_id, most=_MAX_OUTPUT_CHARACTERS)
    for diff in reading.diffs:
        start, full = places.absolute(directory, ""), places.absolute(diff.directory, diff.path)
        path = (start and full and places.relative_to(start, full)) or full or diff.path
        yield _Said("diff", diff.patch, None, diff.call_id, path, _MAX_DIFF_CHARACTERS)


def _passages(text: str) -> Iterator[tuple[int, int, str]]:
    """They overlap, so that a word or a phrase at the edge of one is whole in the next."""
    for start in range(0, len(text), _PASSAGE_CHARACTERS):
        piece = text[start : start + _PASSAGE_CHARACTERS + _PASSAGE_OVERLAP]
        if terms := words.terms(piece):
            yield start, len(piece), " ".join(terms)


def _record_of(event: Row) -> Record:
    return as_record(orjson.loads(event["payload"]))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _time_at(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _tokens_of(summary: Summary) -> tuple[int, int, int]:
    return summary.input_tokens, summary.cached_input_tokens, summary.output_tokens


def _storable(text: str) -> str:
    """PostgreSQL's text cannot hold NUL."""
    return text.replace("\0", "\ufffd")
