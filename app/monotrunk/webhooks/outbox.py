"""Queuing webhooks in the transaction that they announce, so that a crash loses none."""

import asyncio
import time
import uuid
from collections.abc import Callable, Sequence
from typing import Literal

import orjson

from monotrunk.config import Config, WebhookTarget
from monotrunk.storage.database import Connection
from monotrunk_models.webhook import (
    ChangeListEvent,
    ChangeListEventType,
    CheckpointCommitted,
    EventsCommitted,
    FeedItem,
    LfsUploaded,
    WebhookEventType,
)

WebhookSource = Literal["agent_capture", "monorepo"]
EventType = WebhookEventType | ChangeListEventType | Literal["repo.push", "lfs.object.uploaded"]
WebhookData = EventsCommitted | CheckpointCommitted | FeedItem | ChangeListEvent | LfsUploaded


class Outbox:
    def __init__(self, config: Config) -> None:
        self.settings = config.storage_events
        self.targets = self.settings.targets if self.settings.enabled else ()
        # Set when this process queues something; what other nodes queue is found by polling.
        self.wakeups = {target.id: asyncio.Event() for target in self.targets}
        self.tenant_id = config.agent_capture.tenant_id
        # The first two parameters of every query: deployments that share a database have
        # different targets, so each delivers only its own rows.
        self.scope = (config.agent_capture.deployment_id, self.tenant_id)

    async def enqueue(
        self,
        transaction: Connection,
        interested: Callable[[WebhookTarget], bool],
        source: WebhookSource,
        event_type: EventType,
        repo_path: str,
        items: Sequence[WebhookData],
    ) -> bool:
        """Queues each item for the interested targets that subscribe to its type.

        Returns whether anything was queued. If so, call `wake_senders` after the commit.
        """
        subscribers = [
            target.id
            for target in self.targets
            if event_type in target.events and interested(target)
        ]
        if not subscribers or not items:
            return False
        envelopes = [self._envelope(source, event_type, repo_path, data) for data in items]
        await transaction.execute(
            "webhooks/outbox_enqueue",
            *self.scope,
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
        self, source: WebhookSource, event_type: EventType, repo_path: str, data: WebhookData
    ) -> dict[str, object]:
        """Every envelope in the contract has this shape."""
        return {
            "schema_version": 1,
            "event_id": str(uuid.uuid4()),
            "event_type": event_type,
            "occurred_at": int(time.time()),
            "source": source,
            "scope": {"tenant_id": self.tenant_id, "repo_path": repo_path, "oci_repository": None},
            "data": data,
        }
