"""A push to a monorepo directory: onto its tip, or into a change list."""

from collections.abc import Iterable

from monotrunk.git import history
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.objects import EMPTY_TREE_ID, Commit
from monotrunk.git.protocol import Command
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.errors import empty_directory
from monotrunk.monorepo.lfs.pushed import link_pointers
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import Origin
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.tags import records as tag_records
from monotrunk.monorepo.transport.push_landing import (
    Start,
    check_creatable,
    land_push,
    non_fast_forward,
)
from monotrunk.monorepo.transport.push_limits import check_history
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import departures, tips
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError


async def push_directory(monorepo: Monorepo, push: Push) -> None:
    for command in push.request.commands:
        if reason := _forbidden(command, push.path, monorepo.is_trunk):
            push.refusals[command.ref] = reason
    push.screen_names()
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
        heads = {ref: await incoming.commit(target.oid) for ref, target in targets.items()}
        for ref, head in heads.items():
            if head.tree == EMPTY_TREE_ID:
                push.refusals[ref] = empty_directory().message
        with push.refusing_all():
            if not monorepo.is_trunk:
                await _propose(monorepo, push, incoming, heads)
            elif push.pending:
                await _land(monorepo, push, incoming, push.pending[0].old, heads[tips.MAIN])


def _forbidden(command: Command, path: str, is_trunk: bool) -> str | None:
    ref = command.ref
    if ref.startswith(tag_records.REF_PREFIX):
        return "tag pushes are not supported on monorepo; manage tags through the tag API"
    if ref == tips.MAIN and command.new is None:
        return "refusing to delete the main branch"
    if is_trunk and ref != tips.MAIN:
        return f"trunk push rejects ref '{ref}'; the only public branch is {tips.MAIN}"
    if path == paths.ROOT:
        return "pushes to / are not accepted; clone and push a directory below it"
    if not ref.startswith(tips.BRANCH_PREFIX) or command.new is None:
        return "push a commit to a branch name to open a change list; close one through the API"
    return None


async def _land(
    monorepo: Monorepo, push: Push, incoming: Incoming, old: str | None, head: Commit
) -> None:
    path, workspace = push.path, incoming.workspace
    # All that needs no lock comes first: ancestry, and what the other tips will say.
    if old and old not in head.parents and not await monorepo.repository.has_commit(old):
        raise non_fast_forward()
    limit = monorepo.config.monorepo.max_push_commits
    line = await history.first_parent_line(incoming, old, head.oid, limit) if old else None
    if old and line is None and not await history.is_ancestor(workspace, old, head.oid):
        raise non_fast_forward()
    tombstone = None if old else await _refuse_stale_clone(monorepo, push, incoming, [head])
    await check_history(incoming, path, old, [(head, old)])
    if not (old or head.parents):
        line = [head]
    await incoming.upload()
    try:
        await land_push(monorepo, push, incoming, head, Start(old, tombstone), line)
    except ApiError:
        if old:  # The directory may have gone since it was advertised.
            await _refuse_stale_clone(monorepo, push, incoming, [head])
        raise


async def _refuse_stale_clone(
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


async def _propose(
    monorepo: Monorepo, push: Push, incoming: Incoming, heads: dict[str, Commit]
) -> None:
    path, caller = push.path, push.caller
    await monorepo.materializer.ensure_tip(path)
    tip = await tips.committed(monorepo.database, path)
    bases: dict[str, str | None] = {}
    for ref, _, _ in push.pending:
        bases[ref] = tip and await history.merge_base(incoming.workspace, tip, heads[ref].oid)
        if tip and not bases[ref]:
            push.refusals[ref] = f"unrelated history: it shares no commit with {path}"
    refs = [command.ref for command in push.pending]
    if not refs:
        return
    if tip is None:
        await _refuse_stale_clone(monorepo, push, incoming, [heads[ref] for ref in refs])
    await check_history(incoming, path, tip, [(heads[ref], bases[ref]) for ref in refs])
    await incoming.upload()

    async def apply(batch: WriteBatch) -> list[str]:
        if tip is None:
            await check_creatable(monorepo.layout, batch, await tips.root_tree(batch), path, caller)
        batch.add_incoming(incoming)
        notes = []
        for ref in refs:
            origin = Origin(path, change_lists.label(caller.name), caller.name, ref)
            known = await change_lists.find_open(batch.transaction, origin)
            link = await change_lists.propose(batch, known, origin, bases[ref], heads[ref].oid)
            notes.append(f"{'Updated' if known else 'Opened'} change list {link}")
        return notes

    push.notes += await monorepo.write(apply, alone=bool(incoming.stored))
