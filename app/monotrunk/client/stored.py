"""What the server already holds of a session. The client keeps no state of its own."""

from collections import deque
from dataclasses import dataclass

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.reader import as_count, as_record, as_text
from monotrunk_models.capture import Checkpoint, Session, SessionPut


class SessionClosed(Exception):
    """An administrator has tombstoned the session."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A transcript's first `length` bytes, with all their events and file operations."""

    generation: int = 0
    length: int = 0
    sha256: str = ""
    checkpoint_id: str | None = None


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


def stored_by(checkpoint: Checkpoint | None) -> Stored:
    if checkpoint is None:
        return Stored()
    metadata = as_record(checkpoint["metadata"])
    return Stored(
        generation=as_count(metadata.get("generation")),
        length=checkpoint["transcript_bytes"] or 0,
        sha256=as_text(metadata.get("transcript_sha256")),
        checkpoint_id=checkpoint["checkpoint_id"],
    )
