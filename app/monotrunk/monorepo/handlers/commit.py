"""The route that commits many changes at once."""

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.edits.commit import commit_changes
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.json_bodies import checked, parse_document, read_body
from monotrunk.web.request import ApiRequest
from monotrunk_models.commit import CommitRequest, CommitResult

_MAX_BODY_BYTES = 32 * 1024 * 1024


async def create_commit(monorepo: Monorepo, request: ApiRequest) -> CommitResult:
    caller = caller_of(request)
    monorepo.access.editor(caller)  # Before a large body is read.
    document = parse_document(await read_body(request, _MAX_BODY_BYTES, "commit"))
    body = checked(request.operation, document, CommitRequest)
    return await commit_changes(monorepo, caller, body)
