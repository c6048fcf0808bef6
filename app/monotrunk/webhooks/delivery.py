"""Delivering the outbox. Each target has a sender of its own, so a dead one delays no other."""

import asyncio
import hmac
import logging
import time
from contextlib import suppress
from functools import partial

import httpx
from prometheus_client import Counter, Gauge

from monotrunk.config import WebhookTarget
from monotrunk.errors import Unavailable
from monotrunk.storage.chores import repeat
from monotrunk.storage.database import Database, Row
from monotrunk.webhooks.outbox import Outbox

log = logging.getLogger(__name__)

_ATTEMPTS = Counter("monotrunk_webhook_attempts", "Webhook deliveries tried", ["outcome"])
_BACKLOG = Gauge(
    "monotrunk_webhook_backlog", "Webhooks waiting for delivery", multiprocess_mode="mostrecent"
)
_POLL_SECONDS = 1
_REVIEW_SECONDS = 10
_LONGEST_WAIT_SECONDS = 1800
# A claim outlasts the request by this much, which leaves time to record the outcome.
_CLAIM_MARGIN_SECONDS = 5


def sign(key: bytes, timestamp: int, body: bytes) -> str:
    return "sha256=" + hmac.new(key, b"%d.%b" % (timestamp, body), "sha256").hexdigest()


async def deliver(database: Database, outbox: Outbox) -> None:
    """Runs until cancelled. Even without targets, since former ones may have left webhooks."""
    review = partial(review_outbox, database, outbox)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(repeat("webhook upkeep", review, _REVIEW_SECONDS))
        for target in outbox.targets:
            tasks.create_task(Sender(database, outbox, target).run())


async def review_outbox(database: Database, outbox: Outbox) -> None:
    """Gives up on webhooks that are a day old, and measures the backlog."""
    target_ids = [target.id for target in outbox.targets]
    for group in await database.fetch("webhooks/outbox_give_up", *outbox.scope, target_ids):
        log.error("gave up on webhooks after 24 hours", extra=dict(group))
    _BACKLOG.set(await database.fetch_value("webhooks/outbox_count_pending", *outbox.scope))


class Sender:
    def __init__(self, database: Database, outbox: Outbox, target: WebhookTarget) -> None:
        self._database = database
        self._scope = outbox.scope
        self._target = target
        self._settings = outbox.settings
        self._wakeup = outbox.wakeups[target.id]
        self._in_flight: set[asyncio.Task[None]] = set()
        # A bare transport, because httpx's client would log the URL and keep cookies.
        self._transport = httpx.AsyncHTTPTransport()

    async def run(self) -> None:
        """Sends until cancelled, then gives the deliveries under way a moment to finish."""
        async with self._transport:
            try:
                while True:
                    self._wakeup.clear()
                    with suppress(Unavailable):
                        await self._start_due()
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_POLL_SECONDS):
                            await self._wakeup.wait()
            finally:
                await self._drain()

    async def _start_due(self) -> None:
        room = self._settings.max_in_flight - len(self._in_flight)
        if not room:
            return
        for webhook in await self._database.fetch(
            "webhooks/outbox_claim_due",
            *self._scope,
            self._target.id,
            room,
            self._settings.request_timeout_seconds + _CLAIM_MARGIN_SECONDS,
        ):
            delivery = asyncio.create_task(self._deliver(webhook))
            self._in_flight.add(delivery)
            delivery.add_done_callback(self._make_room)

    def _make_room(self, delivery: asyncio.Task[None]) -> None:
        self._in_flight.remove(delivery)
        self._wakeup.set()

    async def _drain(self) -> None:
        if self._in_flight:
            await asyncio.wait(self._in_flight, timeout=self._settings.shutdown_grace_seconds)
        for delivery in self._in_flight:
            delivery.cancel()
        await asyncio.gather(*self._in_flight, return_exceptions=True)

    async def _deliver(self, webhook: Row) -> None:
        outcome = await self._post(webhook)
        _ATTEMPTS.labels(outcome).inc()
        log.log(
            logging.DEBUG if outcome == "2xx" else logging.WARNING,
            "webhook attempt",
            extra={
                "target_id": self._target.id,
                "event_type": webhook["event_type"],
                "outcome": outcome,
            },
        )
        database, row = self._database, (*self._scope, webhook["id"])
        # If the outcome cannot be recorded, the claim runs out and the webhook is sent again.
        with suppress(Unavailable):
            if outcome == "2xx":
                await database.execute("webhooks/outbox_delete", *row)
            else:
                wait = min(2 ** (webhook["attempts"] - 1), _LONGEST_WAIT_SECONDS)
                await database.execute("webhooks/outbox_postpone", *row, wait)

    async def _post(self, webhook: Row) -> str:
        """Returns the class of the outcome, which is all that may be logged."""
        body, timestamp = webhook["body"].encode(), int(time.time())
        request = httpx.Request(
            "POST",
            self._target.url,
            content=body,
            headers={
                "Content-Type": "application/json",
                "User-Agent": "monotrunk",
                "X-Mega2-Event-Id": webhook["event_id"],
                "X-Mega2-Timestamp": str(timestamp),
                "X-Mega2-Signature": sign(self._target.signing_key, timestamp, body),
            },
            extensions={"timeout": {"connect": self._settings.connect_timeout_seconds}},
        )
        try:
            async with asyncio.timeout(self._settings.request_timeout_seconds):
                response = await self._transport.handle_async_request(request)
                # Only the status counts. Left unread, an endless body costs nothing.
                await response.aclose()
        except (TimeoutError, httpx.TimeoutException):
            return "timeout"
        except (httpx.TransportError, OSError):
            return "unreachable"
        return f"{response.status_code // 100}xx"
