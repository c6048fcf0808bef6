"""Gemini CLI's files, in tmp/<project>/chats/ and for sub-agents in chats/<parent id>/.

Older versions rewrite one JSON document, and name their directory only by its SHA-256.
"""

import hashlib
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import orjson

from monotrunk.client.sources.directories import clone_holding, first_above, touched_paths
from monotrunk.client.sources.source import Derived, Unusable, bare_name
from monotrunk.client.sources.streams import (
    Pieces,
    after_line,
    content_of,
    line_of,
    pinned,
    stream_of,
)
from monotrunk.transcripts.formats import OPENING_LINES
from monotrunk.transcripts.formats.gemini_cli import UNFINISHED, GeminiCli, is_header, is_message
from monotrunk.transcripts.lines import Record, records
from monotrunk.transcripts.preface import preface_line
from monotrunk.transcripts.reader import Identity, as_list, as_record, as_text

FOLDER = "chats"
MAX_DOCUMENT_BYTES = 128 << 20
FIXED_KEYS = ("sessionId", "projectHash", "startTime", "kind")


def is_document_name(path: Path) -> bool:
    """On resuming one, a newer version copies it into JSON Lines and goes on there."""
    is_placed = path.name.startswith("session-") or path.absolute().parent.parent.name == FOLDER
    return path.suffix == ".json" and is_placed and not os.path.lexists(path.with_suffix(".jsonl"))


def session_in_document(path: Path) -> Derived | None:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise Unusable(f"A session in one JSON document may have {MAX_DOCUMENT_BYTES >> 20} MiB.")
    lines = partial(_document_lines, path)
    with stream_of(lines()) as stream:
        opening = list(islice(records(stream), OPENING_LINES))
    return _prefaced(path, opening, pinned(lines)) if opening else None


def session_in(path: Path, opening: list[Record]) -> Derived | None:
    """None also where the lines say all that is needed."""
    first = opening[0] if opening else {}
    if not is_header(first) and not is_message(first):
        return None
    own = GeminiCli.identify(opening, path.name)
    if own and own.directory and not _parent(path):
        return None
    return _prefaced(path, opening, partial(content_of, [path]))


def _prefaced(path: Path, opening: list[Record], lines: Callable[[], Pieces]) -> Derived | None:
    own = GeminiCli.identify(opening, path.name)
    session = own.session if own else bare_name(path)
    directory = (own and own.directory) or _directory(path, opening)
    line = preface_line(GeminiCli.agent, Identity(session, _parent(path), directory, None))
    identity = GeminiCli.identify([orjson.loads(line), *opening], path.name)
    return Derived(GeminiCli, identity, partial(after_line, line, lines)) if identity else None


def _parent(path: Path) -> str | None:
    folder = path.absolute().parent
    return folder.name if folder.parent.name == FOLDER else None


def _directory(path: Path, opening: list[Record]) -> str:
    project = next((up.parent for up in path.absolute().parents[:2] if up.name == FOLDER), None)
    known: list[str] = []
    if project:
        with suppress(OSError, UnicodeDecodeError):
            return (project / ".project_root").read_text("utf-8-sig").strip()
        with suppress(OSError, ValueError):
            registry = json.loads((project.parent.parent / "projects.json").read_bytes())
            known += as_record(as_record(registry).get("projects"))
    paths = touched_paths(GeminiCli(), opening)
    if not (digest := as_text(opening[0].get("projectHash"))):
        return clone_holding(paths)
    with suppress(OSError):
        known.append(str(Path.cwd()))
    return first_above([*paths, *known], lambda place: _sha256(place) == digest)


def _sha256(place: str) -> str:
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()


def _document_lines(path: Path) -> Pieces:
    """The last message still gains its usage and its tool calls, so each has a line to itself."""
    try:
        document = as_record(json.loads(path.read_bytes()))
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        raise OSError(f"It is not one whole JSON document in UTF-8{where}") from None
    if not is_header(document):
        return
    yield line_of({key: document[key] for key in FIXED_KEYS if key in document})
    messages = list(map(as_record, as_list(document.get("messages"))))
    for message in messages:
        tokens, calls = message.pop("tokens", None), as_list(message.pop("toolCalls", None))
        yield line_of(message)
        same = {key: message.get(key) for key in ("id", "timestamp", "type")}
        if tokens:
            yield line_of(same | {"tokens": tokens})
        for call in calls:
            if message is messages[-1] and as_record(call).get("status") in UNFINISHED:
                return
            yield line_of(same | {"toolCalls": [call]})
