"""`admin check`: reads everything that is stored, and names what is wrong."""

from functools import partial

from monotrunk.admin.transfers import Advance, for_each
from monotrunk.monorepo import check as git_check
from monotrunk.monorepo.service import open_monorepo
from monotrunk.storage.backup_lease import hold_objects
from monotrunk.storage.inventory import KINDS, ObjectKind, StoredObject
from monotrunk.storage.objects import ObjectMissing, ObjectUnreadable
from monotrunk.storage.objects.hashing import Measured
from monotrunk.storage.resources import Resources


async def find_faults(resources: Resources, advance: Advance) -> list[str]:
    resources = resources.for_maintenance()
    async with open_monorepo(resources.config, resources.database, resources.objects) as monorepo:
        faults = [fault async for fault in git_check.find_faults(monorepo)]

    async def check_object(kind: ObjectKind, stored: StoredObject) -> None:
        try:
            async with resources.objects.open(stored.key) as chunks:
                content = Measured(chunks)
                async for chunk in content:
                    advance(len(chunk))
        except ObjectMissing:
            faults.append(f"{kind.name} {stored.key} is missing")
        except ObjectUnreadable:
            faults.append(f"{kind.name} {stored.key} cannot be read")
        else:
            if (content.digest, content.size) != (stored.digest, stored.size):
                faults.append(f"{kind.name} {stored.key} is corrupt")

    # Without the lease, a blob erased between the listing and the reading would look lost.
    async with hold_objects(resources.database):
        for kind in KINDS:
            if kind.has_digests:  # Git has checked the rest.
                async for page in kind.pages(resources.database):
                    await for_each(page, partial(check_object, kind))
    return faults
