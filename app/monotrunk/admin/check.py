"""`admin check`: reads everything that is stored, and names what is wrong."""

from monotrunk.admin.inventory import Advance, StoredObject, blob_pages, for_each
from monotrunk.admin.lease import hold_objects
from monotrunk.capture.blobs.hashing import Measured
from monotrunk.monorepo import check as git_check
from monotrunk.monorepo.service import open_monorepo
from monotrunk.storage.objects import ObjectMissing, ObjectUnreadable
from monotrunk.storage.resources import Resources


async def find_faults(resources: Resources, advance: Advance) -> list[str]:
    resources = resources.for_maintenance()
    async with open_monorepo(resources.config, resources.database, resources.objects) as monorepo:
        faults = [fault async for fault in git_check.find_faults(monorepo)]

    async def check_blob(blob: StoredObject) -> None:
        try:
            async with resources.objects.open(blob.key) as chunks:
                content = Measured(chunks)
                async for chunk in content:
                    advance(len(chunk))
        except ObjectMissing:
            faults.append(f"blob {blob.key} is missing")
        except ObjectUnreadable:
            faults.append(f"blob {blob.key} cannot be read")
        else:
            if (content.digest, content.size) != (blob.digest, blob.size):
                faults.append(f"blob {blob.key} is corrupt")

    # Without the lease, a blob erased between the listing and the reading would look lost.
    async with hold_objects(resources.database):
        async for page in blob_pages(resources.database):
            await for_each(page, check_blob)
    return faults
