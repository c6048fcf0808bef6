"""What is known of the lines that a commit added to a file, from whichever clone it is asked."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

import orjson

from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk import trees
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.origins import LineOrigin, follow
from monotrunk.provenance.service import Provenance
from monotrunk.storage.database import Row


class FileVersion(NamedTuple):
    repo_id: int
    scope: str
    commit: str
    path: str  # In the monorepo.


LinePlace = tuple[FileVersion, int]


class ClaimedLine(NamedTuple):
    """In the commit that added it."""

    edit: int
    number: int
    edits: Mapping[int, int]  # Of that file's lines.

    def has_company(self) -> bool:
        """Whether a line next to it was the same edit's."""
        return self.edit in (self.edits.get(self.number - 1), self.edits.get(self.number + 1))

    def runs_on(self, step: int) -> bool:
        """Whether the next two lines in that direction were the same edit's."""
        return all(self.edits.get(self.number + n * step) == self.edit for n in (1, 2))


@dataclass
class Account:
    """By line number. A claim goes before a move."""

    edits: dict[int, int] = field(default_factory=dict)
    earlier: dict[int, LinePlace] = field(default_factory=dict)
    displaced: dict[int, LinePlace] = field(default_factory=dict)  # Where Git's blame leads.

    def add_moves(
        self,
        repo_id: int,
        scope: str,
        origins: Sequence[LineOrigin],
        numbers: Iterable[int],
        old_numbers: Iterable[int],
    ) -> None:
        for number, origin, there in follow(origins, numbers, old_numbers):
            places = self.earlier if number > 0 else self.displaced
            places[abs(number)] = FileVersion(repo_id, scope, origin.commit, origin.path), there


async def stored_accounts(
    provenance: Provenance, versions: Sequence[FileVersion], linked: Mapping[str, ScopedCommit]
) -> dict[FileVersion, Account]:
    """Only for those of which the index holds something. `linked` has the copies' originals."""
    originals = {v: linked.get(v.commit, ScopedCommit(v.commit, v.scope)) for v in versions}
    accounts = await _accounts(provenance, {v: (originals[v].oid, v.path) for v in versions})
    missing = {version: originals[version] for version in versions if version not in accounts}
    return accounts | await _accounts(provenance, await _counterparts(provenance, missing))


async def blob_of(repository: Repository, commit: ScopedCommit, path: str) -> str | None:
    if not paths.is_below(path, commit.scope):
        return None
    root = await repository.tree_of(commit.oid)
    entry = await trees.find(repository, root, paths.relative(path, commit.scope))
    return entry.oid if entry else None


async def _accounts(
    provenance: Provenance, stored_as: Mapping[FileVersion, tuple[str, str]]
) -> dict[FileVersion, Account]:
    if not stored_as:
        return {}
    tenant, versions = provenance.tenant, list(stored_as)
    asked = zip(*stored_as.values(), strict=True)
    accounts: dict[FileVersion, Account] = defaultdict(Account)
    for row in await tenant.database.fetch("provenance/account_list", *tenant.scope, *asked):
        account, numbers = accounts[versions[row["n"] - 1]], row["line_numbers"]
        if row["edit_id"] is not None:
            account.edits |= dict.fromkeys(numbers, row["edit_id"])
        else:
            origins = [LineOrigin(*each) for each in orjson.loads(row["origins"])]
            account.add_moves(row["repo_id"], row["scope"], origins, numbers, row["old_numbers"])
    return dict(accounts)


async def _counterparts(
    provenance: Provenance, originals: Mapping[FileVersion, ScopedCommit]
) -> dict[FileVersion, tuple[str, str]]:
    """Goes by time and content, for a copy that has no link or whose directory has moved."""
    tenant, repository = provenance.tenant, provenance.monorepo.git.repository
    times: dict[FileVersion, datetime] = {}
    for version in originals:
        commit = await repository(version.repo_id).commit(version.commit)
        times[version] = window_of(commit).closed_at
    if not times:
        return {}
    query = "provenance/account_list_times", *tenant.scope, list(set(times.values()))
    promising = {row["closed_at"] for row in await tenant.database.fetch(*query)}
    versions = [version for version, time in times.items() if time in promising]
    if not versions:
        return {}
    blobs = [
        await blob_of(repository(v.repo_id), ScopedCommit(v.commit, v.scope), v.path)
        for v in versions
    ]
    alike: dict[int, list[Row]] = defaultdict(list)
    for row in await tenant.database.fetch(
        "provenance/account_find_by_content", *tenant.scope, [times[v] for v in versions], blobs
    ):
        alike[row["n"] - 1].append(row)
    found = {}
    for at, rows in alike.items():
        version, original = versions[at], originals[versions[at]]
        has_moved = await blob_of(repository(version.repo_id), original, version.path) != blobs[at]
        if same := _same_file(rows, original, version.path, has_moved):
            found[version] = same["oid"], same["path"]
    return found


def _same_file(rows: list[Row], original: ScopedCommit, path: str, has_moved: bool) -> Row | None:
    """Within one history, a file with the same content is another file, and has its own account."""
    if not has_moved:
        rows = [
            row
            for row in rows
            if row["scope"] != original.scope
            and (row["oid"] == original.oid or row["path"] == path)
        ]
    name = paths.split(path)[1]
    return min(
        rows,
        key=lambda row: (row["oid"] != original.oid, paths.split(row["path"])[1] != name),
        default=None,
    )
