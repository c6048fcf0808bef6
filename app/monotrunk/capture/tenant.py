"""What every part of the feature works with: one deployment and tenant, and its stores."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from monotrunk.config import Config
from monotrunk.storage.database import Database
from monotrunk.storage.inventory import BLOBS
from monotrunk.storage.objects import ObjectStore
from monotrunk.storage.turns import Turns
from monotrunk.webhooks.outbox import Outbox


def stored_at(object_key: str) -> str:
    """Where an object lives in the store, which capture shares with Git."""
    return BLOBS.prefix + object_key


class Tenant:
    def __init__(
        self, config: Config, database: Database, objects: ObjectStore, outbox: Outbox | None = None
    ) -> None:
        self.settings = config.agent_capture
        self.database = database
        self.objects = objects
        # The first two parameters of every query that does not start from a known session.
        self.scope = (self.settings.deployment_id, self.settings.tenant_id)
        self.raw_prefix = "/".join((*self.scope, "raw/"))
        self.outbox = outbox or Outbox(config)
        # Parsed JSON takes many times the space of its text, so large batches take turns.
        self.large_batch_turn = asyncio.Lock()
        # Always the same one, since the allocator keeps for each thread what that has freed.
        self.large_batch_thread = ThreadPoolExecutor(1, "large batches")
        # So that a session whose lock is held elsewhere takes one connection, not the pool.
        self.session_turns = Turns()

    def staging_key(self, lease_id: str) -> str:
        return "/".join((*self.scope, "staging", lease_id))

    def raw_key(self, digest: str) -> str:
        return self.raw_prefix + digest.replace(":", "/")
