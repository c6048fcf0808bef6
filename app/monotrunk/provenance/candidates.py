"""Finds the edits that may explain a commit, and has them matched."""

import asyncio
from collections.abc import Sequence

from monotrunk.capture.paths import as_prefix
from monotrunk.capture.tenant import Tenant
from monotrunk.git.repository import Repository
from monotrunk.provenance.commit_authors import addresses_of
from monotrunk.provenance.commit_diffs import CommitDiff, read_whole
from monotrunk.provenance.commit_times import EditTimes, EditWindow, times_of
from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.edits import CandidateEdit
from monotrunk.provenance.matching.rules import Matched, match
from monotrunk.storage.database import Connection, Database, Row
from monotrunk.transcripts.added_lines import shared_length
from monotrunk.transcripts.keyed_edits import KeyedEdit
from monotrunk.transcripts.line_keys import triples
from monotrunk.web.scalars import MAX_INT

_MAX_EDITS_OF_A_PATH = 2000
_MAX_OTHER_PATHS = 200
_MAX_TRIPLES = 20_000
_MAX_KEY_BYTES = 8 * 1024 * 1024


async def match_commit(
    tenant: Tenant,
    queries: Database | Connection,
    repository: Repository,
    scope: str,
    diff: CommitDiff,
    window: EditWindow,
    commit_id: int = MAX_INT,
) -> Matched:
    """Without an id, it comes after every commit of its time that is on a main branch."""
    growing = [file for file in diff.files if any(block.added for block in file.blocks)]
    if not (growing and diff.commit):
        return Matched([], {})
    own = list({name: None for file in growing for name in (file.path, file.old_path)})
    hashes = await asyncio.to_thread(_triples_of, growing)
    elsewhere: list[Row] = []
    if hashes:
        elsewhere = await queries.fetch(
            "provenance/edit_find_by_triples",
            *(*tenant.scope, *window, hashes, as_prefix(scope), len(own) + _MAX_OTHER_PATHS),
        )
    rows = await queries.fetch(
        "provenance/edit_list_candidates",
        *(*tenant.scope, *window),
        list(dict.fromkeys([*own, *(row["path"] for row in elsewhere)])),
        *(len(own), commit_id, window.committed_by, _MAX_EDITS_OF_A_PATH, _MAX_KEY_BYTES),
    )
    parent = (
        await repository.commit(diff.commit.parents[0]) if rows and diff.commit.parents else None
    )
    addresses, times = addresses_of(diff.commit), times_of(diff.commit, parent)
    edits = await asyncio.to_thread(_candidates, rows, addresses, times)
    # An edit of another name may be one of a file that the commit has under its new name.
    paths = {each.path for each in edits}
    files = await read_whole(repository, diff, paths if paths <= set(own) else set(own))
    return await asyncio.to_thread(match, files, edits)


def _triples_of(files: Sequence[FileDiff]) -> list[int]:
    """A sample of very many still meets every long run."""
    hashes = [each for file in files for each in triples({**file.kept, **file.added}, file.added)]
    return hashes[:: len(hashes) // _MAX_TRIPLES + 1]


def _candidates(
    rows: Sequence[Row], addresses: frozenset[str], times: EditTimes
) -> list[CandidateEdit]:
    edits = (_candidate(row, addresses, times) for row in rows)
    return [edit for edit in edits if not (edit.is_outsider and edit.is_stale)]


def _candidate(row: Row, addresses: frozenset[str], times: EditTimes) -> CandidateEdit:
    path, lines = row["path"], KeyedEdit.load(row["line_keys"])
    local = row["local_path"].split("/")
    clone = "/".join(local[: len(local) - shared_length(local[::-1], path.split("/")[::-1])])
    is_outsider = bool(addresses and row["git_email"]) and row["git_email"] not in addresses
    return CandidateEdit(
        row["id"],
        f"{row['git_email']} {clone}",
        row["family"],
        path,
        row["reach"],
        lines,
        row["used"],
        is_outsider,
        is_late=row["earliest_at"] > times.authored_by,
        is_stale=row["latest_at"] < times.usual_since,
        is_passed_over=bool(times.last_commit_at and row["latest_at"] < times.last_commit_at),
        prompt=(row["capture_id"], row["prompt_turn"]),
    )
