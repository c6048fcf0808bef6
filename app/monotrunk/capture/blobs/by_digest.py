"""Resolving the digests that file operations and checkpoints cite."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.sessions.writes import SessionWrite
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.database import Row
from monotrunk.web.refusals import BadRequest


async def cited_blobs(
    tenant: Tenant, write: SessionWrite, caller: Caller, digests: set[str], field: str
) -> list[Row]:
    """One blob for each digest, safe from erasure until the write commits."""
    if not digests:
        return []
    blobs = await write.transaction.fetch(
        "capture/blob_find_readable",
        *tenant.scope,
        [*digests],
        caller.prefixes,
        caller.readable_producer,
        caller.readable_uploader,
    )
    if len(blobs) < len(digests):
        raise BadRequest(f"{field} is not a committed raw blob")
    return blobs
