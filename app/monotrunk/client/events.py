"""Turns lines into events, and sends them in batches that fit the server's limits."""

import hashlib
from functools import partial

import orjson

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.lane import Job, Lane
from monotrunk.json_depth import nests_deeper
from monotrunk.transcripts.lines import Line, Parsed
from monotrunk.transcripts.reader import Reading
from monotrunk_models.capture import EventInput

BATCH_BYTES = 4 << 20
BATCH_ENVELOPE_BYTES = 128
PREVIEW_BYTES = 1024
MAX_ID_BYTES = 256
# The API allows 128 levels, and a payload starts three levels into its batch.
MAX_PAYLOAD_DEPTH = 125


class GenerationTaken(Exception):
    """An interrupted run stored other lines at these offsets before the file was replaced."""


class Events:
    """The server skips events that it has."""

    def __init__(self, api: CaptureApi, capture_id: int, lane: Lane) -> None:
        self._lane = lane
        self._api = api
        self._capture_id = capture_id
        batch_room = api.limits["max_batch_bytes"] - BATCH_ENVELOPE_BYTES
        self._event_room = min(api.limits["max_event_bytes"], batch_room)
        self._batch_room = min(BATCH_BYTES, batch_room)
        self._events: list[bytes] = []
        self._event_bytes = 0
        self.count = 0
        self.stand_in_count = 0

    def add(self, uid: str, line: Line, parsed: Parsed, reading: Reading) -> None:
        event = self._encode_event(uid, line, parsed, reading)
        if (
            len(self._events) == self._api.limits["max_events_per_batch"]
            or self._event_bytes + len(event) > self._batch_room
        ):
            self.flush()
        self._events.append(event)
        self._event_bytes += len(event) + 1
        self.count += 1

    def flush(self) -> Job:
        """All that was added is on the server once the job has succeeded."""
        if self._events:
            self._lane.start(partial(self._send, self._events))
        self._events, self._event_bytes = [], 0
        return self._lane.latest

    def _send(self, events: list[bytes]) -> None:
        batch_hash = hashlib.sha256(b"".join(events))
        try:
            self._api.add_events(self._capture_id, batch_hash.hexdigest(), events)
        except Conflicting:
            raise GenerationTaken from None

    def _encode_event(self, uid: str, line: Line, parsed: Parsed, reading: Reading) -> bytes:
        native_id = reading.native_id
        usable_id = "\0" not in native_id and 0 < len(native_id.encode()) <= MAX_ID_BYTES
        # With all five fields spelled out, the encoded length is the size that the server limits.
        event: EventInput = {
            "event_uid": uid,
            "event_kind": reading.kind,
            "native_id": native_id if usable_id else None,
            "lifecycle_seq": None,
            "payload": parsed.value,
        }
        is_too_deep = nests_deeper(parsed.value, MAX_PAYLOAD_DEPTH)
        fault = parsed.fault or ("too_deep" if is_too_deep else None)
        if not fault and len(encoded := orjson.dumps(event)) <= self._event_room:
            # orjson leaves spare room behind what it writes, which a copy gives back.
            return bytes(memoryview(encoded))

        self.stand_in_count += 1
        preview = line.text[: min(PREVIEW_BYTES, self._event_room // 16)]
        event["payload"] = {
            "stand_in": fault or "too_large",
            "bytes": line.end - line.offset,
            "preview": preview.decode(errors="replace").rstrip(),
        }
        return orjson.dumps(event)
