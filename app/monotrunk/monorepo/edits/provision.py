"""`mkdir -p` that any number of callers may race."""

from monotrunk.auth.caller import Caller
from monotrunk.git.objects import Description
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits.drafts import Change, Draft, submit_edit
from monotrunk.monorepo.errors import path_conflict
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import trees
from monotrunk_models.monorepo import ProvisionPathResult


async def provision_path(monorepo: Monorepo, caller: Caller, path: str) -> ProvisionPathResult:
    paths.refuse(
        path,
        paths.character_fault(path)
        or paths.limit_fault(path)
        or paths.reserved_fault(path)
        or paths.spelling_fault(path),
    )
    writer = monorepo.access.writer(caller)
    writer.require(path)
    monorepo.layout.check_new_directory(path)

    async def edit(draft: Draft) -> ProvisionPathResult:
        batch = draft.batch
        existing = await trees.descend(batch, draft.root, path)
        if existing.is_blocked:
            raise path_conflict(path, existing.stopped_at)
        if existing.is_complete:
            return {"path": path, "created": False, "commit_id": None}
        writer.require(existing.stopped_at)
        await draft.work_in(existing.deepest, path, makes_directory=True)
        root = await trees.graft(batch, draft.root, path, trees.new_directory(batch).oid)
        landed = await draft.commit(
            Change(root, Description.now(f"provision {path}"), [existing.deepest])
        )
        return {"path": path, "created": True, "commit_id": landed.commit_id}

    return await submit_edit(monorepo, writer, edit)
