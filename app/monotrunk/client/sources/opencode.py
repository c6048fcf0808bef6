"""Makes lines of OpenCode's SQLite database, which holds all its sessions.

Rows change while the model writes. Only what has settled becomes a line, without the fields that
OpenCode revises later, so a session's lines only grow.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from monotrunk.client.sources.source import Derived, NotATranscript, Stamp
from monotrunk.client.sources.streams import Pieces, line_of, pinned
from monotrunk.transcripts.formats.opencode import END, MESSAGE, PART, SESSION, OpenCode
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_record

MAGIC = b"SQLite format 3\0"
BUSY_SECONDS = 5
END_KEYS = ("tokens", "cost", "finish", "error", "structured")


def _query(name: str) -> str:
    return (Path(__file__).with_name("opencode_queries") / f"{name}.sql").read_text()


TABLES = _query("table_list")
SESSIONS = _query("session_list")
CHANGES = _query("session_list_changes")
MESSAGES = _query("message_list")
PARTS = _query("part_list")
MESSAGE_DATA = _query("message_get")
PART_DATA = _query("part_get")


def sessions_in(path: Path) -> list[Derived]:
    with _reading(path) as database:
        if not {"session", "message", "part"} <= {name for (name,) in database.execute(TABLES)}:
            raise NotATranscript("It is an SQLite database, but not OpenCode's.")
        stamps = {
            session: Stamp(latest * 1_000_000, rows, int(total))
            for session, latest, rows, total in database.execute(CHANGES)
        }
        headers = [{"type": SESSION, **row} for row in database.execute(SESSIONS)]
    return [
        Derived(OpenCode, identity, pinned(partial(_lines, path, header)), stamps[header["id"]])
        for header in headers
        if header["id"] in stamps and (identity := OpenCode.identify([header], path.name))
    ]


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One state of the database. A plain read-only connection would still create the log and its
    index beside it, and write to the index."""
    path = path.resolve()
    log, index, journal = (Path(f"{path}-{suffix}") for suffix in ("wal", "shm", "journal"))
    with ExitStack() as stack:
        if journal.exists() or (log.exists() and index.exists()):
            options = "mode=ro&readonly_shm=1"
        elif log.exists():
            # A log cannot be read without an index, so that is built beside a copy.
            folder = stack.enter_context(TemporaryDirectory())
            shutil.copy(log, folder)
            path, options = Path(shutil.copy(path, folder)), "mode=ro"
        else:
            options = "immutable=1"
        try:
            uri = f"{path.as_uri()}?{options}"
            with closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)) as database:
                database.row_factory = sqlite3.Row
                database.text_factory = lambda text: text.decode(errors="replace")
                database.execute("BEGIN")
                yield database
        except sqlite3.Error as error:
            raise OSError(f"SQLite cannot read it: {error}") from None


def _lines(path: Path, header: Record) -> Pieces:
    yield line_of(header)
    with _reading(path) as database:

        def data(query: str, row_id: str) -> Record:
            (text,) = database.execute(query, [row_id]).fetchone()
            try:
                return as_record(json.loads(text or "{}"))
            except (ValueError, RecursionError):
                return {"unparsed": text}

        messages = database.execute(MESSAGES, [header["id"]]).fetchall()
        parts: dict[str, list[sqlite3.Row]] = {}
        for part_row in database.execute(PARTS, [header["id"]]):
            parts.setdefault(part_row["message_id"], []).append(part_row)
        newest_first = ((row["id"], data(MESSAGE_DATA, row["id"])) for row in reversed(messages))
        last_reply = next((id_ for id_, m in newest_first if m.get("role") == "assistant"), None)

        for row in messages:
            message = data(MESSAGE_DATA, row["id"])
            is_reply = message.get("role") == "assistant"
            # An earlier reply that never completed was cut off by a crash, and stays as it is.
            completed = as_record(message.get("time")).pop("completed", None)
            is_running = row["id"] == last_reply and not completed
            end = {key: message.pop(key) for key in END_KEYS if key in message}
            if not is_reply:
                message.pop("summary", None)
            yield _line(MESSAGE, row, message)
            for part_row in parts.get(row["id"], []):
                part = data(PART_DATA, part_row["id"])
                if is_running and not _has_settled(part):
                    return
                as_record(as_record(part.get("state")).get("time")).pop("compacted", None)
                yield _line(PART, part_row, part)
            if is_running:
                return
            if is_reply:
                yield _line(END, row, end)


def _has_settled(part: Record) -> bool:
    if part.get("type") == "tool":
        return as_record(part.get("state")).get("status") in ("completed", "error")
    if part.get("type") in ("text", "reasoning"):
        return "end" in as_record(part.get("time"))
    return True


def _line(line_type: str, row: sqlite3.Row, data: Record) -> bytes:
    stamp = {"id": row["id"], "time_created": row["time_created"]}
    return line_of({"type": line_type, **stamp, "data": data})
