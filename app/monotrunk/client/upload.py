"""Brings one session on the server up to date with one file.

A segment's events and file operations go first and its checkpoint last, so the latest checkpoint
is a safe place to resume from: whatever a killed run sent beyond it is sent again and ignored.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from enum import Enum, auto

import orjson

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.checkout import Checkout
from monotrunk.client.events import Events, GenerationTaken
from monotrunk.client.file_ops import FileOps
from monotrunk.client.stored import (
    SessionClosed,
    Stored,
    latest_checkpoint,
    open_session,
    stored_by,
)
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.lines import (
    READ_BYTES,
    Line,
    Record,
    Stream,
    complete_lines,
    parse,
)
from monotrunk.transcripts.reader import Reader, Reading
from monotrunk_models.capture import CheckpointInput, Session

SEGMENT_BYTES = 8 << 20
LABEL_CHARACTERS = 200
# Each attempt passes one generation that an interrupted run filled from other content.
MAX_ATTEMPTS = 8


class Match(Enum):
    """How a file compares with the stored transcript."""

    COVERED = auto()
    EXTENDS = auto()
    DIFFERS = auto()


@dataclass(slots=True)
class Sent:
    """What a run sent or, if it was a dry one, would have sent."""

    capture_id: int | None
    generation: int = 0
    restarted: bool = False
    superseded: bool = False
    size: int = 0
    events: int = 0
    stand_ins: int = 0
    file_ops: int = 0
    unfinished_line: bool = False


class RawCursor:
    """Reads the file's bytes once, in order, keeping the hash of all that it has read."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._hash = hashlib.sha256()
        self.position = 0

    @property
    def sha256(self) -> str:
        return self._hash.hexdigest()

    @property
    def at_end(self) -> bool:
        return not self._stream.peek(1)

    def read(self, size: int) -> bytes:
        content = self._stream.read(size)
        self._hash.update(content)
        self.position += len(content)
        return content

    def skip_to(self, position: int) -> None:
        while self.read(min(READ_BYTES, position - self.position)):
            pass


class Upload:
    def __init__(
        self,
        api: CaptureApi,
        transcript: Transcript,
        checkout: Checkout,
        may_restart: bool,
        on_progress: Callable[[int], object],
    ) -> None:
        """Without `may_restart`, a file that differs from the stored transcript is left alone."""
        self._api = api
        self._transcript = transcript
        self._checkout = checkout
        self._may_restart = may_restart
        self._on_progress = on_progress

    def run(self) -> Sent:
        capture_id = open_session(self._api, self._checkout.repo, self._transcript)
        checkpoint = latest_checkpoint(self._api, capture_id)
        stored = stored_by(checkpoint)
        self._checkout.recall(checkpoint and checkpoint["metadata"])
        for _ in range(MAX_ATTEMPTS):
            with self._raw_cursor() as raw:
                match = self._compare(capture_id, stored, raw)
                if match is Match.COVERED:
                    return Sent(capture_id, stored.generation)
                if match is Match.EXTENDS:
                    try:
                        return self._extend(capture_id, stored, raw)
                    except GenerationTaken:
                        # A session closed meanwhile refuses events alike, and then this raises.
                        open_session(self._api, self._checkout.repo, self._transcript)
            if not self._may_restart:
                return Sent(capture_id, stored.generation, superseded=True)
            stored = Stored(stored.generation + 1)
        raise Conflicting("the stored events keep conflicting with this file")

    def preview(self, known: list[Session]) -> Sent:
        """Takes the stored sessions of this name, since only a write would look one up."""
        sent, start = Sent(known[0]["capture_id"] if known else None), 0
        if sent.capture_id is not None:
            stored = stored_by(latest_checkpoint(self._api, sent.capture_id))
            with self._raw_cursor() as raw:
                match = self._compare(sent.capture_id, stored, raw)
            sent.superseded = match is Match.DIFFERS and not self._may_restart
            if match is Match.COVERED or sent.superseded:
                return sent
            sent.restarted = match is Match.DIFFERS
            sent.generation = stored.generation + sent.restarted
            start = 0 if sent.restarted else stored.length
        with self._transcript.open() as stream:
            for line in complete_lines(stream):
                if line.end > start:
                    sent.size = line.end - start
                    sent.events += not line.blank
        return sent

    @contextmanager
    def _raw_cursor(self) -> Iterator[RawCursor]:
        with self._transcript.open() as stream:
            yield RawCursor(stream)

    def _compare(self, capture_id: int, stored: Stored, raw: RawCursor) -> Match:
        """Leaves `raw` at the first new byte when the file extends what is stored."""
        if not stored.length:
            return Match.EXTENDS
        raw.skip_to(stored.length)
        if raw.position < stored.length:
            is_prefix = self._stored_sha256(capture_id, stored, raw.position) == raw.sha256
            return Match.COVERED if is_prefix else Match.DIFFERS
        if raw.sha256 != stored.sha256:
            return Match.DIFFERS
        return Match.COVERED if raw.at_end else Match.EXTENDS

    def _stored_sha256(self, capture_id: int, stored: Stored, length: int) -> str:
        prefix_hash, remaining = hashlib.sha256(), length

        def consume(piece: bytes) -> bool:
            nonlocal remaining
            prefix_hash.update(piece[:remaining])
            remaining -= len(piece)
            return remaining > 0

        self._api.read_transcript(capture_id, stored.checkpoint_id, consume)
        return prefix_hash.hexdigest()

    def _extend(self, capture_id: int, stored: Stored, raw: RawCursor) -> Sent:
        segment_bytes = min(SEGMENT_BYTES, self._api.limits["max_blob_bytes"])
        events = Events(self._api, capture_id)
        file_ops = FileOps(self._api, capture_id, stored.generation, self._checkout)
        reader = self._transcript.reader()
        reader.expect(self._transcript.identity)
        previous, end = stored.checkpoint_id, 0

        def take(line: Line) -> None:
            parsed = parse(line)
            reading = reader.read(parsed.record) if parsed.record else Reading("unknown")
            if reading.time:
                reader.summary.active_at = reading.time.isoformat()
            self._checkout.visit([*reading.touches, *reading.edits])
            if line.end > stored.length:
                uid = f"{stored.generation}:{line.offset}"
                events.add(uid, line, parsed, reading)
                file_ops.add(uid, line, reading.touches)

        def seal() -> None:
            """Stores everything up to `end`. Only one very long line takes several checkpoints."""
            nonlocal previous
            events.flush()
            file_ops.flush()
            while raw.position < end:
                if not (content := raw.read(min(segment_bytes, end - raw.position))):
                    raise OSError("The file shrank while it was being read")
                metadata = self._metadata(reader, stored.generation, raw.sha256)
                previous = self._checkpoint(capture_id, previous, content, metadata)
                self._on_progress(raw.position)

        # Stored lines are read again rather than the reader's state being kept: it costs little,
        # and a tool call still meets its answer when the two fall into different runs.
        with self._transcript.open() as stream:
            for line in complete_lines(stream):
                if line.end - raw.position > segment_bytes:
                    seal()
                end = line.end
                if not line.blank:
                    take(line)
        seal()
        return Sent(
            capture_id,
            stored.generation,
            restarted=stored.generation > 0 and not stored.length,
            size=raw.position - stored.length,
            events=events.count,
            stand_ins=events.stand_in_count,
            file_ops=file_ops.count,
            unfinished_line=not raw.at_end,
        )

    def _metadata(self, reader: Reader, generation: int, sha256: str) -> Record:
        summary = {
            key: _label(value) if isinstance(value, str) else value
            for key, value in asdict(reader.summary).items()
        }
        return {
            "agent": reader.agent,
            **summary,
            "parent": self._transcript.parent_name,
            "relation": self._transcript.identity.relation,
            **self._checkout.metadata(),
            "generation": generation,
            "transcript_sha256": sha256,
        }

    def _checkpoint(
        self, capture_id: int, previous: str | None, content: bytes, metadata: Record
    ) -> str:
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        checkpoint_id = hashlib.sha256(orjson.dumps([previous, digest, metadata])).hexdigest()
        checkpoint: CheckpointInput = {
            "checkpoint_id": checkpoint_id,
            "transcript_digest": digest,
            "appends_to": previous,
            "metadata": metadata,
        }
        self._api.add_blob(capture_id, content, digest)
        try:
            self._api.add_checkpoint(capture_id, checkpoint)
        except Conflicting:
            # The id is a hash of the content, so the session is closed, or its parent erased.
            raise SessionClosed from None
        return checkpoint_id


def _label(text: str) -> str | None:
    """One short line, since checkpoint metadata is listed often and its size is limited."""
    label = " ".join(text.lstrip()[: LABEL_CHARACTERS * 4].split())
    return label[: LABEL_CHARACTERS - 1] + "…" if len(label) > LABEL_CHARACTERS else label or None
