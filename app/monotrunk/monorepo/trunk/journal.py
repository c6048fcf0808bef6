"""What a batch records beside its objects and refs, in the same transaction."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from monotrunk.monorepo.lfs.links import LinkChange, apply_changes
from monotrunk.storage.database import Connection, Database


class AuditRow(NamedTuple):
    kind: str
    requester: str
    path: str
    commit_id: str | None
    phase: str | None = None


class Landing(NamedTuple):
    kind: str
    actor: str
    repo_id: int
    path: str
    ref: str
    old: str | None
    new: str | None
    followers: Mapping[str, tuple[str | None, str | None]]  # Other tips that moved, from and to.
    changed_within: str | None = None  # A directory that holds every change, if `path` is wider.


class ScopedCommit(NamedTuple):
    """A commit, and the directory in whose clones it has this id."""

    oid: str
    scope: str


@dataclass
class Journal:
    audit: list[AuditRow] = field(default_factory=list)
    landings: list[Landing] = field(default_factory=list)
    originals: dict[ScopedCommit, ScopedCommit] = field(default_factory=dict)  # By copy.
    lfs_links: list[LinkChange] = field(default_factory=list)

    def add_copy(self, copy: ScopedCommit, original: ScopedCommit) -> None:
        if copy.oid != original.oid:
            self.originals.setdefault(copy, self.originals.get(original, original))

    def narrow(self, commit: str, directory: str) -> None:
        """Notes that the landing just made, of this commit, changed nothing outside a directory."""
        if self.landings and (last := self.landings[-1]).new == commit and last.path != directory:
            self.landings[-1] = last._replace(changed_within=directory)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        audit, landings, copies = len(self.audit), len(self.landings), len(self.originals)
        lfs_links = len(self.lfs_links)
        try:
            yield
        except Exception:
            del self.lfs_links[lfs_links:]
            del self.audit[audit:], self.landings[landings:]
            while len(self.originals) > copies:
                self.originals.popitem()
            raise

    async def store(self, transaction: Connection) -> None:
        """The last thing before the commit, since writers to all repositories take turns here."""
        await apply_changes(transaction, self.lfs_links)
        if not (self.audit or self.landings or self.originals):
            return
        copies = [(*copy, *original) for copy, original in self.originals.items()]
        landings = [
            (*each[:-2], orjson.dumps(each.followers).decode(), each.changed_within)
            for each in self.landings
        ]
        await transaction.execute(
            "monorepo/journal_append",
            *_columns(self.audit, len(AuditRow._fields)),
            *_columns(copies, 2 * len(ScopedCommit._fields)),
            *_columns(landings, len(Landing._fields)),
        )


async def originals_of(
    queries: Database | Connection, oids: Sequence[str]
) -> dict[str, ScopedCommit]:
    """For those of the commits that are copies."""
    rows = await queries.fetch("monorepo/commit_copy_find", oids) if oids else []
    return {oid: ScopedCommit(original, scope) for oid, original, scope in rows}


async def copies_in(database: Database, scope: str, originals: Sequence[str]) -> dict[str, str]:
    rows = await database.fetch("monorepo/commit_copy_find_in_scope", originals, scope)
    return {row["original_oid"]: row["oid"] for row in rows}


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[tuple[Any, ...]]:
    return list(zip(*rows, strict=True)) or [()] * width
