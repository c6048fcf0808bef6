"""What the hooks keep between runs: requests for uploads, and the last outcomes.

Every hook imports this, so it uses only the standard library. No token is ever written here.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

Kind = Literal["upload", "error"]
NEW, FAILED = ".new", ".failed"


class Request(NamedTuple):
    agent: str
    transcript: str | None
    directory: str
    sync_options: tuple[str, ...]


class Outcome(NamedTuple):
    time: float
    agent: str
    text: str


class Queue:
    """Each request is a file, so hooks need no lock, and a killed uploader loses none."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, request: Request) -> None:
        write_note(self.folder / f"{time.time_ns()}-{os.getpid()}{NEW}", request)

    def requests(self, suffix: str) -> Iterator[tuple[Path, Request]]:
        for file in sorted(self.folder.glob(f"*{suffix}")):
            match read_note(file):
                case [str(agent), str() | None as transcript, str(directory), list(options)]:
                    yield file, Request(agent, transcript, directory, tuple(map(str, options)))
                case _:
                    file.unlink(missing_ok=True)


class State:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def queue(self, server_variable: str) -> Queue:
        """An uploader has one agent's environment, which must not redirect another's session."""
        name = hashlib.sha256(os.fsencode(server_variable)).hexdigest()[:16]
        return Queue(self.folder / f"queue-{name}")

    def waiting(self, *suffixes: str) -> Iterator[tuple[Path, Request]]:
        for folder in self.folder.glob("queue-*"):
            for suffix in suffixes:
                yield from Queue(folder).requests(suffix)

    def record(self, kind: Kind, agent: str, text: str) -> None:
        write_note(self.folder / f"last-{kind}.json", Outcome(time.time(), agent, text))

    def last(self, kind: Kind) -> Outcome | None:
        match read_note(self.folder / f"last-{kind}.json"):
            case [float(when), str(agent), str(text)]:
                return Outcome(when, agent, text)
        return None


def write_note(file: Path, value: object) -> None:
    if not file.parent.is_dir():
        file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.parent.mkdir(mode=0o700, exist_ok=True)
    draft = file.with_name(f"{os.getpid()}.draft")
    draft.write_text(json.dumps(value), encoding="ascii")
    draft.replace(file)


def read_note(file: Path) -> Any:
    """None if it is absent or damaged."""
    with suppress(FileNotFoundError, ValueError):
        return json.loads(file.read_bytes())
    return None
