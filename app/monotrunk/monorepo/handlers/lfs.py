"""Git LFS's routes, which have a media type and an error shape of their own."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import orjson
from starlette.responses import Response

from monotrunk.auth import tickets
from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.monorepo.handlers.downloads import answer_download
from monotrunk.monorepo.lfs import access, batches, locks, objects, uploads
from monotrunk.monorepo.lfs.pointers import Pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.wire import repository_path
from monotrunk.web import downloads
from monotrunk.web.errors import ApiError
from monotrunk.web.json_bodies import SMALL_BODY_BYTES, checked, parse_document, read_body
from monotrunk.web.request import ApiRequest
from monotrunk.web.router import Api
from monotrunk_models.lfs import (
    LfsBatchRequest,
    LfsError,
    LfsLockRequest,
    LfsLockVerifyRequest,
    LfsObjectName,
    LfsUnlockRequest,
)

Body = TypeVar("Body")

_MEDIA_TYPE = "application/vnd.git-lfs+json"
_BATCH_BYTES = 1024 * 1024


def build_api(monorepo: Monorepo) -> Api:
    handlers: dict[str, Callable[[Monorepo, ApiRequest], Awaitable[Response]]] = {
        "lfsBatch": _batch,
        "lfsUpload": _upload,
        "lfsDownload": _download,
        "lfsVerify": _verify,
        "lfsLock": _lock,
        "lfsListLocks": _list_locks,
        "lfsVerifyLocks": _verify_locks,
        "lfsUnlock": _unlock,
    }
    return Api({name: partial(each, monorepo) for name, each in handlers.items()}, _render_error)


async def _batch(monorepo: Monorepo, request: ApiRequest) -> Response:
    caller, address = await _caller(monorepo, request), _address(request)
    monorepo.access.reader(caller)  # Before the body, which says what more is needed.
    asked = await _read(request, LfsBatchRequest, _BATCH_BYTES)
    # Handed back, so that no transfer has to be challenged first and then sent again.
    credentials = request.headers.get("authorization")
    way = batches.WayBack(request.server_url, {"Authorization": credentials} if credentials else {})
    return _answer(await batches.answer_batch(monorepo, caller, address, asked, way))


async def _upload(monorepo: Monorepo, request: ApiRequest) -> Response:
    uploader = access.as_uploader(monorepo, await _caller(monorepo, request), _address(request))
    named = Pointer(request.segment("oid"), request.operation.parse_query(request.query)["size"])
    sent = request.chunks(monorepo.config.git.max_lfs_object_bytes)
    await uploads.upload(monorepo, uploader, named, sent)
    return Response()


async def _download(monorepo: Monorepo, request: ApiRequest) -> Response:
    reader = access.as_reader(monorepo, await _caller(monorepo, request), _address(request))
    stored = await objects.get_object(monorepo, reader.caller, request.segment("oid"))
    headers = downloads.attachment_headers(stored.oid) | {"etag": f'"{stored.oid}"'}
    return await answer_download(request, stored.size, stored.open, headers, _render_error)


async def _verify(monorepo: Monorepo, request: ApiRequest) -> Response:
    reader = access.as_reader(monorepo, await _caller(monorepo, request), _address(request))
    named = await _read(request, LfsObjectName)
    await batches.verify(monorepo, reader, Pointer(named["oid"], named["size"]))
    return Response()


async def _lock(monorepo: Monorepo, request: ApiRequest) -> Response:
    locker = access.as_locker(monorepo, await _caller(monorepo, request), _address(request))
    asked = await _read(request, LfsLockRequest)
    return _answer({"lock": await locks.lock(monorepo, locker, asked["path"])}, 201)


async def _list_locks(monorepo: Monorepo, request: ApiRequest) -> Response:
    reader = access.as_reader(monorepo, await _caller(monorepo, request), _address(request))
    query = request.operation.parse_query(request.query)
    lock_id, file = query.get("id") or None, query.get("path") or None
    if lock_id or file:
        return _answer(await locks.find_locks(monorepo, reader, lock_id, file))
    cursor, limit = query.get("cursor", ""), query.get("limit", 0)
    return _answer(await locks.list_locks(monorepo, reader, cursor, limit))


async def _verify_locks(monorepo: Monorepo, request: ApiRequest) -> Response:
    locker = access.as_locker(monorepo, await _caller(monorepo, request), _address(request))
    asked = await _read(request, LfsLockVerifyRequest)
    cursor, limit = asked.get("cursor", ""), int(asked.get("limit", 0))
    return _answer(await locks.verify_locks(monorepo, locker, cursor, limit))


async def _unlock(monorepo: Monorepo, request: ApiRequest) -> Response:
    locker = access.as_locker(monorepo, await _caller(monorepo, request), _address(request))
    force = (await _read(request, LfsUnlockRequest)).get("force", False)
    ended = await locks.unlock(monorepo, locker, request.segment("id"), force=force)
    return _answer({"lock": ended})


async def _caller(monorepo: Monorepo, request: ApiRequest) -> Caller:
    caller, credentials = caller_of(request), request.headers.get("authorization", "")
    if tickets.is_ticket(credentials):
        path = repository_path(_address(request))
        request.principal = caller = await tickets.redeem(monorepo.database, credentials, path)
        request.owner = caller.name
    return caller


def _address(request: ApiRequest) -> str:
    return "/" + request.segment("repository").removeprefix("/")


async def _read(request: ApiRequest, shape: type[Body], limit: int = SMALL_BODY_BYTES) -> Body:
    document = parse_document(await read_body(request, limit, "LFS request"))
    return checked(request.operation, document, shape)


def _answer(body: object, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, {"cache-control": "no-store"}, _MEDIA_TYPE)


def _render_error(error: ApiError) -> Response:
    body: LfsError = {"message": error.message}
    if isinstance(error, locks.AlreadyLocked):
        body["lock"] = error.lock
    response = _answer(body, error.status)
    if error.status == 401:  # Not the usual header, which would make a browser ask for a password.
        response.headers["lfs-authenticate"] = 'Basic realm="monotrunk"'
    return response
