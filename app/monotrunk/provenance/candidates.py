"""Finds the edits that may explain a commit, and has them matched."""

import asyncio
from collections.abc import Sequence

from monotrunk.capture.paths import as_prefix
from monotrunk.capture.tenant import Tenant
from monotrunk.git.repository import Repository
from monotrunk.provenance.commit_diffs import CommitDiff, read_whole
from monotrunk.provenance.commit_times import EditWindow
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
    if not growing:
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
    edits = await asyncio.to_thread(lambda: [_candidate(row, diff.addresses) for row in rows])
    files = await read_whole(repository, diff, {each.path for each in edits if each.lines.is_blind})
    return await asyncio.to_thread(match, files, edits)


def _triples_of(files: Sequence[FileDiff]) -> list[int]:
    """A sample of very many still meets every long run."""
    hashes = [each for file in files for each in triples({**file.kept, **file.added}, file.added)]
    return hashes[:: len(hashes) // _MAX_TRIPLES + 1]


def _candidate(row: Row, addresses: frozenset[str]) -> CandidateEdit:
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
    )
