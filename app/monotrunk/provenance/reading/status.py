"""How far behind the index is, in what a caller may read."""

from monotrunk.auth.caller import Caller
from monotrunk.capture.paths import as_prefix
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk import trees
from monotrunk.provenance.service import Provenance
from monotrunk_models.provenance import IndexStatus


async def index_status(provenance: Provenance, caller: Caller) -> IndexStatus:
    tenant, reader = provenance.tenant, provenance.admit(caller)
    row = await tenant.database.fetch_one(
        "provenance/status_get",
        *(*tenant.scope, caller.prefixes, caller.readable_producer, caller.readable_uploader),
        [as_prefix(each) for each in reader.read],
        list({above for each in reader.read for above in paths.lineage(each)[:-1]}),
    )
    assert row
    repository = provenance.monorepo.repository
    above = [await _concerns(repository, reader, *each) for each in row["landings_above"]]
    return {"sessions_behind": row["sessions"], "landings_behind": row["landings"] + sum(above)}


async def _concerns(
    repository: Repository, reader: Caller, scope: str, old: str | None, new: str
) -> bool:
    """Whether a write above the reader's directories changed one. A lone commit is given twice."""
    if old == new:
        old = next(iter((await repository.commit(new)).parents), None)
    for directory in reader.read:
        if paths.is_below(directory, scope):
            inside = paths.relative(directory, scope)
            before, after = [
                each
                and await trees.directory_id(repository, await repository.tree_of(each), inside)
                for each in (old, new)
            ]
            if before != after:
                return True
    return False
