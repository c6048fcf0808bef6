"""The route that removes an ImportRepo."""

import logging

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.errors import Unavailable
from monotrunk.monorepo.handlers.envelope import read_json
from monotrunk.monorepo.imports import removal
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest
from monotrunk_models.monorepo import RemoveImportRepoRequest, RemoveImportRepoResult

log = logging.getLogger(__name__)


async def remove_import_repo(monorepo: Monorepo, request: ApiRequest) -> RemoveImportRepoResult:
    body = await read_json(request, RemoveImportRepoRequest)
    caller, path, cleanup_id = caller_of(request), body["path"], body.get("cleanup_id")
    try:
        return await removal.remove_import_repo(monorepo, caller, path, cleanup_id)
    except Unavailable as error:
        log.warning("a removal hit an outage", extra={"cause": str(error)})
        raise ApiError(500, "the removal did not finish") from error
