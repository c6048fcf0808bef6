"""Appends bytes to a session's stored transcript."""

import hashlib
from dataclasses import replace

import orjson

from monotrunk.client.api import CaptureApi, Conflicting
from monotrunk.client.stored import Part, SessionClosed, Stored
from monotrunk.transcripts.lines import Record
from monotrunk_models.capture import CheckpointInput


class Checkpoints:
    def __init__(self, api: CaptureApi, capture_id: int, stored: Stored) -> None:
        self._api = api
        self._capture_id = capture_id
        self.stored = stored

    def add_blob(self, content: bytes) -> str:
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        self._api.add_blob(self._capture_id, content, digest)
        return digest

    def append(self, content: bytes, metadata: Record) -> None:
        stored, digest = self.stored, self.add_blob(content)
        previous = stored.checkpoint_id
        checkpoint_id = hashlib.sha256(orjson.dumps([previous, digest, metadata])).hexdigest()
        checkpoint: CheckpointInput = {
            "checkpoint_id": checkpoint_id,
            "transcript_digest": digest,
            "appends_to": previous,
            "metadata": metadata,
        }
        try:
            self._api.add_checkpoint(self._capture_id, checkpoint)
        except Conflicting:
            # The id is a hash of the content, so the session is closed, or its parent erased.
            raise SessionClosed from None
        end = stored.length + len(content)
        added = [Part(stored.length, end, digest, checkpoint_id)] if content else []
        self.stored = replace(
            stored,
            length=end,
            checkpoint_id=checkpoint_id,
            parts=(*stored.parts, *added),
            metadata=metadata,
        )
