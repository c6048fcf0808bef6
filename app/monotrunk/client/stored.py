"""What the server already holds of a session."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_count, as_record
from monotrunk_models.capture import Checkpoint, Session, SessionPut


class SessionClosed(Exception):
    """An administrator has tombstoned the session."""


class Part(NamedTuple):
    """The bytes that one checkpoint appended."""

    start: int
    end: int
    digest: str
    checkpoint_id: str


@dataclass(frozen=True, slots=True)
class Stored:
    """A transcript's first `length` bytes, with all their events and file operations."""

    generation: int = 0
    length: int = 0
    checkpoint_id: str | None = None
    parts: tuple[Part, ...] = ()
    metadata: Record = field(default_factory=dict)
    side_file_sizes: dict[str, int] = field(default_factory=dict)


def open_session(api: CaptureApi, repo: str, transcript: Transcript) -> int:
    def put(started_at: str | None) -> int | None:
        session: SessionPut = {"session_kind": "external_capture", "started_at": started_at}
        try:
            return api.put_session(repo, transcript.name, session)
        except Conflicting:
            return None

    started_at = transcript.identity.started_at
    if capture_id := put(started_at.isoformat() if started_at else None):
        return capture_id
    # A replaced file may start at another time, and the server insists on the first one.
    for known in sessions_by_name(api, repo).get(transcript.name, []):
        if capture_id := put(known["started_at"]):
            return capture_id
    raise SessionClosed


def sessions_by_name(api: CaptureApi, repo: str) -> dict[str, list[Session]]:
    """A name can have several: a token that may read everything also sees other producers'."""
    sessions: dict[str, list[Session]] = {}
    for session in api.repo_sessions(repo):
        if session["session_kind"] == "external_capture":
            sessions.setdefault(session["client_session_id"], []).append(session)
    return sessions


def latest_checkpoint(api: CaptureApi, capture_id: int) -> Checkpoint | None:
    with_transcript = (item for item in api.checkpoints(capture_id) if item["transcript_digest"])
    return next(iter(deque(with_transcript, maxlen=1)), None)


def stored_in(api: CaptureApi, capture_id: int) -> Stored:
    appended: dict[str | None, tuple[str | None, int, str]] = {}
    side_file_sizes, latest = {}, None
    for item in api.checkpoints(capture_id):
        if digest := item["transcript_digest"]:
            latest, length = item, item["transcript_bytes"] or 0
            appended[item["checkpoint_id"]] = item["appends_to"], length, digest
            for name, file in as_record(as_record(item["metadata"]).get("side_files")).items():
                side_file_sizes[name] = as_count(as_record(file).get("bytes"))
    if latest is None:
        return Stored()

    parts: deque[Part] = deque()
    link: str | None = latest["checkpoint_id"]
    while link in appended:
        earlier, end, digest = appended.pop(link)
        start = appended[earlier][1] if earlier in appended else 0
        if start < end:
            parts.appendleft(Part(start, end, digest, link or ""))
        link = earlier
    metadata = as_record(latest["metadata"])
    return Stored(
        generation=as_count(metadata.get("generation")),
        length=latest["transcript_bytes"] or 0,
        checkpoint_id=latest["checkpoint_id"],
        parts=tuple(parts),
        metadata=metadata,
        side_file_sizes=side_file_sizes,
    )
