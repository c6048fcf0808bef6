"""Turns lines into events and file operations, and sends them so that a repeat adds nothing."""

import hashlib
import re
from contextlib import suppress

import orjson

from monotrunk.client.api import CaptureApi, Conflict
from monotrunk.client.lines import Line, Parsed
from monotrunk.client.reader import Reading
from monotrunk.client.workspace import Workspace
from monotrunk_models.capture import EventInput, FileOpBatch, FileOpInput

BATCH_BYTES = 4 << 20
BATCH_ENVELOPE_BYTES = 128
PREVIEW_BYTES = 1024
MAX_ID_BYTES = 256
MAX_PATH_BYTES = 2048
# The API allows 128 levels, and a payload starts three levels into its batch.
MAX_PAYLOAD_DEPTH = 125
# Even with every character of every path escaped, this many fit in one request.
OPS_PER_BATCH = 64
REFUSED_PATH = re.compile(r"[\0\ud800-\udfff]|\A(\\|[A-Za-z]:[\\/])|(\A|[\\/])\.\.([\\/]|\Z)")


class GenerationTaken(Exception):
    """An interrupted run stored other lines at these offsets before the file was replaced."""


class Batches:
    """Gathers one generation's lines. All that was added is on the server after `flush`."""

    def __init__(
        self, api: CaptureApi, capture_id: int, generation: int, workspace: Workspace
    ) -> None:
        self._api = api
        self._capture_id = capture_id
        self._generation = generation
        self._workspace = workspace
        batch_room = api.limits["max_batch_bytes"] - BATCH_ENVELOPE_BYTES
        self._event_room = min(api.limits["max_event_bytes"], batch_room)
        self._batch_room = min(BATCH_BYTES, batch_room)
        self._events: list[bytes] = []
        self._event_bytes = 0
        self._file_ops: list[FileOpBatch] = []
        self.event_count = 0
        self.stand_in_count = 0
        self.file_op_count = 0

    def add(self, line: Line, parsed: Parsed, reading: Reading) -> None:
        uid = f"{self._generation}:{line.offset}"
        event = self._encode_event(uid, line, parsed, reading)
        if (
            len(self._events) == self._api.limits["max_events_per_batch"]
            or self._event_bytes + len(event) > self._batch_room
        ):
            self.flush()
        self._events.append(event)
        self._event_bytes += len(event) + 1
        self.event_count += 1

        # The server stores whatever a new batch id brings. A line is the one unit that every run,
        # on every machine and at any length of the file, is sure to cut alike.
        ops: list[FileOpInput] = [
            {"source_event_uid": uid, "op": touch.op, "path": path}
            for touch in reading.touches
            if (path := self._workspace.path_of(touch)) and _is_storable(path)
        ]
        for start in range(0, len(ops), OPS_PER_BATCH):
            batch_ops = ops[start : start + OPS_PER_BATCH]
            self._file_ops.append({"batch_id": f"{uid}:{start}", "ops": batch_ops})
        self.file_op_count += len(ops)

    def flush(self) -> None:
        if self._events:
            batch_id = hashlib.sha256(b"".join(self._events)).hexdigest()
            try:
                self._api.add_events(self._capture_id, batch_id, self._events)
            except Conflict:
                raise GenerationTaken from None
        for batch in self._file_ops:
            # A conflict means that they are stored already, spelled from another directory.
            with suppress(Conflict):
                self._api.add_file_ops(self._capture_id, batch)
        self._events, self._event_bytes, self._file_ops = [], 0, []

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
        fault = parsed.fault or ("too_deep" if _is_too_deep(line, parsed.value) else None)
        if not fault and len(encoded := orjson.dumps(event)) <= self._event_room:
            return encoded

        self.stand_in_count += 1
        preview = line.text[: min(PREVIEW_BYTES, self._event_room // 16)]
        event["payload"] = {
            "stand_in": fault or "too_large",
            "bytes": line.end - line.offset,
            "preview": preview.decode(errors="replace").rstrip(),
        }
        return orjson.dumps(event)


def _is_storable(path: str) -> bool:
    return not REFUSED_PATH.search(path) and len(path.encode()) <= MAX_PATH_BYTES


def _is_too_deep(line: Line, value: object) -> bool:
    if line.text.count(b"{") + line.text.count(b"[") <= MAX_PAYLOAD_DEPTH:
        return False
    level = [value]
    for _ in range(MAX_PAYLOAD_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [
            child
            for item in containers
            for child in (item.values() if isinstance(item, dict) else item)
        ]
    return True
