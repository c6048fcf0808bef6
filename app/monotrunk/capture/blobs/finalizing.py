"""The second half of an upload: staged bytes become a blob, named by their digest.

There are three steps, so that no connection or lock is held while the object store copies. The
claim keeps the deleter off the digest, the copy is harmless to repeat, and the commit holds only
if the lease has not ended since the claim.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.cleanup import delete_staged
from monotrunk.capture.errors import BlobTooLarge
from monotrunk.capture.sessions.permissions import require_writable
from monotrunk.capture.sessions.writes import ReceiptKey, SessionWrite, write_to
from monotrunk.capture.stored_json import fingerprint
from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.errors import Unavailable
from monotrunk.storage.database import Row
from monotrunk.storage.objects import ObjectMissing
from monotrunk.web.refusals import BadRequest, NotFound, StateConflict
from monotrunk_models.capture import BlobFinalized

_LEASE_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Binding(NamedTuple):
    stream_kind: str
    generation: int


async def finalize_blob(
    tenant: Tenant,
    caller: Caller,
    capture_id: int,
    lease_id: str,
    expected_digest: str | None = None,
    binding: Binding | None = None,
) -> BlobFinalized:
    lease = await usable_lease(tenant, caller, capture_id, lease_id)
    digest = lease["staged_digest"]
    if not lease["is_committed"] and lease["size_bytes"] > tenant.settings.max_blob_bytes:
        raise BlobTooLarge
    if expected_digest not in (None, digest):
        raise StateConflict if lease["is_committed"] else BadRequest("digest mismatch")
    return await _Finalizing(tenant, caller, capture_id, lease_id, digest, binding).run()


async def usable_lease(tenant: Tenant, caller: Caller, capture_id: int, lease_id: str) -> Row:
    await require_writable(tenant, caller, capture_id)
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


@dataclass(frozen=True)
class _Finalizing:
    tenant: Tenant
    caller: Caller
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
        async with write_to(self.tenant, self.caller, self.capture_id) as write:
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
        async with write_to(self.tenant, self.caller, self.capture_id) as write:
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
