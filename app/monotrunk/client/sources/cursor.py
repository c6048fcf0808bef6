"""Cursor tells which session a file holds only by where it puts it:

projects/<directory, flattened>/agent-transcripts/[<id>/]<id>.jsonl, and <id>/subagents/<id>.jsonl
"""

import os
import re
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import orjson

from monotrunk.client.sources.directories import clone_holding, first_above, touched_paths
from monotrunk.client.sources.source import Derived, bare_name
from monotrunk.client.sources.streams import Pieces, after_line, content_of
from monotrunk.transcripts.formats.cursor import Cursor, is_message
from monotrunk.transcripts.lines import MAX_PARSED_BYTES, Line, Record, parse
from monotrunk.transcripts.preface import preface_line, prefaced
from monotrunk.transcripts.reader import Identity, as_record, as_text

FOLDER = "agent-transcripts"
OWN_FILE = re.compile(r"[\\/]\.cursor[\\/]projects[\\/]([^\\/]+)")


def session_in(path: Path, opening: list[Record]) -> Derived | None:
    if not opening or not is_message(opening[0]):
        return None
    path = path.absolute()
    parent = path.parents[1].name if path.parent.name == "subagents" else None
    found = Identity(bare_name(path), parent, _directory(path, opening), None)
    line = preface_line(Cursor.agent, found)
    if not (identity := prefaced(orjson.loads(line), Cursor.agent)):
        return None
    lines = partial(after_line, line, partial(_content, path))
    return Derived(Cursor, replace(identity, started_at=_created(path)), lines)


def _content(path: Path) -> Pieces:
    """Ends a whole last record, which would otherwise wait for a next one that may never come."""
    last = b""
    for piece in content_of([path]):
        yield piece
        _, ended, rest = piece.rpartition(b"\n")
        last = rest if ended else (last + rest)[: MAX_PARSED_BYTES + 1]
    if parse(Line(0, len(last), last)).record:
        yield b"\n"


def _created(path: Path) -> datetime:
    """Where files have no time of birth, a session's own folder is the nearest thing."""
    own = [path, path.parent] if path.parent.name == path.stem else [path]
    stats = [each.stat() for each in own]
    seconds = min(getattr(stat, "st_birthtime", stat.st_mtime) for stat in stats)
    return datetime.fromtimestamp(int(seconds), UTC)


def _directory(path: Path, opening: list[Record]) -> str:
    project = next((each.parent for each in path.parents[:3] if each.name == FOLDER), None)
    if project:
        with suppress(OSError, orjson.JSONDecodeError):
            trust = as_record(orjson.loads((project / ".workspace-trusted").read_bytes()))
            if directory := as_text(trust.get("workspacePath")):
                return directory
    paths = touched_paths(Cursor(), opening)
    # Cursor keeps long tool output in the project's folder, and then reads it from there.
    mentioned = (found[1] for each in paths if (found := OWN_FILE.search(each)))
    if not (name := _flattened(project.name if project else next(mentioned, ""))):
        return "" if project else clone_holding(paths)
    if directory := first_above(paths, lambda place: _flattened(place) == name):
        return directory
    drive, _, rest = name.partition("-")
    root, name = (f"{drive.upper()}:\\", rest) if os.name == "nt" else ("/", name)
    # Of a-b and a/b, a guess could send one clone's session to the other's repo.
    candidates = _unflattened(root, name)
    return candidates[0] if len(candidates) == 1 else ""


def _flattened(path: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", path.lower()))


def _unflattened(folder: str, name: str) -> list[str]:
    """The directories below `folder` whose path from there flattens to `name`."""
    found = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            step = _flattened(entry.name)
            if step and f"{name}-".startswith(f"{step}-") and entry.is_dir():
                rest = name[len(step) + 1 :]
                found += _unflattened(entry.path, rest) if rest else [entry.path]
    return found
