"""The monorepo's handlers, by operationId, and Git's routes."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.protocol import ProtocolError
from monotrunk.monorepo.edits import entries, provision, save
from monotrunk.monorepo.errors import bad_request, not_found
from monotrunk.monorepo.handlers import smart_http
from monotrunk.monorepo.handlers.envelope import render_error
from monotrunk.monorepo.history import reads
from monotrunk.monorepo.imports import removal
from monotrunk.monorepo.review import operations as review
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.tags import operations as tags
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api, Handler, Route

MonorepoHandler = Callable[[Monorepo, ApiRequest], Awaitable[Response]]

_OPERATIONS: dict[str, MonorepoHandler] = {
    "getTree": reads.get_tree,
    "getBlob": reads.get_blob,
    "getRawBlob": reads.get_raw_blob,
    "getRawTree": reads.get_raw_tree,
    "createEntry": entries.create_entry,
    "deleteEntry": entries.delete_entry,
    "moveEntry": entries.move_entry,
    "saveFile": save.save_file,
    "provisionPath": provision.provision_path,
    "createTag": tags.create_tag,
    "listTags": tags.list_tags,
    "getTag": tags.get_tag,
    "deleteTag": tags.delete_tag,
    "removeImportRepo": removal.remove_import_repo,
    "listChangeLists": review.list_change_lists,
    "getChangeList": review.get_change_list,
    "listChangedFiles": review.list_changed_files,
    "getChangeListDiffs": review.get_change_list_diffs,
    "mergeChangeList": review.merge_change_list,
    "closeChangeList": review.close_change_list,
    "reopenChangeList": review.reopen_change_list,
}

_GIT_ROUTES: list[tuple[str, str, str, MonorepoHandler]] = [
    ("gitInfoRefs", "GET", "{path:path}/info/refs", smart_http.advertise),
    ("gitUploadPack", "POST", "{path:path}/git-upload-pack", smart_http.upload_pack),
    ("gitReceivePack", "POST", "{path:path}/git-receive-pack", smart_http.receive_pack),
]


def build_api(monorepo: Monorepo) -> Api:
    def bind(handler: MonorepoHandler) -> Handler:
        async def handle(request: ApiRequest) -> Response:
            try:
                return await handler(monorepo, request)
            except RepositoryRemoved:
                raise not_found("the ImportRepo was removed") from None
            except ProtocolError as error:
                raise bad_request(str(error)) from None

        return handle

    return Api(
        {name: bind(handler) for name, handler in _OPERATIONS.items()},
        render_error,
        [
            Route(name, method, template, bind(handler), smart_http.render_error)
            for name, method, template, handler in _GIT_ROUTES
        ],
    )
