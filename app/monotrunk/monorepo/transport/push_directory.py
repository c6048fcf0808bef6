"""A push to a monorepo directory: onto its tip, into a change list, or to branches and tags."""

from monotrunk.git import history
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.monorepo import scopes
from monotrunk.monorepo.errors import empty_directory
from monotrunk.monorepo.lfs.pushed import link_pointers
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import Origin
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.creation import (
    check_creatable,
    non_fast_forward,
    refuse_stale_clone,
)
from monotrunk.monorepo.transport.push_commands import screen_commands
from monotrunk.monorepo.transport.push_landing import Start, land_push
from monotrunk.monorepo.transport.push_limits import check_history
from monotrunk.monorepo.transport.push_side_refs import SideRefs, is_side_ref
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError


async def push_directory(monorepo: Monorepo, push: Push) -> None:
    screen_commands(monorepo, push)
    if not push.pending:
        return
    repository = monorepo.repository
    async with (
        await scopes.reach_workspace(push.caller, repository) as workspace,
        quarantine(repository, workspace) as incoming,
    ):
        targets = await push.unpack(incoming)
        if push.caller.is_confined:  # All that it named is now known to be within its reach.
            await repository.lend_to(workspace)
        await link_pointers(monorepo, push, incoming, repository)
        branches = (ref for ref in targets if ref.startswith(tips.BRANCH_PREFIX))
        heads = {ref: await incoming.commit(targets[ref].oid) for ref in branches}
        for ref, head in heads.items():
            if head.tree == EMPTY_TREE_ID:
                push.refusals[ref] = empty_directory().message
        side = SideRefs(monorepo, push, incoming)
        with push.refusing(side.commands):
            await side.check(targets)
        is_stored = await _store_together(monorepo, push, incoming, heads, side)
        if side.commands and not is_stored:
            with push.refusing(side.commands, side.refusals):
                await side.store_alone()
                is_stored = True
        if is_stored:
            push.refusals |= side.refusals
            push.notes += side.notes


async def _store_together(
    monorepo: Monorepo, push: Push, incoming: Incoming, heads: dict[str, Commit], side: SideRefs
) -> bool:
    """Lands `main` or makes the proposals, with the side refs. False if nothing was stored."""
    own = [each for each in push.pending if not is_side_ref(monorepo, each.ref)]
    with push.refusing(own, side.refusals):
        if own and monorepo.is_trunk:
            await _land(monorepo, push, incoming, own[0].old, heads[tips.MAIN], side)
            return True
        if own:
            return await _propose(
                monorepo, push, incoming, {ref: heads[ref] for ref, _, _ in own}, side
            )
    return False


async def _land(
    monorepo: Monorepo,
    push: Push,
    incoming: Incoming,
    old: str | None,
    head: Commit,
    side: SideRefs,
) -> None:
    path, workspace = push.path, incoming.workspace
    # All that needs no lock comes first: ancestry, and what the other tips will say.
    if old and old not in head.parents and not await monorepo.repository.has_commit(old):
        raise non_fast_forward()
    limit = monorepo.config.monorepo.max_push_commits
    line = await history.first_parent_line(incoming, old, head.oid, limit) if old else None
    if old and line is None and not await history.is_ancestor(workspace, old, head.oid):
        raise non_fast_forward()
    tombstone = None if old else await refuse_stale_clone(monorepo, push, incoming, [head])
    await check_history(incoming, path, old, [(head, old)])
    if not (old or head.parents):
        line = [head]
    await incoming.upload()
    try:
        await land_push(monorepo, push, incoming, head, Start(old, tombstone), line, side)
    except ApiError:
        if old:  # The directory may have gone since it was advertised.
            await refuse_stale_clone(monorepo, push, incoming, [head])
        raise


async def _propose(
    monorepo: Monorepo, push: Push, incoming: Incoming, heads: dict[str, Commit], side: SideRefs
) -> bool:
    path, caller = push.path, push.caller
    await monorepo.materializer.ensure_tip(path)
    tip = await tips.committed(monorepo.database, path)
    await monorepo.repository.catch_up()  # Git must see this tip, which may have moved just now.
    bases: dict[str, str | None] = {}
    for ref in heads:
        bases[ref] = tip and await history.merge_base(incoming.workspace, tip, heads[ref].oid)
        if tip and not bases[ref]:
            push.refusals[ref] = change_lists.unrelated(path).message
    refs = [ref for ref, _, _ in push.pending if ref in heads]
    if not refs:
        return False
    if tip is None:
        await refuse_stale_clone(monorepo, push, incoming, [heads[ref] for ref in refs])
    await check_history(incoming, path, tip, [(heads[ref], bases[ref]) for ref in refs])
    await incoming.upload()

    async def apply(batch: WriteBatch) -> list[str]:
        if tip is None:
            await check_creatable(monorepo.layout, batch, await tips.root_tree(batch), path, caller)
        batch.add_incoming(incoming)
        notes = []
        async with side.along(batch):
            for ref in refs:
                origin = Origin(path, change_lists.label(caller.name), caller.name, ref)
                known = await change_lists.find_open(batch.transaction, origin)
                link = await change_lists.propose(batch, known, origin, bases[ref], heads[ref].oid)
                notes.append(f"{'Updated' if known else 'Opened'} change list {link}")
        return notes

    push.notes += await monorepo.write(apply, alone=bool(incoming.stored))
    return True
