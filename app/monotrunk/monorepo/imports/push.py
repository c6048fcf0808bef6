"""A push to an ImportRepo. The first one registers the repository and mounts it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from monotrunk.git import registry
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.objects import Description
from monotrunk.git.pack_log import START
from monotrunk.git.process import Priority
from monotrunk.git.protocol import Command
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, import_removed, quoted
from monotrunk.monorepo.imports.protection import guard_push
from monotrunk.monorepo.lfs.pushed import link_pointers
from monotrunk.monorepo.review.change_lists import none_in_import
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.tags.pushed import describe_tags, store_tags
from monotrunk.monorepo.tags.records import REF_PREFIX, TagRecord
from monotrunk.monorepo.transport.push_options import REVIEW
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import landing, tips, trees
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.tips import BRANCH_PREFIX
from monotrunk.monorepo.trunk.writer import WriteBatch

MOUNT_KIND = "import_repo.mount"

_STALE = "IMPORT_REPO_STALE_REF"


@dataclass(frozen=True)
class _Checked:
    """A push whose objects are sound, ready for the writer."""

    push: Push
    incoming: Incoming
    tags: Mapping[str, TagRecord]  # By ref name.


async def push_import(monorepo: Monorepo, push: Push, imported: ImportRepo | None) -> None:
    push.screen_names()
    with push.refusing_all():
        if monorepo.has_branches and REVIEW in push.request.options:
            raise none_in_import()
        while imported is None:
            if await _register(monorepo, push):
                return
            # Another first push won the race, so this one updates that repository.
            imported = await monorepo.import_at(push.path)
        with imported.while_live():
            await _update(monorepo, push, imported.repository)


async def _update(monorepo: Monorepo, push: Push, repository: Repository) -> None:
    async def apply(batch: WriteBatch) -> dict[str, str]:
        snapshot = await repository.snapshot(paths.ROOT, batch.transaction)
        refusals = push.judge(push.pending, snapshot.ids, _STALE)
        if guard:
            refusals |= guard.refusals_beside(refusals, snapshot.default_branch)
        await _store(batch, checked, refusals, snapshot.ids, snapshot.default_branch, bool(guard))
        return refusals

    async with repository.workspace() as workspace, quarantine(repository, workspace) as incoming:
        checked, guard = await _check(push, incoming), None
        if monorepo.protection.overlaps(push.path):
            guard = await guard_push(push, repository, workspace, checked.tags)
        await link_pointers(monorepo, push, incoming, repository)
        if push.pending:
            push.refusals |= await monorepo.writers.submit(repository, apply, alone=True)


async def _register(monorepo: Monorepo, push: Push) -> bool:
    """False if the path has a repository by the time the write runs."""
    path, resources = push.path, monorepo.git.resources
    paths.refuse(path, paths.reserved_fault(path))
    if any(command.old for command in push.pending):
        raise import_removed(path)  # The client was shown refs that are no longer there.
    repository = Repository(secrets.randbelow(2**63 - 1) + 1, resources)

    async def apply(batch: WriteBatch) -> bool:
        transaction = batch.transaction
        if await transaction.fetch_one("monorepo/import_find_deepest", [path]):
            return False
        await _mount(batch, path, push.caller.name)
        await registry.create(transaction, repository.id)
        await transaction.execute("monorepo/import_create", repository.id, path)
        own = WriteBatch(repository, transaction, START, {})
        own.journal = batch.journal
        await _store(own, checked, {}, {}, tips.MAIN)
        await own.append()
        return True

    with resources.workspace(Priority.REQUEST) as workspace:
        async with quarantine(repository, workspace) as incoming:
            checked = await _check(push, incoming)
            push.refusals |= push.judge(push.pending, {}, _STALE)
            if not any(new and ref.startswith(BRANCH_PREFIX) for ref, _, new in push.pending):
                raise conflict("a new ImportRepo needs a branch; push one first")
            await link_pointers(monorepo, push, incoming, None)
            return await monorepo.write(apply)


async def _mount(batch: WriteBatch, path: str, actor: str) -> None:
    root = await tips.root_tree(batch)
    existing = await trees.descend(batch, root, path)
    if existing.is_complete or existing.is_blocked:
        raise conflict(
            f"IMPORT_REPO_PATH_OCCUPIED: {quoted(path)} already holds content "
            "that is not this ImportRepo"
        )
    root = await trees.graft(batch, root, path, trees.new_directory(batch).oid)
    # The push's own rows tell of it in the audit, and a mount point holds nothing to review.
    cause = Cause(MOUNT_KIND, actor, is_audited=False, cleared=batch.protection.all_paths)
    description = Description.now(f"Mount ImportRepo {path}")
    await landing.land_root(batch, cause, paths.ROOT, root, description)  # No other tip sees it.


async def _check(push: Push, incoming: Incoming) -> _Checked:
    targets = await push.unpack(incoming)
    checked = _Checked(push, incoming, await describe_tags(incoming, targets))
    if push.pending:
        await incoming.upload()
    return checked


async def _store(
    batch: WriteBatch,
    checked: _Checked,
    refusals: Mapping[str, str],
    existing: Mapping[str, str],
    default_branch: str,
    keeps_default: bool = False,
) -> None:
    push = checked.push
    accepted = [command for command in push.pending if command.ref not in refusals]
    if not accepted or (refusals and push.is_atomic):
        return
    batch.add_incoming(checked.incoming)
    await store_tags(batch, paths.ROOT, accepted, checked.tags)
    for command in accepted:
        land = landing.record if command.ref.startswith(REF_PREFIX) else landing.land_in_import
        land(batch, Cause("push", push.caller.name), push.path, RefMove(*command))
    chosen = _choose_default(default_branch, existing, accepted)
    if chosen != default_branch and not (keeps_default and default_branch in existing):
        await registry.set_default_branch(batch.transaction, batch.repository.id, chosen)


def _choose_default(current: str, existing: Mapping[str, str], accepted: Sequence[Command]) -> str:
    refs = dict(existing) | {ref: new for ref, _, new in accepted}
    candidates = (tips.MAIN, "refs/heads/master", current, *refs)
    return next(
        (name for name in candidates if refs.get(name) and name.startswith(BRANCH_PREFIX)), current
    )
