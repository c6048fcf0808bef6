"""A push to an ImportRepo. The first one registers the repository and mounts it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from monotrunk.git import registry
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.names import enclosing_refs
from monotrunk.git.objects import TAG, Description
from monotrunk.git.pack_log import START
from monotrunk.git.process import Priority
from monotrunk.git.protocol import Command
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import ObjectInfo
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict, import_removed, quoted
from monotrunk.monorepo.lfs.pushed import link_pointers
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.tags import records as tag_records
from monotrunk.monorepo.tags.records import REF_PREFIX, TagRecord
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import landing, tips, trees
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.tips import BRANCH_PREFIX
from monotrunk.monorepo.trunk.writer import WriteBatch

MOUNT_KIND = "import_repo.mount"


@dataclass(frozen=True)
class _Checked:
    """A push whose objects are sound, ready for the writer."""

    push: Push
    incoming: Incoming
    tags: Mapping[str, TagRecord]  # By ref name.


async def push_import(monorepo: Monorepo, push: Push, imported: ImportRepo | None) -> None:
    push.screen_names()
    with push.refusing_all():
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
        refusals = _judge(push, snapshot.ids)
        await _store(batch, checked, refusals, snapshot.ids, snapshot.default_branch)
        return refusals

    async with repository.workspace() as workspace, quarantine(repository, workspace) as incoming:
        checked = await _check(push, incoming)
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
            push.refusals |= _judge(push, {})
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
    cause = Cause(MOUNT_KIND, actor, is_audited=False)  # The push's own rows tell of it.
    description = Description.now(f"Mount ImportRepo {path}")
    await landing.land_root(batch, cause, paths.ROOT, root, description)  # No other tip sees it.


async def _check(push: Push, incoming: Incoming) -> _Checked:
    targets = await push.unpack(incoming)
    tags = {ref: info for ref, info in targets.items() if ref.startswith(REF_PREFIX)}
    checked = _Checked(push, incoming, await _describe_tags(incoming, tags))
    if push.pending:
        await incoming.upload()
    return checked


async def _describe_tags(
    incoming: Incoming, tags: Mapping[str, ObjectInfo]
) -> dict[str, TagRecord]:
    records = {
        ref: TagRecord.lightweight(ref.removeprefix(REF_PREFIX), info) for ref, info in tags.items()
    }
    annotated = [ref for ref, info in tags.items() if info.kind == TAG]
    if annotated:
        ids = [tags[ref].oid for ref in annotated]
        peeled = await incoming.workspace.describe([f"{oid}^{{}}" for oid in ids])
        objects = [each async for each in incoming.workspace.read_objects(ids)]
        for ref, stored, target in zip(annotated, objects, peeled, strict=True):
            assert target, "the pack was checked for connectivity"
            records[ref] = TagRecord.pushed(records[ref].name, stored, target)
    return records


def _judge(push: Push, existing: Mapping[str, str]) -> dict[str, str]:
    """Why refs cannot move: each update is a compare-and-swap, and names must fit together."""
    refusals = {
        ref: f"IMPORT_REPO_STALE_REF: {quoted(ref)} changed since it was advertised; "
        "fetch and push again"
        for ref, old, _ in push.pending
        if existing.get(ref) != old
    }
    fresh = [command for command in push.pending if command.ref not in refusals]
    names = existing.keys() - {ref for ref, _, new in fresh if new is None}
    inside = {outer: name for name in names for outer in enclosing_refs(name)}
    for ref in (ref for ref, old, new in fresh if new and not old):
        outer = enclosing_refs(ref)
        if other := inside.get(ref) or next(filter(names.__contains__, outer), None):
            refusals[ref] = f"'{other}' exists, so '{ref}' cannot be created"
        else:
            names.add(ref)
            inside.update(dict.fromkeys(outer, ref))
    return refusals


async def _store(
    batch: WriteBatch,
    checked: _Checked,
    refusals: Mapping[str, str],
    existing: Mapping[str, str],
    default_branch: str,
) -> None:
    push = checked.push
    accepted = [command for command in push.pending if command.ref not in refusals]
    if not accepted or (refusals and push.is_atomic):
        return
    batch.add_incoming(checked.incoming)
    tags = [command for command in accepted if command.ref.startswith(REF_PREFIX)]
    deleted = [ref.removeprefix(REF_PREFIX) for ref, _, new in tags if new is None]
    await tag_records.delete(batch, paths.ROOT, deleted)
    await tag_records.store(batch, paths.ROOT, [checked.tags[ref] for ref, _, new in tags if new])
    for command in accepted:
        land = landing.record if command.ref.startswith(REF_PREFIX) else landing.land_in_import
        land(batch, Cause("push", push.caller.name), push.path, RefMove(*command))
    chosen = _choose_default(default_branch, existing, accepted)
    if chosen != default_branch:
        await registry.set_default_branch(batch.transaction, batch.repository.id, chosen)


def _choose_default(current: str, existing: Mapping[str, str], accepted: Sequence[Command]) -> str:
    refs = dict(existing) | {ref: new for ref, _, new in accepted}
    candidates = (tips.MAIN, "refs/heads/master", current, *refs)
    return next(
        (name for name in candidates if refs.get(name) and name.startswith(BRANCH_PREFIX)), current
    )
