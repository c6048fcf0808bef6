"""`mkdir -p` that any number of callers may race."""

from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git.objects import Description
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits.drafts import Change, Draft, submit_edit
from monotrunk.monorepo.errors import path_conflict
from monotrunk.monorepo.handlers.envelope import read_json, success
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import trees
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import ProvisionPathRequest, ProvisionPathResult


async def provision_path(monorepo: Monorepo, request: ApiRequest) -> Response:
    body: ProvisionPathRequest = await read_json(request)
    path = body["path"]
    paths.refuse(
        path,
        paths.character_fault(path)
        or paths.limit_fault(path)
        or paths.reserved_fault(path)
        or paths.spelling_fault(path),
    )
    caller = monorepo.access.writer(caller_of(request))
    caller.require(path)
    monorepo.layout.check_new_directory(path)

    async def edit(draft: Draft) -> ProvisionPathResult:
        batch = draft.batch
        existing = await trees.descend(batch, draft.root, path)
        if existing.is_blocked:
            raise path_conflict(path, existing.stopped_at)
        if existing.is_complete:
            return {"path": path, "created": False, "commit_id": None}
        caller.require(existing.stopped_at)
        await draft.work_in(existing.deepest, path, makes_directory=True)
        root = await trees.graft(batch, draft.root, path, trees.new_directory(batch).oid)
        landed = await draft.commit(
            Change(root, Description.now(f"provision {path}"), [existing.deepest])
        )
        return {"path": path, "created": True, "commit_id": landed.commit_id}

    return success(await submit_edit(monorepo, caller, edit))
