"""The routes that download a file or a directory, and that search code."""

from collections.abc import AsyncIterator
from contextlib import nullcontext

from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git.grep import Pattern
from monotrunk.monorepo import paths
from monotrunk.monorepo.handlers.downloads import answer_download
from monotrunk.monorepo.history import code_search
from monotrunk.monorepo.history.archives import open_archive
from monotrunk.monorepo.history.files import find_file
from monotrunk.monorepo.history.revisions import locate
from monotrunk.monorepo.history.selection import select
from monotrunk.monorepo.lfs.objects import behind_pointer
from monotrunk.monorepo.service import Monorepo
from monotrunk.web import downloads
from monotrunk.web.json_errors import json_error
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk_models.files import CodeMatchPage


async def get_raw_file(monorepo: Monorepo, request: ApiRequest) -> Response:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    file = await find_file(monorepo, caller, query["path"], query.get("rev", ""))
    content = await file.small_content()
    large = None if query["pointer"] else await behind_pointer(monorepo, caller, content or b"")
    etag = f'"{(large or file).oid}"'
    headers = downloads.attachment_headers(paths.split(file.path)[1]) | {"etag": etag}
    if downloads.is_unchanged(request.headers, etag):
        return Response(None, 304, headers)
    if large:
        return await answer_download(request, large.size, large.open, headers, json_error)
    if content is not None and "range" not in request.headers:
        headers["accept-ranges"] = "bytes"
        return Response(content, 200, headers, "application/octet-stream")
    size, chunks = await request.resources.enter_async_context(file.open())

    def open_part(part: range | None) -> nullcontext[AsyncIterator[bytes]]:
        return nullcontext(downloads.part_of(chunks, part) if part else chunks)

    return await answer_download(request, size, open_part, headers, json_error)


async def get_archive(monorepo: Monorepo, request: ApiRequest) -> Response:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    located = await locate(monorepo, caller, query["path"], query.get("rev", ""))
    archive = open_archive(await select(located), query["format"])
    chunks = await request.resources.enter_async_context(archive)
    name = f"{paths.split(located.path)[1] or 'monorepo'}.{query['format']}"
    return Stream(chunks, headers=downloads.attachment_headers(name))


async def search_code(monorepo: Monorepo, request: ApiRequest) -> CodeMatchPage:
    caller = monorepo.access.reader(caller_of(request))
    query = request.operation.parse_query(request.query)
    pattern = Pattern(query["q"], query["regex"], query["ignore_case"], query.get("glob", ""))
    cursor = code_search.SearchCursor.parse(query["cursor"]) if "cursor" in query else None
    return await code_search.search_code(
        monorepo, caller, query["path"], query.get("rev", ""), pattern, query["limit"], cursor
    )
