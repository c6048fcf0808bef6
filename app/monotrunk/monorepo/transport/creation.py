"""What a push or a merge must satisfy to bring a missing directory into being."""

from collections.abc import Iterable

from monotrunk.auth.caller import Caller
from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import Commit
from monotrunk.git.repository import ObjectReader
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, path_conflict
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import departures, tips, trees
from monotrunk.web.errors import ApiError


def non_fast_forward() -> ApiError:
    return conflict("non-fast-forward: run git pull --rebase and push again")


async def check_creatable(
    layout: Layout, reader: ObjectReader, root: Tree, path: str, caller: Caller
) -> None:
    """Refuses unless the caller may bring the missing directory at `path` into being."""
    paths.refuse(path, paths.reserved_fault(path))
    layout.check_new_directory(path)
    if not layout.can_have_tip(path):
        raise layout.not_allowed(path)
    existing = await trees.descend(reader, root, path)
    if not existing.is_literal:
        paths.refuse(path, "a name in it is not UTF-8; clone a directory above that")
    if existing.is_blocked:
        raise path_conflict(path, existing.stopped_at)
    if existing.is_complete:
        raise non_fast_forward()
    caller.require(existing.stopped_at)


async def refuse_stale_clone(
    monorepo: Monorepo, push: Push, incoming: Incoming, heads: Iterable[Commit]
) -> str | None:
    """Refuses the history of a directory that is gone. Returns the tombstone that it went by."""
    repository = monorepo.repository
    tombstone = await tips.committed_tombstone(monorepo.database, push.path)
    if tombstone and departures.RESTORE_OPTION not in push.request.options:
        await repository.catch_up()
        for head in heads:
            if await history.merge_base(incoming.workspace, tombstone, head.oid):
                raise await departures.stale_clone(repository, push.caller, push.path)
    return tombstone
