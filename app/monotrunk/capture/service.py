"""The feature's entry point, and the work it does in the background."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import partial

from monotrunk.capture.blobs.cleanup import sweep
from monotrunk.capture.sessions.retention import erase_idle
from monotrunk.capture.tenant import Tenant
from monotrunk.config import Config
from monotrunk.storage.chores import repeat
from monotrunk.storage.database import Database
from monotrunk.storage.objects import ObjectStore
from monotrunk.webhooks.outbox import Outbox

_CHORE_SECONDS = 10
_RETENTION_SECONDS = 600


class CaptureService:
    def __init__(self, tenant: Tenant) -> None:
        self.tenant = tenant

    async def run_background(self) -> None:
        tenant = self.tenant
        interval = min(_CHORE_SECONDS, tenant.settings.lease_ttl_seconds)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(repeat("capture upkeep", partial(sweep, tenant), interval))
            if days := tenant.settings.retention_days:
                forget = partial(erase_idle, tenant, timedelta(days=days))
                tasks.create_task(repeat("capture retention", forget, _RETENTION_SECONDS))


@asynccontextmanager
async def open_capture(
    config: Config, database: Database, objects: ObjectStore, outbox: Outbox
) -> AsyncIterator[CaptureService]:
    yield CaptureService(Tenant(config, database, objects, outbox))
