"""Matches the commits that wait, earliest first, and stores their claims and moved lines."""

import time
from collections.abc import Iterable
from contextlib import suppress

import orjson

from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.process import Priority
from monotrunk.provenance.candidates import match_commit
from monotrunk.provenance.commit_diffs import MAX_CHANGED_LINES, CommitDiff, diff_of
from monotrunk.provenance.commit_times import EditWindow, window_of
from monotrunk.provenance.index.rounds import STEP_SECONDS, HeldRound, in_turn, put_off_commit
from monotrunk.provenance.index.sparing import needs_diff
from monotrunk.provenance.origins import LineOrigin, moves_of, trace
from monotrunk.provenance.service import Provenance
from monotrunk.storage.database import Row

_STEP_ROWS = 50


class _NotStored(Exception):
    def __init__(self, commit: Row) -> None:
        self.commit = commit


async def take_notices(held: HeldRound) -> None:
    await held.fetch("provenance/notice_take")


async def match_some(provenance: Provenance) -> bool:
    """False if another process is at work."""
    try:
        return await in_turn(provenance, _match_due)
    except _NotStored as fault:
        assert isinstance(fault.__cause__, Exception)
        delay = put_off_commit(fault.__cause__, fault.commit["oid"])
        # In an outage this fails too, and the commit keeps its place.
        database = provenance.tenant.database
        await database.execute("provenance/commit_defer", fault.commit["id"], delay)
        return True


async def trace_moves(held: HeldRound) -> None:
    deadline = time.monotonic() + STEP_SECONDS
    for move in await held.fetch("provenance/move_list_due", _STEP_ROWS):
        try:
            origins, delay = await _origins_of(held.provenance, move), None
        except Exception as error:
            origins, delay = [], put_off_commit(error, move["oid"])
        text = orjson.dumps([list(origin) for origin in origins]).decode()
        await held.transaction.execute("provenance/move_set_origins", move["id"], text, delay)
        if time.monotonic() > deadline:
            return


async def _match_due(held: HeldRound) -> None:
    """Git goes first, so that an erasure never waits for it behind the claims' locks."""
    deadline, room = time.monotonic() + STEP_SECONDS / 2, MAX_CHANGED_LINES // 10
    diffs = []
    commit = None
    try:
        for commit in await held.fetch("provenance/commit_list_due", _STEP_ROWS):
            diff, window = await _read(held, commit)
            diffs.append((commit, diff, window))
            if (room := room - diff.line_count) < 0 or time.monotonic() > deadline:
                break
        for commit, diff, window in diffs:
            await _store(held, commit, diff, window)
    except Exception as error:
        if commit is None:
            raise
        raise _NotStored(commit) from error


async def _read(held: HeldRound, commit: Row) -> tuple[CommitDiff, EditWindow]:
    repository = held.provenance.monorepo.git.repository(commit["repo_id"])
    diff, window = CommitDiff([], {}), EditWindow(commit["opened_at"], commit["closed_at"])
    with suppress(RepositoryRemoved):
        stored = await repository.commit(commit["oid"])
        window = window_of(stored)
        if await needs_diff(held, repository, commit["scope"], stored):
            async with repository.workspace(priority=Priority.BACKGROUND) as workspace:
                diff = await diff_of(workspace, commit["scope"], stored)
    return diff, window


async def _origins_of(provenance: Provenance, move: Row) -> list[LineOrigin]:
    repository = provenance.monorepo.git.repository(move["repo_id"])
    with suppress(RepositoryRemoved):
        async with repository.workspace(priority=Priority.BACKGROUND) as workspace:
            parent = (await repository.commit(move["oid"])).parents[0]
            lines = move["old_path"], move["old_numbers"]
            return await trace(workspace, move["scope"], parent, *lines)
    return []


async def _store(held: HeldRound, commit: Row, diff: CommitDiff, window: EditWindow) -> None:
    transaction = held.transaction
    if window != (commit["opened_at"], commit["closed_at"]):
        await transaction.execute("provenance/commit_set_window", commit["id"], *window)
    repository = held.provenance.monorepo.git.repository(commit["repo_id"])
    matched = await match_commit(
        held.provenance.tenant, transaction, repository, commit["scope"], diff, window, commit["id"]
    )
    claims = [
        (edit_id, path, diff.blobs[path], _spaced(lines), _spaced(sorted(used)))
        for path, edit_id, lines, used in matched.claims
    ]
    await transaction.execute("provenance/commit_store_claims", commit["id"], *_columns(claims))
    if not commit["is_diffed"]:
        moves = [
            (path, diff.blobs[path], _spaced(numbers), old_path, _spaced(old_numbers))
            for path, numbers, old_path, old_numbers in moves_of(matched)
        ]
        await transaction.execute(
            "provenance/move_replace", commit["id"], *_columns(moves), commit["is_noticed"]
        )


def _columns(rows: Iterable[tuple[object, object, object, object, object]]) -> list[object]:
    return [*zip(*rows, strict=True)] or [()] * 5


def _spaced(numbers: Iterable[int]) -> str:
    """PostgreSQL has no array of arrays of different lengths."""
    return " ".join(map(str, numbers))
