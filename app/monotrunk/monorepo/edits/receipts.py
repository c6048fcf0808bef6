"""The answers to commits that came with an idempotency key."""

import hashlib
from datetime import timedelta
from typing import NamedTuple, Self

import orjson

from monotrunk.monorepo.errors import conflict
from monotrunk.storage.database import Connection, Database
from monotrunk_models.commit import CommitResult

KEPT_FOR = timedelta(hours=24)

_DELETED_AT_ONCE = 5000


class Receipt(NamedTuple):
    owner: str
    key: str
    request_digest: bytes

    @classmethod
    def of(cls, owner: str, key: str, request: object) -> Self:
        text = orjson.dumps(request, default=list, option=orjson.OPT_SORT_KEYS)
        return cls(owner, key, hashlib.sha256(text).digest())

    async def first_answer(self, queries: Database | Connection) -> CommitResult | None:
        """Refuses if the key was used for another request."""
        row = await queries.fetch_one("monorepo/receipt_get", self.owner, self.key)
        if row is None:
            return None
        if row["request_digest"] != self.request_digest:
            raise conflict("idempotency_key was already used for a different request")
        return {"commit_id": row["commit_id"], "scope": row["scope"], "cl_link": row["cl_link"]}

    async def store(self, transaction: Connection, answer: CommitResult) -> bool:
        """False, with nothing written, if the key is taken."""
        values = answer["commit_id"], answer["scope"], answer["cl_link"]
        return bool(await transaction.fetch_value("monorepo/receipt_insert", *self, *values))


async def delete_expired(database: Database) -> None:
    while await database.fetch_value("monorepo/receipt_delete_old", KEPT_FOR, _DELETED_AT_ONCE):
        pass
