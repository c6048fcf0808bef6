"""The second half of an upload: staged bytes become a blob, named by their digest.

There are three steps, so that no connection or lock is held while the object store copies. The
claim keeps the deleter off the digest, the copy is harmless to repeat, and the commit holds only
if the lease has not ended since the claim.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from monotrunk.capture.blobs.cleanup import delete_staged
from monotrunk.capture.errors import BlobTooLarge
from monotrunk.capture.handlers.admission import admit_writer, text_segment
from monotrunk.capture.handlers.json_bodies import (
    SMALL_BODY_BYTES,
    check_id,
    checked,
    exact_integer,
    fingerprint,
    parse_document,
    read_body,
)
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.errors import Unavailable
from monotrunk.storage.database import Row
from monotrunk.storage.objects import ObjectMissing
from monotrunk.web.refusals import BadRequest, NotFound, StateConflict
from monotrunk.web.request import ApiRequest
from monotrunk_models.capture import BlobFinalize, BlobFinalized

_LEASE_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Binding(NamedTuple):
    stream_kind: str
    generation: int


async def finalize_blob(tenant: Tenant, request: ApiRequest) -> BlobFinalized:
    _, capture_id = await admit_writer(tenant, request)
    lease_id = text_segment(request, "lease_id")
    lease = await _usable_lease(tenant, capture_id, lease_id)
    expected_digest, binding = await _read_options(request)

    digest = lease["staged_digest"]
    if not lease["is_committed"] and lease["size_bytes"] > tenant.settings.max_blob_bytes:
        raise BlobTooLarge
    if expected_digest not in (None, digest):
        raise StateConflict if lease["is_committed"] else BadRequest("digest mismatch")
    return await _Finalizing(tenant, capture_id, lease_id, digest, binding).run()


async def _usable_lease(tenant: Tenant, capture_id: int, lease_id: str) -> Row:
    lease = None
    if _LEASE_ID.fullmatch(lease_id):
        lease = await tenant.database.fetch_one("capture/lease_get", *tenant.scope, lease_id)
    if lease is None:
        raise NotFound
    if lease["capture_id"] != capture_id:
        raise StateConflict if lease["is_live"] else NotFound
    if not (lease["is_committed"] or (lease["is_live"] and lease["staged_digest"])):
        raise StateConflict
    return lease


async def _read_options(request: ApiRequest) -> tuple[str | None, Binding | None]:
    body = await read_body(request, SMALL_BODY_BYTES, "finalize")
    if not body.strip():
        return None, None
    options = checked(request.operation, parse_document(body), BlobFinalize)
    exact_integer("size", options.get("size"))
    generation = exact_integer("generation", options.get("generation"))
    stream_kind = options.get("stream_kind")
    if stream_kind is None:
        stream_kind = "jsonl"
    check_id("stream_kind", stream_kind)
    return options.get("digest"), None if generation is None else Binding(stream_kind, generation)


@dataclass(frozen=True)
class _Finalizing:
    tenant: Tenant
    capture_id: int
    lease_id: str
    digest: str
    binding: Binding | None

    @property
    def _answer(self) -> BlobFinalized:
        return {"digest": self.digest, "object_key": self._object_key}

    @property
    def _object_key(self) -> str:
        return self.tenant.raw_key(self.digest)

    @property
    def _receipt(self) -> tuple[ReceiptKey, bytes]:
        asked = fingerprint([self.digest, *(self.binding or ())])
        return ReceiptKey("blob.finalize", self.lease_id), asked

    async def run(self) -> BlobFinalized:
        if claim := await self._claim():
            try:
                await self._commit(claim, claim["content_is_stored"] or await self._copy())
            except StateConflict:
                # An erase may have swept the key before the copy landed on it.
                await self.tenant.database.execute(
                    "capture/deletion_insert",
                    *self.tenant.scope,
                    self.capture_id,
                    self.digest,
                    self._object_key,
                )
                raise
            # The blob is committed whatever happens here; the sweep retries a failed cleanup.
            with suppress(Unavailable):
                await delete_staged(self.tenant, self.lease_id)
        return self._answer

    async def _claim(self) -> Row | None:
        """None if this is a replay."""
        async with write_to(self.tenant, self.capture_id) as write:
            if await write.first_answer(*self._receipt):
                return None
            await self._check_binding(write)
            await write.transaction.execute("capture/digest_lock", self._object_key)
            claim = await write.transaction.fetch_one(
                "capture/lease_claim", self.capture_id, self.lease_id
            )
            if claim is None:
                raise StateConflict
            return claim

    async def _copy(self) -> bool:
        """False if the staged bytes are gone, as when an identical request has finished first."""
        staged = self.tenant.staging_key(self.lease_id)
        try:
            await self.tenant.objects.copy(stored_at(staged), stored_at(self._object_key))
        except ObjectMissing:
            return False
        return True

    async def _commit(self, claim: Row, content_is_stored: bool) -> None:
        async with write_to(self.tenant, self.capture_id) as write:
            if await write.first_answer(*self._receipt):
                return
            if not content_is_stored:
                raise StateConflict
            await self._check_binding(write)
            await write.transaction.execute("capture/digest_lock", self._object_key)
            blob_id = await write.transaction.fetch_value(
                "capture/lease_commit",
                *self.tenant.scope,
                self.capture_id,
                self.lease_id,
                claim["lease_generation"],
                self.digest,
                self._object_key,
            )
            if blob_id is None:
                raise StateConflict
            if self.binding:
                await write.transaction.execute(
                    "capture/stream_bind", self.capture_id, *self.binding, blob_id
                )
            await write.save_receipt(*self._receipt, self._answer)

    async def _check_binding(self, write: SessionWrite) -> None:
        if self.binding is None:
            return
        [stream] = await write.transaction.fetch(
            "capture/stream_get_binding", self.capture_id, *self.binding
        )
        if stream["digest"] != self.digest and (stream["digest"] or stream["superseded"]):
            raise StateConflict
