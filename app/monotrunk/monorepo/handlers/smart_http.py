"""Git's three HTTP endpoints, for any directory and any ImportRepo."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress

from starlette.responses import Response

from monotrunk.auth.caller import Caller
from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git import protocol
from monotrunk.git.bitmaps import bitmap_directory
from monotrunk.git.disk import write_chunks
from monotrunk.git.pack_log import START
from monotrunk.git.process import GitFailed
from monotrunk.git.repository import Repository, Snapshot
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, not_found, quoted
from monotrunk.monorepo.handlers.git_bodies import inflated, read_fetch_request
from monotrunk.monorepo.handlers.push_progress import answer_push
from monotrunk.monorepo.imports.push import push_import
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.push_directory import check_creatable, push_directory
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.web.errors import ApiError
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk.web.router import plain_error

_PUSH_TYPE = "application/x-git-receive-pack-request"
_NO_CACHE = {"cache-control": "no-cache, max-age=0, must-revalidate"}
_NO_REFS = Snapshot([], tips.MAIN, START)


def render_error(error: ApiError) -> Response:
    """Git shows a plain-text body to its user, and sends credentials only when challenged."""
    response = plain_error(error)
    if error.status == 401:
        response.headers["www-authenticate"] = 'Basic realm="monotrunk"'
    return response


async def advertise(monorepo: Monorepo, request: ApiRequest) -> Response:
    path, service = _repository_path(request), request.query.get("service")
    if service == "git-receive-pack":
        caller = _pusher(monorepo, request, path)
        is_new_import = paths.is_below(path, monorepo.layout.import_dir) and not (
            await monorepo.import_at(path)
        )
        snapshot = _NO_REFS if is_new_import else (await _open(monorepo, path, caller))[1]
        body = protocol.advertise_for_push(snapshot.refs)
    elif service == "git-upload-pack":
        repository, snapshot = await _open(
            monorepo, path, monorepo.access.reader(caller_of(request))
        )
        body = protocol.advertise_v2() if _is_v2(request) else await _v0_refs(repository, snapshot)
    else:
        raise (
            ApiError(403, "unknown service")
            if service
            else bad_request("missing service parameter")
        )
    return Response(body, 200, _NO_CACHE, f"application/x-{service}-advertisement")


async def upload_pack(monorepo: Monorepo, request: ApiRequest) -> Response:
    media_type = "application/x-git-upload-pack-result"
    path, caller = _repository_path(request), monorepo.access.reader(caller_of(request))
    body, is_clone = await read_fetch_request(request)
    repository, snapshot = await _open(monorepo, path, caller)
    is_v2 = _is_v2(request)
    if (
        is_v2
        and isinstance(body, bytes)
        and (refs := protocol.list_refs(body, snapshot)) is not None
    ):
        return Response(refs, 200, _NO_CACHE, media_type)
    workspace = await request.resources.enter_async_context(repository.workspace(snapshot.head))
    workspace.set_refs(snapshot.ids, snapshot.default_branch)
    # Only for a clone: with bitmaps, git would walk all that a fetching client has since them.
    if is_clone and (bitmaps := bitmap_directory(repository)):
        workspace.borrow_first(bitmaps)
    environment = {"GIT_PROTOCOL": "version=2"} if is_v2 else {}
    chunks = await request.resources.enter_async_context(
        workspace.stream("upload-pack", "--stateless-rpc", ".", stdin=body, environment=environment)
    )
    try:
        first = await anext(chunks, b"")
    except GitFailed:
        raise bad_request("malformed fetch request") from None

    async def output() -> AsyncIterator[bytes]:
        yield first
        with suppress(GitFailed):  # Git has told the client why, in the stream.
            async for chunk in chunks:
                yield chunk

    return Stream(output(), media_type, _NO_CACHE)


async def receive_pack(monorepo: Monorepo, request: ApiRequest) -> Response:
    path = _repository_path(request)
    caller = _pusher(monorepo, request, path)
    # A web page can make a browser post only a few types, so this keeps it from pushing.
    if request.headers.get("content-type") != _PUSH_TYPE:
        raise ApiError(415, f"a push must be sent as {_PUSH_TYPE}")
    is_import = monorepo.layout.is_in_imports(path)
    if is_import:
        monorepo.layout.check_import_path(path)
    # Looked up before the body arrives, so that a removal meanwhile refuses this push.
    imported = await monorepo.import_at(path)
    with ExitStack() as stack:
        directory = stack.enter_context(monorepo.git.resources.scratch.directory())
        body = stack.enter_context(tempfile.TemporaryFile(dir=directory))
        await write_chunks(body, inflated(request, monorepo.config.git.max_push_bytes))
        body.seek(0)
        push = Push(path, caller, protocol.read_push_request(body), body, body.tell())
        spool = stack.pop_all()

    async def work() -> None:
        with spool:
            # Before a large push, Git sends an empty one to learn whether it needs credentials.
            if push.pending and is_import:
                await push_import(monorepo, push, imported)
            elif push.pending:
                await push_directory(monorepo, push)

    return await answer_push(request, push, work())


def _repository_path(request: ApiRequest) -> str:
    path = request.segment("path").removesuffix("/").removesuffix(".git") or paths.ROOT
    fault = paths.character_fault(path) or paths.spelling_fault(path) or paths.limit_fault(path)
    paths.refuse(path, fault)
    return path


def _pusher(monorepo: Monorepo, request: ApiRequest, path: str) -> Caller:
    caller = monorepo.access.writer(caller_of(request))
    caller.require(path)
    return caller


def _is_v2(request: ApiRequest) -> bool:
    return "version=2" in request.headers.get("git-protocol", "").split(":")


async def _open(monorepo: Monorepo, path: str, caller: Caller) -> tuple[Repository, Snapshot]:
    """The repository behind a URL, and what it advertises."""
    if monorepo.layout.is_in_imports(path):
        monorepo.layout.check_import_path(path)
        imported = await monorepo.import_at(path)
        if imported is None:
            raise not_found(f"no ImportRepo at {quoted(path)}")
        return imported.repository, await imported.repository.snapshot(paths.ROOT)
    repository = monorepo.repository
    while True:
        snapshot = await repository.snapshot(path)
        if any(ref.name == tips.MAIN for ref in snapshot.refs):
            return repository, snapshot
        # One root decides both questions, so a directory made meanwhile is never a 404.
        root = await repository.tree_of(await tips.committed_root(monorepo.database))
        is_directory = await trees.directory_id(repository, root, path)
        if not (is_directory and monorepo.layout.can_have_tip(path)):
            break
        await monorepo.materializer.ensure_tip(path, lambda: monorepo.access.ration(caller))
    try:
        await check_creatable(monorepo.layout, repository, root, path, Caller())
    except ApiError as refusal:
        raise not_found(refusal.message) from None
    # A change list may be about to create the path. Its tags and tombstone stay hidden.
    proposals = [ref for ref in snapshot.refs if ref.name.startswith("refs/cl/")]
    return repository, snapshot._replace(refs=proposals)


async def _v0_refs(repository: Repository, snapshot: Snapshot) -> bytes:
    async with repository.workspace(snapshot.head) as workspace:
        workspace.set_refs(snapshot.ids, snapshot.default_branch)
        refs = await workspace.run("upload-pack", "--stateless-rpc", "--advertise-refs", ".")
    return protocol.service_header("git-upload-pack") + refs
