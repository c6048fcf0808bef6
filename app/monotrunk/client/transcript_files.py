"""Finds transcript files and tells which session each one holds."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from monotrunk.client.formats import detect, readers
from monotrunk.compression import zstd
from monotrunk.transcripts.lines import READ_BYTES, open_transcript
from monotrunk.transcripts.reader import Identity, Reader

SUFFIXES = (".jsonl", ".jsonl.zst")
READ_ERRORS = (OSError, EOFError, zstd.ZstdError)
MAX_NAME_BYTES = 256


class NotATranscript(Exception):
    """The message says what the file is instead."""


class Unusable(NotATranscript):
    """It may well hold a session, so passing over it in silence could lose one."""


@dataclass(frozen=True, slots=True)
class Transcript:
    path: Path
    reader: type[Reader]
    identity: Identity

    @property
    def name(self) -> str:
        """The session's name on the server, which stays the same when the file moves."""
        return f"{self.reader.agent}:{self.identity.session}"

    @property
    def parent_name(self) -> str | None:
        return self.identity.parent and f"{self.reader.agent}:{self.identity.parent}"


def default_folders() -> list[Path]:
    return [folder for reader in readers() for folder in reader.default_folders()]


def files_under(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = path.rglob("*.jsonl*")
            yield from (file for file in found if file.name.endswith(SUFFIXES) and file.is_file())
        elif path.exists():
            yield path


def identify(path: Path) -> Transcript:
    # A transcript is read more than once, and each reader of a pipe would get other bytes.
    if not path.is_file():
        raise Unusable("It is not a regular file; save it as one first.")
    if detected := detect(partial(open_transcript, path), path.name):
        transcript = Transcript(path, *detected)
        if len(transcript.name.encode()) > MAX_NAME_BYTES:
            raise Unusable(f"Its session's name would exceed {MAX_NAME_BYTES} bytes.")
        return transcript
    with open_transcript(path) as stream:
        opening = stream.read(READ_BYTES)
    if opening.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in opening[:4]:
        raise Unusable("It is UTF-16 or binary; save it as UTF-8.")
    if b"\n" not in opening:
        raise NotATranscript("It has no complete line; each record must end in a line feed.")
    agents = " or ".join(reader.agent for reader in readers())
    raise NotATranscript(f"It is not a transcript of {agents}, one JSON object on each line.")
