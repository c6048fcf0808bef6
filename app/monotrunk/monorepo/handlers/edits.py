"""The routes that change files and directories."""

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.edits import entries, provision, save
from monotrunk.monorepo.handlers.envelope import read_json
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import (
    CreateEntryRequest,
    CreateEntryResult,
    DeleteEntryRequest,
    DeleteEntryResult,
    MoveEntryRequest,
    MoveEntryResult,
    ProvisionPathRequest,
    ProvisionPathResult,
    SaveFileRequest,
    SaveFileResult,
)


async def create_entry(monorepo: Monorepo, request: ApiRequest) -> CreateEntryResult:
    body = await read_json(request, CreateEntryRequest)
    return await entries.create_entry(monorepo, caller_of(request), body)


async def delete_entry(monorepo: Monorepo, request: ApiRequest) -> DeleteEntryResult:
    body = await read_json(request, DeleteEntryRequest)
    return await entries.delete_entry(monorepo, caller_of(request), body)


async def move_entry(monorepo: Monorepo, request: ApiRequest) -> MoveEntryResult:
    body = await read_json(request, MoveEntryRequest)
    return await entries.move_entry(monorepo, caller_of(request), body)


async def save_file(monorepo: Monorepo, request: ApiRequest) -> SaveFileResult:
    body = await read_json(request, SaveFileRequest)
    return await save.save_file(monorepo, caller_of(request), body)


async def provision_path(monorepo: Monorepo, request: ApiRequest) -> ProvisionPathResult:
    body = await read_json(request, ProvisionPathRequest)
    return await provision.provision_path(monorepo, caller_of(request), body["path"])
