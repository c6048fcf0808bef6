"""`admin compact` and `admin remove-import`: the server's own work, run to its end."""

import asyncio
from contextlib import suppress

from monotrunk.errors import UserError
from monotrunk.git.compaction import compact
from monotrunk.git.pack_log import PackVanished, RepositoryRemoved
from monotrunk.monorepo.imports import removal
from monotrunk.monorepo.service import open_monorepo
from monotrunk.storage import backup_lease
from monotrunk.storage.resources import Resources
from monotrunk.web.errors import ApiError

_REQUESTER = "admin"


async def compact_all(resources: Resources) -> int:
    """Makes each repository's log one pack. Returns how many repositories there are."""
    async with open_monorepo(resources.config, resources.database, resources.objects) as monorepo:
        rows = await resources.database.fetch("admin/repository_list")
        for row in rows:
            repository = monorepo.git.repository(row["id"])
            try:
                with suppress(RepositoryRemoved):
                    await compact(repository, fully=True)
                    await repository.cache.adopt_compacted()
            except PackVanished:
                raise UserError("A pack is missing; `monotrunk admin check` names it.") from None
        while await monorepo.git.resources.collector.collect():
            pass
    return len(rows)


async def remove_import(resources: Resources, path: str) -> bool:
    """False if there was nothing to remove. If a backup holds the objects, waits for its end."""
    async with open_monorepo(resources.config, resources.database, resources.objects) as monorepo:
        try:
            removal.check_path(monorepo.layout, path)
            result = await removal.remove(monorepo, path, _REQUESTER)
            existed = result["outcome"] != "absent"
            while result["outcome"] == "pending":
                if await backup_lease.is_held(resources.database):
                    await asyncio.sleep(1)
                # By its id, since the path may by now hold a newly pushed repository.
                result = await removal.remove(monorepo, path, _REQUESTER, result["cleanup_id"])
        except ApiError as refusal:
            raise UserError(refusal.message) from None
    return existed
