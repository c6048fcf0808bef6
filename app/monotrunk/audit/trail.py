"""Merges four append-only tables into one list, newest first."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from monotrunk.auth.caller import Caller
from monotrunk.auth.tokens import require_admin
from monotrunk.capture.paths import as_prefix
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import trees
from monotrunk.storage.database import Row
from monotrunk.web.scalars import MAX_INT, format_time
from monotrunk_models.audit import AuditEntry, AuditKind, AuditPage

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NEVER = datetime(9999, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# Writes above the wanted path that left it alone. After so many, a page is cut short.
_MAX_PASSED_OVER = 2000


@dataclass(frozen=True)
class AuditFilter:
    owner: str | None = None
    path: str = "/"
    since: datetime | None = None
    until: datetime | None = None


class TrailPlace(NamedTuple):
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
    monorepo: Monorepo,
    caller: Caller,
    wanted: AuditFilter,
    limit: int,
    after: TrailPlace | None = None,
) -> AuditPage:
    require_admin(caller)
    end = TrailPlace(wanted.until or _NEVER, 0, 0)
    start, count = min(after or end, end), limit + 1
    items: list[AuditEntry] = []
    passed_over = 0
    while True:
        found = await _candidates(monorepo, wanted, start, count)
        for place, kind, row in found:
            if row.get("is_above") and not await _changed(monorepo.repository, row, wanted.path):
                passed_over += 1
            elif len(items) == limit:
                return {"items": items, "next_cursor": start.cursor}
            else:
                items.append(_entry(kind, row))
            start = place
        if len(found) < count:
            return {"items": items, "next_cursor": None}
        if passed_over >= _MAX_PASSED_OVER:
            return {"items": items, "next_cursor": start.cursor}
        count = max(count, _MAX_PASSED_OVER // 4)


async def _changed(repository: Repository, landing: Row, path: str) -> bool:
    """Whether a write to a directory above the path changed what is there."""
    inside = paths.relative(paths.from_root(as_prefix(path)), landing["path"])
    old, new = [
        commit and await trees.find(repository, await repository.tree_of(commit), inside)
        for commit in (landing["old_oid"], landing["new_oid"])
    ]
    return bool(old != new)


async def _candidates(
    monorepo: Monorepo, wanted: AuditFilter, start: TrailPlace, count: int
) -> list[tuple[TrailPlace, AuditKind, Row]]:
    config = monorepo.config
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

    found = []
    async with monorepo.database.transaction() as transaction:
        await transaction.execute("storage/planner_use_values")
        for source, (kind, query, more) in enumerate(sources):
            shared = (start.time, start.id_bound(source), wanted.since, wanted.owner, count)
            for row in await transaction.fetch(query, *shared, *more):
                found.append((TrailPlace(row["created_at"], source, row["id"]), kind, row))
    return sorted(found, key=lambda each: each[0], reverse=True)[:count]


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
