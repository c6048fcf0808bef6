"""The first half of an upload: bytes go to a temporary object, under a lease."""

import uuid
from collections.abc import AsyncIterable
from contextlib import suppress

from monotrunk.auth.caller import Caller
from monotrunk.capture.blobs.cleanup import delete_staged
from monotrunk.capture.sessions.writes import write_to
from monotrunk.capture.tenant import Tenant, stored_at
from monotrunk.errors import Unavailable
from monotrunk.storage.objects.hashing import Measured
from monotrunk.web.refusals import StateConflict
from monotrunk_models.capture import BlobStaged


async def stage_blob(
    tenant: Tenant, caller: Caller, capture_id: int, chunks: AsyncIterable[bytes]
) -> BlobStaged:
    """Whoever supplies `chunks` ends them at `max_blob_bytes`; no larger blob is finalized."""
    lease_id = str(uuid.uuid4())
    lifetime = tenant.settings.lease_ttl_seconds
    async with write_to(tenant, caller, capture_id) as write:
        await write.transaction.execute(
            "capture/lease_insert", *tenant.scope, capture_id, lease_id, lifetime
        )

    # If this fails, the lease keeps its upload intent and the sweep removes whatever was written.
    content = Measured(chunks)
    await tenant.objects.put(stored_at(tenant.staging_key(lease_id)), content)

    try:
        async with write_to(tenant, caller, capture_id) as write:
            if not await write.transaction.fetch_value(
                "capture/lease_mark_staged",
                capture_id,
                lease_id,
                content.digest,
                content.size,
                lifetime,
            ):
                raise StateConflict
    except StateConflict:
        # The lease or the session ended meanwhile, and its cleanup may have come too early to
        # find the object.
        await tenant.database.execute("capture/lease_abort_upload", capture_id, lease_id)
        with suppress(Unavailable):
            await delete_staged(tenant, lease_id)
        raise
    return {"lease_id": lease_id}
