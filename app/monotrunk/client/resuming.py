"""`capture resume`: puts a stored transcript where its agent looks for it."""

import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from monotrunk.client.api import CaptureApi
from monotrunk.client.formats import detect
from monotrunk.client.sources import codex
from monotrunk.client.terminal import one_line
from monotrunk.client.transcript_files import READ_ERRORS, Transcript
from monotrunk.errors import UserError
from monotrunk.transcripts.formats.claude_code import READER as CLAUDE_CODE
from monotrunk.transcripts.formats.codex import READER as CODEX
from monotrunk.transcripts.lines import READ_BYTES, Stream, open_transcript, records
from monotrunk.transcripts.reader import Identity, Reader, as_record, as_text
from monotrunk.transcripts.redaction.masks import agree

COMMANDS = {"claude-code": "claude --resume", "codex": "codex resume"}
READERS: dict[str, type[Reader]] = {"claude-code": CLAUDE_CODE, "codex": CODEX}
# Claude Code ends a longer folder name with a hash that depends on how it was installed.
MAX_PROJECT_NAME = 200


@dataclass(frozen=True, slots=True)
class Resumable:
    path: Path
    was_there: bool
    command: str


def resume(api: CaptureApi, capture_id: int, directory: Path) -> Resumable:
    agent, _, own_id = api.session(capture_id)["client_session_id"].partition(":")
    if agent not in COMMANDS:
        raise UserError("Only sessions of Claude Code and Codex can be resumed.")
    # The id is anyone's text, and goes into a file's name and a command.
    if not re.fullmatch(codex.ID, own_id):
        parent = re.match(f"({codex.ID}):", own_id)
        raise UserError(
            f"Session {capture_id} is a sub-agent; resume its parent, {parent[1]}."
            if parent
            else f"Session {capture_id} cannot be resumed: its agent's id is not a UUID."
        )
    folder = READERS[agent].default_folders()[0]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Beside its destination so that it can be linked there, under a name that no agent reads.
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".monotrunk-", suffix=".part") as file:
        api.read_transcript(capture_id, None, file.write)
        file.flush()
        os.fsync(file.fileno())
        stored = Path(file.name)
        identity = _identity(stored, agent, own_id)
        if agent == "codex":
            local = _codex_file(own_id)
            path = local or _new_codex_file(stored, folder, identity)
        else:
            path = folder / _project_name(directory) / f"{own_id}.jsonl"
        resumable = partial(Resumable, path, command=f"{COMMANDS[agent]} {own_id}")
        if _create(stored, path, folder):
            return resumable(was_there=False)
        present = Transcript(path, READERS[agent], identity, codex.earlier_files(path))
        if not _begins_with(present.open, stored):
            raise UserError(
                f"{one_line(str(path))} differs from the stored transcript, and is left as it is. "
                f"Continue it with `{COMMANDS[agent]} {own_id}`, or move it away and try again."
            )
        return resumable(was_there=True)


def _identity(stored: Path, agent: str, own_id: str) -> Identity:
    detected = detect(partial(open_transcript, stored), f"{own_id}.jsonl")
    if not detected or (detected[0].agent, detected[1].session) != (agent, own_id):
        raise UserError(f"The stored transcript is not that of the {agent} session {own_id}.")
    return detected[1]


def _project_name(directory: Path) -> str:
    """Claude Code puts a dash for each UTF-16 unit that is no ASCII letter or digit."""
    name = re.sub(r"[^A-Za-z0-9]", lambda c: "--" if c[0] > "\uffff" else "-", str(directory))
    if len(name) > MAX_PROJECT_NAME:
        raise UserError(
            f"This directory's path is longer than {MAX_PROJECT_NAME} characters; "
            "resume in a clone with a shorter one."
        )
    return name


def _codex_file(thread: str) -> Path | None:
    """The thread's latest file on this machine. Codex finds a thread by id, under any date."""
    found = [
        (named["part"] or "", file.suffix != ".zst", file)
        for folder in CODEX.default_folders()
        for file in folder.rglob(f"rollout-*{thread}*")
        if (named := codex.ROLLOUT.fullmatch(file.name)) and named["thread"] == thread
    ]
    return max(found)[2] if found else None


def _new_codex_file(stored: Path, folder: Path, identity: Identity) -> Path:
    with open_transcript(stored) as stream:
        for record in records(stream):
            header = (
                as_record(record.get("payload")) if record.get("type") == "session_meta" else {}
            )
            base = as_text(as_record(header.get("history_base")).get("thread_id"))
            if base and base != identity.parent:
                raise UserError(
                    "This thread was reverted, and Codex needs it as several files whose names "
                    "are not stored. Copy them from the machine where it ran."
                )
            if base and not (re.fullmatch(codex.ID, base) and _codex_file(base)):
                raise UserError(
                    f"This fork leaves its past in the thread {one_line(base, 40)}; "
                    "run `monotrunk capture resume` for that one first."
                )
    started = identity.started_at or datetime.now().astimezone()
    name = f"rollout-{started:%Y-%m-%dT%H-%M-%S}-{identity.session}.jsonl"
    return folder / f"{started:%Y/%m/%d}" / name


def _create(stored: Path, path: Path, folder: Path) -> bool:
    """The file appears whole or not at all, and never in place of another."""
    if os.path.lexists(path):
        return False
    if not path.parent.resolve().is_relative_to(folder.resolve()):
        raise UserError(f"{one_line(str(path.parent))} leads out of the agent's folder by a link.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        os.link(stored, path)
    except FileExistsError:
        return False
    return True


def _begins_with(open_local: Callable[[], Stream], stored: Path) -> bool:
    with suppress(*READ_ERRORS), open_local() as local, stored.open("rb") as expected:
        while piece := expected.read(READ_BYTES):
            if not agree(local.read(len(piece)), piece):
                return False
        return True
    return False
