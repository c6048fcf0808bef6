"""What all writes to a session share: its lock, the right to write, receipts and webhooks."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, Literal

import orjson

from monotrunk.auth.caller import Caller
from monotrunk.capture.access import require_capture_token
from monotrunk.capture.paths import as_prefix
from monotrunk.capture.sessions.permissions import require_producer
from monotrunk.capture.tenant import Tenant
from monotrunk.config import WebhookTarget
from monotrunk.storage.database import Connection, Row
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import NotFound, StateConflict
from monotrunk.webhooks.outbox import WebhookData
from monotrunk_models.capture import Completeness, SessionKind
from monotrunk_models.webhook import WebhookEventType

PartialReason = Literal["missing_raw"] | None
WriteKind = Literal["session.put", "blob.finalize", "event.batch", "file_op.batch", "checkpoint"]


@dataclass(frozen=True)
class ReceiptKey:
    operation: WriteKind
    idempotency_key: str


class SessionWrite:
    """A transaction that holds a session's lock."""

    def __init__(self, tenant: Tenant, transaction: Connection, session: Row) -> None:
        self._tenant = tenant
        self.transaction = transaction
        self.capture_id: int = session["id"]
        self.repo_id: str = session["repo_id"]
        self.session_kind: SessionKind = session["session_kind"]
        self.completeness: Completeness = session["completeness"]
        self.partial_reason: PartialReason = session["partial_reason"]
        self.announced = False

    async def first_answer(self, key: ReceiptKey, fingerprint: bytes | None) -> Any:
        """What this request was answered before, or None if it is new.

        A request too malformed to have a fingerprint conflicts with any receipt.
        """
        receipt = await self.transaction.fetch_one(
            "capture/receipt_get", self.capture_id, key.operation, key.idempotency_key
        )
        if receipt is None:
            return None
        if receipt["fingerprint"] != fingerprint:
            raise StateConflict
        return orjson.loads(receipt["response"])

    async def save_receipt(self, key: ReceiptKey, fingerprint: bytes, answer: object) -> int:
        receipt_id: int = await self.transaction.fetch_value(
            "capture/receipt_insert",
            self.capture_id,
            key.operation,
            key.idempotency_key,
            fingerprint,
            orjson.dumps(answer).decode(),
        )
        return receipt_id

    async def unanswered(
        self, operation: WriteKind, asked: Sequence[tuple[str, bytes]]
    ) -> dict[str, bytes]:
        """Those of several idempotency keys, with their fingerprints, that have no receipt."""
        keys = [key for key, _ in asked]
        rows = await self.transaction.fetch(
            "capture/receipt_list", self.capture_id, operation, keys
        )
        stored = {row["idempotency_key"]: row["fingerprint"] for row in rows}
        new: dict[str, bytes] = {}
        for key, fingerprint in asked:
            if (stored.get(key) or new.setdefault(key, fingerprint)) != fingerprint:
                raise StateConflict
        return new

    async def save_receipts(
        self, operation: WriteKind, fingerprints: dict[str, bytes], answer: object
    ) -> None:
        await self.transaction.execute(
            "capture/receipt_insert_many",
            self.capture_id,
            operation,
            [*fingerprints],
            [*fingerprints.values()],
            orjson.dumps(answer).decode(),
        )

    async def set_completeness(self, completeness: Completeness, reason: PartialReason) -> None:
        if (completeness, reason) != (self.completeness, self.partial_reason):
            self.completeness, self.partial_reason = completeness, reason
            await self.transaction.execute(
                "capture/session_set_completeness", self.capture_id, completeness, reason
            )

    async def announce(self, event_type: WebhookEventType, items: Sequence[WebhookData]) -> None:
        self.announced |= await self._tenant.outbox.enqueue(
            self.transaction, self._interests, "agent_capture", event_type, self.repo_id, items
        )

    def _interests(self, target: WebhookTarget) -> bool:
        if self._tenant.settings.tenant_id not in target.agent_tenants:
            return False
        return f"{self.repo_id}/".startswith(tuple(map(as_prefix, target.agent_repo_paths)))


@asynccontextmanager
async def write_to(tenant: Tenant, caller: Caller, capture_id: int) -> AsyncIterator[SessionWrite]:
    """Commits on leaving. Only the session's producer gets in, and only until a tombstone."""
    require_capture_token(caller)
    async with tenant.session_turns.take(capture_id), tenant.database.transaction() as transaction:
        session = await transaction.fetch_one("capture/session_lock", *tenant.scope, capture_id)
        if session is None:
            raise NotFound
        require_producer(caller, session)
        if await transaction.fetch_value("capture/tombstone_exists", capture_id):
            raise StateConflict
        write = SessionWrite(tenant, transaction, session)
        yield write
    if write.announced:
        tenant.outbox.wake_senders()


async def replay_or_refuse(
    tenant: Tenant,
    caller: Caller,
    capture_id: int,
    key: ReceiptKey,
    fingerprint: bytes | None,
    fault: ApiError,
) -> Any:
    """Answers a write that breaks its schema. A receipt under its key outranks the fault."""
    async with write_to(tenant, caller, capture_id) as write:
        if answer := await write.first_answer(key, fingerprint):
            return answer
        raise fault
