"""The monorepo's handlers, by operationId, and Git's routes."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.protocol import ProtocolError
from monotrunk.monorepo.errors import bad_request, not_found
from monotrunk.monorepo.handlers import (
    commit,
    discussion,
    edits,
    feed,
    files,
    history,
    imports,
    lfs,
    reads,
    review,
    smart_http,
    statuses,
    tags,
)
from monotrunk.monorepo.handlers.envelope import render_error, success
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.json_errors import json_error
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api, Handler, Route

MonorepoHandler = Callable[[Monorepo, ApiRequest], Awaitable[Response]]
JsonHandler = Callable[[Monorepo, ApiRequest], Awaitable[object]]

# Each returns the `data` of its operation's generated response type.
JSON_OPERATIONS: dict[str, JsonHandler] = {
    "getTree": reads.get_tree,
    "getBlob": reads.get_blob,
    "createEntry": edits.create_entry,
    "deleteEntry": edits.delete_entry,
    "moveEntry": edits.move_entry,
    "saveFile": edits.save_file,
    "provisionPath": edits.provision_path,
    "createTag": tags.create_tag,
    "listTags": tags.list_tags,
    "getTag": tags.get_tag,
    "deleteTag": tags.delete_tag,
    "removeImportRepo": imports.remove_import_repo,
    "listChangeLists": review.list_change_lists,
    "getChangeList": review.get_change_list,
    "listChangedFiles": review.list_changed_files,
    "getChangeListDiffs": review.get_change_list_diffs,
    "mergeChangeList": review.merge_change_list,
    "closeChangeList": review.close_change_list,
    "reopenChangeList": review.reopen_change_list,
}

_RAW_OPERATIONS: dict[str, MonorepoHandler] = {
    "getRawBlob": reads.get_raw_blob,
    "getRawTree": reads.get_raw_tree,
}

# The newer routes: plain JSON, refused with an `ErrorAnswer`. Each returns the generated type of
# its 200 answer.
PLAIN_OPERATIONS: dict[str, JsonHandler] = {
    "searchCode": files.search_code,
    "createCommit": commit.create_commit,
    "openChangeList": discussion.open_change_list,
    "approveChangeList": discussion.approve_change_list,
    "addComment": discussion.add_comment,
    "listComments": discussion.list_comments,
    "getLog": history.get_log,
    "getCommit": history.get_commit,
    "compareRevisions": history.compare,
    "getBlame": history.get_blame,
    "listChanges": feed.list_changes,
    "postStatus": statuses.post_status,
    "listStatuses": statuses.list_statuses,
}

# The same, for those that make their own response.
_PLAIN_RAW_OPERATIONS: dict[str, MonorepoHandler] = {
    "getRawFile": files.get_raw_file,
    "getArchive": files.get_archive,
}

_GIT_ROUTES: list[tuple[str, str, str, MonorepoHandler]] = [
    ("gitInfoRefs", "GET", "{path:path}/info/refs", smart_http.advertise),
    ("gitUploadPack", "POST", "{path:path}/git-upload-pack", smart_http.upload_pack),
    ("gitReceivePack", "POST", "{path:path}/git-receive-pack", smart_http.receive_pack),
]


def build_apis(monorepo: Monorepo) -> list[Api]:
    def bind(handler: MonorepoHandler) -> Handler:
        async def handle(request: ApiRequest) -> Response:
            try:
                return await handler(monorepo, request)
            except RepositoryRemoved:
                raise not_found("the ImportRepo was removed") from None
            except ProtocolError as error:
                raise bad_request(str(error)) from None

        return handle

    enveloped = {name: _enveloped(handler) for name, handler in JSON_OPERATIONS.items()}
    plain = {name: _as_json(handler) for name, handler in PLAIN_OPERATIONS.items()}
    released = Api(
        {name: bind(handler) for name, handler in (enveloped | _RAW_OPERATIONS).items()},
        render_error,
        [
            Route(name, method, template, bind(handler), smart_http.render_error)
            for name, method, template, handler in _GIT_ROUTES
        ],
    )
    newer = {name: bind(handler) for name, handler in (plain | _PLAIN_RAW_OPERATIONS).items()}
    return [released, Api(newer, json_error), lfs.build_api(monorepo)]


def _as_json(handler: JsonHandler) -> MonorepoHandler:
    async def answer(monorepo: Monorepo, request: ApiRequest) -> Response:
        return json_response(await handler(monorepo, request))

    return answer


def _enveloped(handler: JsonHandler) -> MonorepoHandler:
    async def answer(monorepo: Monorepo, request: ApiRequest) -> Response:
        return success(await handler(monorepo, request))

    return answer
