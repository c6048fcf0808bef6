"""`admin check`: reads everything that is stored, and names what is wrong."""

from collections.abc import Callable

from monotrunk.admin.inventory import Advance, StoredObject, blob_pages, for_each
from monotrunk.capture.hashing import Measured
from monotrunk.storage.objects import ObjectMissing
from monotrunk.storage.resources import Resources


async def check_blobs(resources: Resources, report: Callable[[str], None], advance: Advance) -> int:
    """Returns how many blobs were read."""

    async def check(blob: StoredObject) -> None:
        try:
            async with resources.objects.open(blob.key) as chunks:
                content = Measured(chunks)
                async for chunk in content:
                    advance(len(chunk))
        except ObjectMissing:
            report(f"blob {blob.key} is missing")
        else:
            if (content.digest, content.size) != (blob.digest, blob.size):
                report(f"blob {blob.key} is corrupt: its content does not match its digest")

    count = 0
    async for page in blob_pages(resources.database):
        await for_each(page, check)
        count += len(page)
    return count
