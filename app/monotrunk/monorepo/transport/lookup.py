"""Which repository serves a path: an ImportRepo, or a directory, given a tip if it has none."""

from monotrunk.auth.caller import ANONYMOUS, Caller
from monotrunk.git.repository import Repository, Snapshot
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.errors import not_found, quoted
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.creation import check_creatable
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.web.errors import ApiError


async def find_repository(
    monorepo: Monorepo, caller: Caller, path: str
) -> tuple[Repository, Snapshot]:
    """The repository and what it advertises, for a caller who has been admitted."""
    if not caller.may_read(path):  # The same answer whether or not anything is there.
        raise not_found(f"no repository at {quoted(path)} that this token may read")
    if monorepo.layout.is_in_imports(path):
        monorepo.layout.check_import_path(path)
        imported = await monorepo.import_at(path)
        if imported is None:
            raise not_found(f"no ImportRepo at {quoted(path)}")
        return imported.repository, await imported.repository.snapshot(paths.ROOT)
    repository = monorepo.repository
    while True:
        snapshot = await repository.snapshot(path)
        if any(ref.name == tips.MAIN for ref in snapshot.refs):
            return repository, await scopes.visible_refs(caller, repository, snapshot)
        # One root decides both questions, so a directory made meanwhile is never a 404.
        root = await repository.tree_of(await tips.committed_root(monorepo.database))
        is_directory = await trees.directory_id(repository, root, path)
        if not (is_directory and monorepo.layout.can_have_tip(path)):
            break
        await monorepo.materializer.ensure_tip(path, lambda: monorepo.access.ration(caller))
    try:
        await check_creatable(monorepo.layout, repository, root, path, ANONYMOUS)
    except ApiError as refusal:
        raise not_found(refusal.message) from None
    # A branch or change list may be about to create the path. Its tags and tombstone stay hidden.
    proposals = [
        ref for ref in snapshot.refs if ref.name.startswith(("refs/cl/", tips.BRANCH_PREFIX))
    ]
    return repository, snapshot._replace(refs=proposals)
