"""The routes that list directories and read files."""

from typing import cast
from urllib.parse import quote

import orjson
from cachetools import LRUCache
from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.handlers.envelope import read_query, unchecked_segment
from monotrunk.monorepo.history import reads
from monotrunk.monorepo.service import Monorepo
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk_models.monorepo import GetBlobResult, GetTreeResult, TreeItem

_MAX_TEXT_BYTES = 16 * 1024 * 1024
_OCTETS = "application/octet-stream"

# Every listing repeats its ancestors' listings, and a tree's never changes.
_rendered: LRUCache[tuple[str, str], bytes] = LRUCache(
    16 * 1024 * 1024, lambda text: len(text) + 4096
)


async def get_tree(monorepo: Monorepo, request: ApiRequest) -> GetTreeResult:
    path, revision = _path(request), request.query.get("refs", "")
    directory = await reads.read_directory(monorepo, caller_of(request), path, revision)
    return {
        "file_tree": {
            above: {"tree_items": _rendered_items(tree, above), "total_count": len(tree)}
            for above, tree in directory.ancestors.items()
        },
        "tree_items": _rendered_items(directory.tree, path),
    }


async def get_blob(monorepo: Monorepo, request: ApiRequest) -> GetBlobResult:
    path, revision = _path(request), request.query.get("refs", "")
    async with reads.open_file(monorepo, caller_of(request), path, revision) as file:
        if file is None:
            return None
        is_small = file.blob.size <= _MAX_TEXT_BYTES
        content = b"".join([each async for each in file.blob.chunks]) if is_small else None
    selector = "" if file.mount == paths.ROOT else f"?path={quote(file.mount)}"
    advice = f"download it from /api/v1/file/blob/{file.oid}{selector}"
    if content is None:
        raise bad_request(f"the file is larger than 16 MiB; {advice}")
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise bad_request(f"the file is not UTF-8 text; {advice}") from None


async def get_raw_blob(monorepo: Monorepo, request: ApiRequest) -> Response:
    path, oid = _path(request), unchecked_segment(request, "oid")
    blob = await request.resources.enter_async_context(
        reads.open_raw_blob(monorepo, caller_of(request), path, oid)
    )
    headers = {"content-length": str(blob.size), "x-content-type-options": "nosniff"}
    return Stream(blob.chunks, _OCTETS, headers)


async def get_raw_tree(monorepo: Monorepo, request: ApiRequest) -> Response:
    path, oid = _path(request), request.query.get("oid", "")
    body = await reads.read_raw_tree(monorepo, caller_of(request), path, oid)
    return Response(body, 200, {"content-disposition": 'inline; filename=""'}, _OCTETS)


def _path(request: ApiRequest) -> str:
    path: str = read_query(request)["path"]
    return path


def _rendered_items(tree: Tree, directory: str) -> list[TreeItem]:
    """Already in JSON, so good only for putting into an answer."""
    text = _rendered.get((tree.oid, directory))
    if text is None:
        text = orjson.dumps(reads.items_of(tree, directory))
        if len(text) < _rendered.maxsize / 4:
            _rendered[tree.oid, directory] = text
    return cast(list[TreeItem], orjson.Fragment(text))
