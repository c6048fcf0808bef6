"""Queuing webhooks in the transaction that they announce, so that a crash loses none."""

import asyncio
import time
import uuid
from collections.abc import Sequence

import orjson

from monotrunk.capture.paths import as_prefix
from monotrunk.config import StorageEventsConfig
from monotrunk.storage.database import Connection
from monotrunk_models.webhook import (
    CheckpointCommitted,
    EventsCommitted,
    WebhookEnvelope,
    WebhookEventType,
)

WebhookData = EventsCommitted | CheckpointCommitted


class Outbox:
    def __init__(self, settings: StorageEventsConfig, scope: tuple[str, str]) -> None:
        self.settings = settings
        self.targets = settings.targets if settings.enabled else ()
        # Set when this process queues something; what other nodes queue is found by polling.
        self.wakeups = {target.id: asyncio.Event() for target in self.targets}
        self._scope = scope
        _, self._tenant_id = scope

    async def enqueue(
        self,
        transaction: Connection,
        event_type: WebhookEventType,
        repo_id: str,
        items: Sequence[WebhookData],
    ) -> bool:
        """Returns whether anything was queued."""
        subscribers = [
            target.id
            for target in self.targets
            if event_type in target.events
            and self._tenant_id in target.agent_tenants
            and f"{repo_id}/".startswith(tuple(map(as_prefix, target.agent_repo_paths)))
        ]
        if not subscribers or not items:
            return False
        envelopes = [self._envelope(event_type, repo_id, data) for data in items]
        await transaction.execute(
            "capture/webhook_enqueue",
            *self._scope,
            subscribers,
            event_type,
            [envelope["event_id"] for envelope in envelopes],
            [orjson.dumps(envelope).decode() for envelope in envelopes],
        )
        return True

    def wake_senders(self) -> None:
        for wakeup in self.wakeups.values():
            wakeup.set()

    def _envelope(
        self, event_type: WebhookEventType, repo_id: str, data: WebhookData
    ) -> WebhookEnvelope:
        return {
            "schema_version": 1,
            "event_id": str(uuid.uuid4()),
            "event_type": event_type,
            "occurred_at": int(time.time()),
            "source": "agent_capture",
            "scope": {"tenant_id": self._tenant_id, "repo_path": repo_id, "oci_repository": None},
            "data": data,
        }
