"""Brings one session on the server up to date with one file.

A segment's events and file operations go first and its checkpoint last, so the latest checkpoint
is a safe place to resume from: whatever a killed run sent beyond it is sent again and ignored.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

import orjson

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.checkout import Checkout
from monotrunk.client.checkpoints import Checkpoints
from monotrunk.client.comparison import Match, compare
from monotrunk.client.events import Events, GenerationTaken
from monotrunk.client.file_ops import FileOps
from monotrunk.client.lane import Lane
from monotrunk.client.note import Note
from monotrunk.client.outgoing import OutgoingLines
from monotrunk.client.scanning import Scanner
from monotrunk.client.side_files import blobs_of, unsent_side_files
from monotrunk.client.stored import Stored, open_session, stored_in
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts.lines import Line, Record, parse
from monotrunk.transcripts.reader import Reader, Reading
from monotrunk_models.capture import Session

SEGMENT_BYTES = 8 << 20
LABEL_CHARACTERS = 200
# A checkpoint's whole body holds 64 KiB.
SIDE_FILE_LIST_BYTES = 16 << 10
# Each attempt passes one generation that an interrupted run filled from other content.
MAX_ATTEMPTS = 8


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
    unknown_lines: int = 0
    first_unknown_offset: int = 0
    file_ops: int = 0
    unfinished_line: bool = False
    side_files: int = 0
    unreadable_side_files: list[str] = field(default_factory=list)
    secrets: Counter[str] = field(default_factory=Counter)


class Upload:
    def __init__(
        self,
        api: CaptureApi,
        transcript: Transcript,
        checkout: Checkout,
        may_restart: bool,
        on_progress: Callable[[int], object],
        scanner: Scanner | None = None,
    ) -> None:
        """Without `may_restart`, a file that differs from the stored transcript is left alone."""
        self._api = api
        self._transcript = transcript
        self._checkout = checkout
        self._may_restart = may_restart
        self._on_progress = on_progress
        self._scanner = scanner or Scanner(api, None)
        self._note = Note(str(api.server), checkout.repo, transcript, self._scanner)
        self._blob_bytes = min(SEGMENT_BYTES, api.limits["max_blob_bytes"])

    def run(self) -> Sent:
        capture_id = open_session(self._api, self._checkout.repo, self._transcript)
        stored = stored_in(self._api, capture_id)
        self._checkout.recall(stored.metadata)
        unsent = unsent_side_files(self._transcript, stored, self._scanner)
        for _ in range(MAX_ATTEMPTS):
            checkpoints = Checkpoints(self._api, capture_id, stored)
            try:
                if sent := self._continue(capture_id, checkpoints):
                    self._send_side_files(unsent, checkpoints, sent)
                    return sent
            except GenerationTaken:
                # A session closed meanwhile refuses events alike, and then this raises.
                open_session(self._api, self._checkout.repo, self._transcript)
            if not self._may_restart:
                return Sent(capture_id, stored.generation, superseded=True)
            stored = Stored(stored.generation + 1)
        raise Conflicting("the stored events keep conflicting with this file")

    def preview(self, known: list[Session]) -> Sent:
        """Takes the stored sessions of this name, since only a write would look one up."""
        sent, stored = Sent(known[0]["capture_id"] if known else None), Stored()
        match = Match.EXTENDS
        if sent.capture_id is not None:
            stored = stored_in(self._api, sent.capture_id)
            match, _ = compare(self._api, sent.capture_id, stored, self._transcript, self._scanner)
            if match is Match.DIFFERS and not self._may_restart:
                return Sent(sent.capture_id, superseded=True)
            sent.restarted = match is Match.DIFFERS
            sent.generation = stored.generation + sent.restarted
        if match is not Match.COVERED:
            start = 0 if sent.restarted else stored.length
            with self._transcript.open() as stream:
                lines = OutgoingLines(stream, self._scanner, 0, start)
                for line, _ in lines:
                    if line.end > start:
                        sent.size = line.end - start
                        sent.events += not line.blank
            sent.secrets = lines.secrets
        unsent = unsent_side_files(self._transcript, stored, self._scanner)
        self._send_side_files(unsent, None, sent)
        return sent

    def _continue(self, capture_id: int, checkpoints: Checkpoints) -> Sent | None:
        """None if the file differs from what is stored."""
        stored = checkpoints.stored
        if reader := self._note.reader_after(stored):
            return self._extend(capture_id, checkpoints, reader, stored.length, None)
        match, whole = compare(self._api, capture_id, stored, self._transcript, self._scanner)
        if match is not Match.EXTENDS:
            return Sent(capture_id, stored.generation) if match is Match.COVERED else None
        # Stored lines are read again, so that a tool call meets its answer across runs.
        reader = self._transcript.reader()
        reader.expect(self._transcript.identity)
        return self._extend(capture_id, checkpoints, reader, 0, whole)

    def _extend(
        self,
        capture_id: int,
        checkpoints: Checkpoints,
        reader: Reader,
        offset: int,
        whole: "hashlib._Hash | None",
    ) -> Sent:
        """`reader` has read up to `offset`, and `whole` has hashed all that is stored."""
        stored, stamp = checkpoints.stored, self._transcript.stamp()
        sent = Sent(capture_id, stored.generation, stored.generation > 0 and not stored.length)
        segment: list[bytes] = []
        segment_size = 0

        def new_file_ops() -> FileOps:
            return FileOps(self._api, capture_id, stored.generation, self._checkout)

        file_ops = new_file_ops()

        def take(line: Line) -> None:
            parsed = parse(line)
            reading = reader.read(parsed.record) if parsed.record else Reading("unknown")
            if reading.time:
                reader.summary.active_at = reading.time.isoformat()
            self._checkout.visit([*reading.touches, *reading.edits])
            if line.end > stored.length:
                uid = f"{stored.generation}:{line.offset}"
                if reading.kind == "unknown" and not parsed.fault:
                    if not sent.unknown_lines:
                        sent.first_unknown_offset = line.offset
                    sent.unknown_lines += 1
                events.add(uid, line, parsed, reading)
                file_ops.add(uid, line, reading.touches)

        def hold(piece: bytes) -> None:
            """Only one very long line takes several checkpoints."""
            nonlocal segment_size
            while piece:
                if segment_size == self._blob_bytes:
                    seal()
                room = self._blob_bytes - segment_size
                segment.append(piece[:room])
                segment_size, piece = segment_size + len(segment[-1]), piece[room:]

        def seal() -> None:
            nonlocal file_ops, segment, segment_size
            if not segment:
                return
            last_batch = events.flush()
            sealing.latest.wait()
            ops, content = file_ops, b"".join(segment)
            file_ops, segment, segment_size = new_file_ops(), [], 0
            sent.file_ops += ops.count
            sent.size += len(content)
            if whole:
                whole.update(content)
            sha256 = whole.hexdigest() if whole else None
            metadata = self._metadata(reader, stored.generation, sha256)

            def store() -> None:
                last_batch.wait()
                ops.flush()
                checkpoints.append(content, metadata)
                self._on_progress(checkpoints.stored.length)

            sealing.start(store)

        with _lane() as batches, _lane() as sealing, self._transcript.open() as stream:
            events = Events(self._api, capture_id, batches)
            if offset:
                stream.seek(offset)
            lines = OutgoingLines(stream, self._scanner, offset, stored.length)
            for line, pieces in lines:
                if segment_size + line.end - line.offset > self._blob_bytes:
                    seal()
                if not line.blank:
                    take(line)
                # A killed run may have stored the first part of a long line.
                already_stored = stored.length - line.offset
                for piece in pieces:
                    hold(piece[max(already_stored, 0) :])
                    already_stored -= len(piece)
            seal()
        # A file that shrank meanwhile leaves the reader short of what is stored.
        if sent.size:
            self._note.keep(checkpoints.stored, reader, stamp)
        sent.events, sent.stand_ins = events.count, events.stand_in_count
        sent.unfinished_line, sent.secrets = lines.has_unfinished_line, lines.secrets
        return sent

    def _send_side_files(
        self, files: dict[str, Path], checkpoints: Checkpoints | None, sent: Sent
    ) -> None:
        """Their blobs are listed by checkpoints that append nothing. Without any, only counts."""
        listed: Record = {}

        def list_them() -> None:
            if checkpoints and listed:
                checkpoints.append(b"", {**checkpoints.stored.metadata, "side_files": {**listed}})
            listed.clear()

        for name, file in files.items():
            size, digests = 0, []
            try:
                for blob in blobs_of(file, self._scanner, sent.secrets, self._blob_bytes):
                    size += len(blob)
                    if checkpoints:
                        digests.append(checkpoints.add_blob(blob))
            except OSError as error:
                sent.unreadable_side_files.append(f"{name}: {error.strerror}")
                continue
            sent.side_files += 1
            listed[name] = {"bytes": size, "digests": digests}
            if len(orjson.dumps(listed)) > SIDE_FILE_LIST_BYTES:
                list_them()
        list_them()

    def _metadata(self, reader: Reader, generation: int, sha256: str | None) -> Record:
        summary = {
            key: _label(value) if isinstance(value, str) else value
            for key, value in asdict(reader.summary).items()
        }
        described = {
            "agent": reader.agent,
            **summary,
            "parent": self._transcript.parent_name,
            "relation": self._transcript.identity.relation,
            **self._checkout.metadata(),
        }
        return {
            **self._scanner.value(described),
            "generation": generation,
            "transcript_sha256": sha256,
        }


@contextmanager
def _lane() -> Iterator[Lane]:
    lane = Lane()
    try:
        yield lane
    except Exception:
        # What follows a failure must not race with a request that is still under way.
        lane.latest.settle()
        raise
    lane.latest.wait()


def _label(text: str) -> str | None:
    """One short line, since checkpoint metadata is listed often and its size is limited."""
    label = " ".join(text.lstrip()[: LABEL_CHARACTERS * 4].split())
    return label[: LABEL_CHARACTERS - 1] + "…" if len(label) > LABEL_CHARACTERS else label or None
