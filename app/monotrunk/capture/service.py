"""The feature's entry point, and the work it does in the background."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from monotrunk.capture.blobs.cleanup import sweep
from monotrunk.capture.tenant import Tenant
from monotrunk.config import Config
from monotrunk.errors import Unavailable
from monotrunk.storage.database import Database
from monotrunk.storage.objects import ObjectStore
from monotrunk.webhooks.delivery import Sender, review_outbox

log = logging.getLogger(__name__)

_CHORE_SECONDS = 10


class CaptureService:
    def __init__(self, tenant: Tenant) -> None:
        self.tenant = tenant

    async def run_background(self) -> None:
        tenant = self.tenant
        interval = min(_CHORE_SECONDS, tenant.settings.lease_ttl_seconds)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_repeat(partial(sweep, tenant), interval))
            tasks.create_task(
                _repeat(partial(review_outbox, tenant.database, tenant.outbox), interval)
            )
            for target in tenant.outbox.targets:
                tasks.create_task(Sender(tenant.database, tenant.outbox, target).run())


@asynccontextmanager
async def open_capture(
    config: Config, database: Database, objects: ObjectStore
) -> AsyncIterator[CaptureService]:
    yield CaptureService(Tenant(config, database, objects))


async def _repeat(chore: Callable[[], Awaitable[object]], seconds: float) -> None:
    while True:
        try:
            await chore()
        except Unavailable as outage:
            log.warning("capture upkeep hit an outage", extra={"cause": str(outage)})
        except Exception:
            log.exception("capture upkeep failed")
        await asyncio.sleep(seconds)
