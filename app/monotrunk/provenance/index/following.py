"""Notes each commit that reaches a main branch, once for each original."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.objects import Commit
from monotrunk.git.pack_log import MONOREPO_ID, RepositoryRemoved
from monotrunk.git.process import Priority
from monotrunk.git.repository import Repository
from monotrunk.monorepo.imports.removal import REMOVAL_KIND
from monotrunk.monorepo.trunk.tips import source_named_in
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.index.rounds import HeldRound, put_off_commit
from monotrunk.storage.database import Row

_STEP_LANDINGS = 1000
_STEP_COMMITS = 4000
_SHORT_LANDING_COMMITS = 16
# How long after its landing's record a commit's window can close, if the nodes' clocks differ.
_LATEST_CLOSE = timedelta(minutes=10)


class _Landed(NamedTuple):
    repo_id: int
    scope: str
    oid: str
    opened_at: datetime
    closed_at: datetime


async def follow_landings(held: HeldRound) -> None:
    """Stops at one that needs git, which becomes a walk."""
    landed: list[_Landed] = []
    last = held.landing_id
    for row in await held.transaction.fetch("provenance/landing_list_next", last, _STEP_LANDINGS):
        last = row["id"]
        if row["kind"] == REMOVAL_KIND:
            for removed in await held.fetch("provenance/import_list_removed"):
                await held.fetch("provenance/commit_delete", removed["repo_id"], None)
        if not row["is_main"]:
            continue
        if row["is_api_edit"]:
            # Reading it would cost a good part of what making it did. Matching sets its true times.
            closed_at = row["created_at"] + _LATEST_CLOSE
            landed.append(_Landed(row["repo_id"], row["scope"], row["new_oid"], *[closed_at] * 2))
            continue
        if (short := await _short_landing(_repository(held, row), row)) is None:
            stretch = (row[name] for name in ("repo_id", "scope", "old_oid", "new_oid"))
            await held.fetch("provenance/walk_insert", *stretch)
            break
        landed += short
    await _note(held, landed)
    await held.fetch("provenance/round_advance", last)


async def walk_on(held: HeldRound) -> None:
    for walk in await held.fetch("provenance/walk_get_next"):
        done = walk["commits_done"]
        try:
            landed, lost, total = await _walked(_repository(held, walk), walk)
        except RepositoryRemoved:
            landed, lost, total = [], [], 0
        except Exception as error:
            delay = put_off_commit(error, walk["new_oid"])
            await held.fetch("provenance/walk_advance", walk["id"], done, delay)
            return
        if lost:
            await held.fetch("provenance/commit_delete", walk["repo_id"], lost)
        await _note(held, landed)
        if (done := done + _STEP_COMMITS) < total:
            await held.fetch("provenance/walk_advance", walk["id"], done, timedelta())
        else:
            await held.fetch("provenance/walk_delete", walk["id"])


def _repository(held: HeldRound, stretch: Row) -> Repository:
    return held.provenance.monorepo.git.repository(stretch["repo_id"])


async def _short_landing(repository: Repository, landing: Row) -> list[_Landed] | None:
    old, new = landing["old_oid"], landing["new_oid"]
    with suppress(
        Exception
    ):  # A walk meets the same fault, and can wait without holding others up.
        line = old and await history.first_parent_line(repository, old, new, _SHORT_LANDING_COMMITS)
        if line and all(len(commit.parents) == 1 for commit in line):
            return await _originals(repository, landing["scope"], line)
    return None


async def _walked(repository: Repository, walk: Row) -> tuple[list[_Landed], list[str], int]:
    """The next commits, those that a forced push dropped, and how many the whole walk has."""
    old, new, done = walk["old_oid"], walk["new_oid"], walk["commits_done"]
    async with repository.workspace(priority=Priority.BACKGROUND) as workspace:
        oids = await history.oldest_first(workspace, old, new) if new else []
        may_lose = old and not done and repository.id != MONOREPO_ID
        lost = await history.commits_since(workspace, new, [old]) if may_lose else []
        wanted = oids[done : done + _STEP_COMMITS]
        landed = []
        async for stored in workspace.read_objects(wanted):
            commit = Commit.read(stored.oid, stored.data)
            landed += await _originals(repository, walk["scope"], [commit])
    return landed, lost, len(oids)


async def _originals(
    repository: Repository, scope: str, commits: Sequence[Commit]
) -> list[_Landed]:
    """Leaves out the copies that are marked as such. The query leaves out those that are linked."""
    landed = []
    for commit in commits:
        source = source_named_in(commit) if repository.id == MONOREPO_ID else None
        if not (source and await repository.has_commit(source.oid)):
            landed.append(_Landed(repository.id, scope, commit.oid, *window_of(commit)))
    return landed


async def _note(held: HeldRound, landed: Sequence[_Landed]) -> None:
    if landed:
        await held.fetch("provenance/commit_insert", *zip(*dict.fromkeys(landed), strict=True))
