"""Finds transcript files and tells which session each one holds."""

import codecs
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from monotrunk.client.formats import detect, readers
from monotrunk.client.sources import codex, cursor, gemini, opencode
from monotrunk.client.sources.source import Derived
from monotrunk.client.sources.source import NotATranscript as NotATranscript
from monotrunk.client.sources.source import Stamp as Stamp
from monotrunk.client.sources.source import Unusable as Unusable
from monotrunk.client.sources.streams import Pieces, content_of, stream_of
from monotrunk.compression import zstd
from monotrunk.transcripts.formats import OPENING_LINES
from monotrunk.transcripts.formats.gemini_cli import GeminiCli
from monotrunk.transcripts.lines import (
    MAX_PARSED_BYTES,
    READ_BYTES,
    Record,
    Stream,
    complete_lines,
    open_transcript,
    parse,
)
from monotrunk.transcripts.reader import Identity, Reader

SUFFIXES = (".jsonl", ".jsonl.zst")
READ_ERRORS = (OSError, EOFError, zstd.ZstdError)
MAX_NAME_BYTES = 256


@dataclass(frozen=True, slots=True)
class Transcript:
    """One session's lines. Read them with `open`: they need not be the bytes of `path`."""

    path: Path
    """The file that changes when the session goes on. It may hold other sessions too."""
    reader: type[Reader]
    identity: Identity
    earlier_files: tuple[Path, ...] = ()
    """Finished files whose lines come first."""
    derive: Callable[[], Pieces] | None = None
    """Gives the lines, where they are made from the source rather than copied from it."""
    own_stamp: Stamp | None = None
    """In a file of many sessions, changes only with this one."""

    @property
    def is_plain(self) -> bool:
        """Whether `open` gives exactly the bytes of `path`, so that seeking is cheap."""
        return not (self.derive or self.earlier_files or self.path.suffix == ".zst")

    def open(self) -> Stream:
        if self.derive:
            return stream_of(self.derive())
        if self.earlier_files:
            return stream_of(content_of([*self.earlier_files, self.path]))
        return open_transcript(self.path)

    def stamp(self) -> Stamp:
        return self.own_stamp or stamp_of(self.path)

    @property
    def name(self) -> str:
        """The session's name on the server, which stays the same when the file moves."""
        return f"{self.reader.agent}:{self.identity.session}"

    @property
    def parent_name(self) -> str | None:
        return self.identity.parent and f"{self.reader.agent}:{self.identity.parent}"


def default_folders() -> list[Path]:
    return [folder for reader in readers() for folder in reader.default_folders()]


def files_under(
    paths: Iterable[Path], on_fault: Callable[[Path, OSError], object] = lambda *_: None
) -> Iterator[Path]:
    """`on_fault` hears of each folder or file that is there and cannot be looked at."""

    def note(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            on_fault(Path(error.filename), error)

    def mode_of(path: Path) -> int:
        try:
            return path.stat().st_mode
        except OSError as error:
            note(error)
            return 0

    for path in paths:
        if S_ISDIR(mode := mode_of(path)):
            for folder, _, names in os.walk(path, onerror=note):
                files = (Path(folder, name) for name in names)
                yield from (file for file in files if _is_named(file) and S_ISREG(mode_of(file)))
        elif mode:
            yield path


def _is_named(file: Path) -> bool:
    """Whether its name is one that an agent gives to a file of sessions."""
    name = file.name
    is_database = name.startswith("opencode") and name.endswith(".db")
    return name.endswith(SUFFIXES) or is_database or gemini.is_document_name(file)


def stamp_of(path: Path) -> Stamp:
    stat = path.stat()
    modified, size = stat.st_mtime_ns, stat.st_size
    if path.suffix == ".db":
        # SQLite appends to its log, and leaves the database itself alone for a long time.
        with suppress(FileNotFoundError):
            log = path.with_name(f"{path.name}-wal").stat()
            modified, size = max(modified, log.st_mtime_ns), size + log.st_size
    return Stamp(modified, size, stat.st_ino)


def transcripts_in(path: Path) -> list[Transcript]:
    """Every session that the file holds, each with the files that came before it."""
    if _is_database(path):
        return [_derived(path, session) for session in opencode.sessions_in(path)]
    try:
        transcript = identify(path)
    except Unusable:
        raise
    except NotATranscript:
        if derived := _derive(path):
            return [_derived(path, derived)]
        raise
    if transcript.reader is GeminiCli and (derived := _derive(path)):
        return [_derived(path, derived)]
    if earlier := codex.earlier_files(path):
        transcript = replace(identify(earlier[0]), path=path, earlier_files=earlier)
    return [transcript]


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(opencode.MAGIC)) == opencode.MAGIC


def _derive(path: Path) -> Derived | None:
    """For a file whose own lines do not say which session they are, or that is not lines at all."""
    with open_transcript(path) as stream:
        lines = islice(complete_lines(stream), OPENING_LINES)
        early = takewhile(lambda line: line.offset < MAX_PARSED_BYTES, lines)
        opening: list[Record] = [record for line in early if (record := parse(line).record)]
    if path.suffix.lower() == ".json" and len(opening) <= 1:
        return gemini.session_in_document(path)
    return gemini.session_in(path, opening) or cursor.session_in(path, opening)


def _derived(path: Path, source: Derived) -> Transcript:
    reader, identity, lines, own_stamp = source
    return _checked(Transcript(path, reader, identity, derive=lines, own_stamp=own_stamp))


def _checked(transcript: Transcript) -> Transcript:
    if len(transcript.name.encode()) > MAX_NAME_BYTES:
        raise Unusable(f"Its session's name would exceed {MAX_NAME_BYTES} bytes.")
    return transcript


def without_continued(transcripts: list[Transcript]) -> list[Transcript]:
    """Leaves out those whose lines another one begins with."""
    continued = {file.absolute() for each in transcripts for file in each.earlier_files}
    return [each for each in transcripts if each.path.absolute() not in continued]


def identify(path: Path) -> Transcript:
    """The session of one JSON Lines file, taken by itself."""
    # A transcript is read more than once, and each reader of a pipe would get other bytes.
    if not path.is_file():
        raise Unusable("It is not a regular file; save it as one first.")
    if detected := detect(partial(open_transcript, path), path.name):
        return _checked(Transcript(path, *detected))
    with open_transcript(path) as stream:
        opening = stream.read(READ_BYTES)
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in opening[:4]:
        raise Unusable("It is UTF-16 or binary; save it as UTF-8.")
    if b"\n" not in opening:
        raise NotATranscript("It has no complete line; each record must end in a line feed.")
    *others, last = (reader.agent for reader in readers())
    agents = f"{', '.join(others)} or {last}"
    raise NotATranscript(f"It is not a transcript of {agents}, one JSON object on each line.")
