"""From an event batch to its rows. No I/O happens here.

Faults are returned instead of raised because a receipt or a conflicting event outranks them,
and finding those takes the database.
"""

import hashlib
import re
from dataclasses import dataclass, field
from typing import NamedTuple, get_args

import orjson

from monotrunk.capture.errors import TooManyEvents
from monotrunk.capture.fields import MAX_ID_BYTES, check_id, exact_integer
from monotrunk.capture.stored_json import canonical
from monotrunk.config import AgentCaptureConfig
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import BadRequest, PayloadTooLarge
from monotrunk.web.scalars import MAX_INT
from monotrunk_models.capture import Completeness, EventBatch, EventKind

_UID = re.compile(r"([0-9]+):([0-9]+)")
_KINDS = frozenset(get_args(EventKind))
# What an event as an object has beyond its payload and the array of its other four values.
_KEYS_BYTES = len('"event_uid":"event_kind":"native_id":"lifecycle_seq":,"payload":')


class EventRow(NamedTuple):
    """Named as the table's columns, in the order of the parameters of `event_insert.sql`."""

    event_uid: str
    generation: int
    byte_offset: int
    event_kind: str
    native_id: str | None
    lifecycle_seq: int | None
    payload_fingerprint: bytes
    payload_bytes: int
    payload: str


@dataclass
class PreparedBatch:
    batch_id: str
    completeness: Completeness | None
    fingerprint: bytes = b""
    # The first event with each valid uid.
    rows: dict[str, EventRow] = field(default_factory=dict)
    contradicts_itself: bool = False
    fault: ApiError | None = None


def parse_uid(uid: str) -> tuple[int, int] | None:
    """The generation and byte offset, or None if the uid is malformed."""
    if len(uid) > MAX_ID_BYTES or not (match := _UID.fullmatch(uid)):
        return None
    generation, byte_offset = int(match[1]), int(match[2])
    return None if generation > MAX_INT or byte_offset > MAX_INT else (generation, byte_offset)


def prepare_batch(batch: EventBatch, settings: AgentCaptureConfig) -> PreparedBatch:
    """Takes the payloads out of `batch`, so that a large one is held only once."""
    prepared = PreparedBatch(batch["batch_id"], batch.get("completeness"))
    if prepared.completeness not in (None, "incomplete", "complete"):
        prepared.fault = BadRequest("invalid completeness")
    elif len(batch["events"]) > settings.max_events_per_batch:
        prepared.fault = TooManyEvents()

    batch_hash = hashlib.sha256(canonical([prepared.batch_id, prepared.completeness]))
    for event in batch["events"]:
        uid, kind, native_id = event["event_uid"], event["event_kind"], event.get("native_id")
        if native_id is not None:
            check_id("native_id", native_id)
        if (sequence := event.get("lifecycle_seq")) is not None:
            sequence = exact_integer("lifecycle_seq", sequence)
        # Each payload is serialized once and hashed once; the batch's hash takes in that hash.
        payload, event["payload"] = canonical(event["payload"]), None
        payload_fingerprint = hashlib.sha256(payload).digest()
        other_fields = orjson.dumps([uid, kind, native_id, sequence])
        batch_hash.update(other_fields + payload_fingerprint)

        position = parse_uid(uid)
        if position is None:
            prepared.fault = prepared.fault or BadRequest("invalid event_uid")
            continue
        if _KEYS_BYTES + len(other_fields) + len(payload) > settings.max_event_bytes:
            prepared.fault = prepared.fault or PayloadTooLarge("event exceeds max_event_bytes")
        row = EventRow(
            uid,
            *position,
            kind if kind in _KINDS else "unknown",
            native_id,
            sequence,
            payload_fingerprint,
            len(payload),
            payload.decode(),
        )
        if prepared.rows.setdefault(uid, row).payload_fingerprint != payload_fingerprint:
            prepared.contradicts_itself = True
    prepared.fingerprint = batch_hash.digest()
    return prepared
