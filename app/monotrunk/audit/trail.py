"""Merges four append-only tables into one list, newest first."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.auth.tokens import require_admin
from monotrunk.capture.paths import as_prefix
from monotrunk.config import Config
from monotrunk.storage.database import Database, Row
from monotrunk.web.scalars import MAX_INT, format_time
from monotrunk_models.audit import AuditEntry, AuditKind, AuditPage

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NEVER = datetime(9999, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


@dataclass(frozen=True)
class AuditFilter:
    owner: str | None = None
    path: str = "/"
    since: datetime | None = None
    until: datetime | None = None


class Place(NamedTuple):
    """Where an entry stands in the order. Entries of one transaction share their time."""

    time: datetime
    source: int
    id: int

    @classmethod
    def parse(cls, cursor: str) -> Self:
        """Takes a cursor that has passed the schema."""
        microseconds, source, row_id = map(int, cursor.split("-"))
        return cls(_EPOCH + microseconds * _MICROSECOND, source, row_id)

    @property
    def cursor(self) -> str:
        return f"{(self.time - _EPOCH) // _MICROSECOND}-{self.source}-{self.id}"

    def id_bound(self, source: int) -> int:
        """Of a source's entries at this very time, those below this id are yet to come."""
        if source == self.source:
            return self.id
        return MAX_INT if source < self.source else 0


async def list_entries(
    config: Config,
    database: Database,
    caller: Caller,
    wanted: AuditFilter,
    limit: int,
    after: Place | None = None,
) -> AuditPage:
    require_admin(caller)
    end = Place(wanted.until or _NEVER, 0, 0)
    start = min(after or end, end)
    prefix = as_prefix(wanted.path)
    path = None if prefix == "/" else prefix
    tenant = (config.agent_capture.deployment_id, config.agent_capture.tenant_id)
    # A cursor holds a position in this list.
    sources: list[tuple[AuditKind, str, tuple[object, ...]]] = [
        ("write", "audit/landing_list", (path,)),
        ("write", "audit/write_list", (path,)),
        ("session", "audit/session_read_list", (path, *tenant)),
    ]
    if path is None:
        sources.append(("token", "audit/token_change_list", ()))

    found: dict[Place, AuditEntry] = {}
    async with database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        for source, (kind, query, more) in enumerate(sources):
            shared = (start.time, start.id_bound(source), wanted.since, wanted.owner, limit + 1)
            for row in await transaction.fetch(query, *shared, *more):
                found[Place(row["created_at"], source, row["id"])] = _entry(kind, row)
    places = sorted(found, reverse=True)
    return {
        "items": [found[each] for each in places[:limit]],
        "next_cursor": places[limit - 1].cursor if len(places) > limit else None,
    }


def _entry(kind: AuditKind, row: Row) -> AuditEntry:
    phase = row.get("phase")
    return {
        "time": format_time(row["created_at"]),
        "owner": row["actor"],
        "kind": kind,
        "action": f"{row['action']}.{phase}" if phase else row["action"],
        "path": row.get("path"),
        "ref": row.get("ref"),
        "old_id": row.get("old_oid"),
        "new_id": row.get("new_oid"),
        "capture_id": row.get("capture_id"),
        "token_id": row.get("token_id"),
        "token_owner": row.get("token_owner"),
    }
