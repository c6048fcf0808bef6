"""Listing directories and reading files."""

from typing import NamedTuple
from urllib.parse import quote

import orjson
from cachetools import LRUCache
from starlette.responses import Response

from monotrunk.auth.handlers.identity import caller_of
from monotrunk.git.blobs import open_blob
from monotrunk.git.objects import is_object_id
from monotrunk.git.repository import MissingObject, Repository
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, not_found
from monotrunk.monorepo.handlers.envelope import read_query, success, without_nul
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.web.request import ApiRequest
from monotrunk.web.responses import Stream
from monotrunk_models.monorepo import TreeItem

_MAX_TEXT_BYTES = 16 * 1024 * 1024
_OCTETS = "application/octet-stream"

# Every listing repeats its ancestors' listings, and a tree's never changes.
_rendered: LRUCache[tuple[str, str], bytes] = LRUCache(
    16 * 1024 * 1024, lambda text: len(text) + 4096
)


class _View(NamedTuple):
    """The tree that a read looks into."""

    repository: Repository
    mount: str  # Where the tree's root is in the monorepo.
    root: Tree
    path: str  # What was asked for, from the tree's root.


async def get_tree(monorepo: Monorepo, request: ApiRequest) -> Response:
    spelled, view = await _open_view(monorepo, request, request.query.get("refs", ""))
    descent = await trees.descend(view.repository, view.root, view.path)
    if descent.directory is None:
        failed = paths.join(view.mount, descent.stopped_at[1:])
        raise not_found(
            f"tree path not found: {spelled if descent.stopped_at == view.path else failed}"
        )
    levels = paths.lineage(spelled)
    mount_depth = len(levels) - len(descent.trees)
    ancestors = dict(zip(levels[mount_depth:-1], descent.trees, strict=False))
    if mount_depth:
        root = await monorepo.repository.tree_of(await tips.committed_root(monorepo.database))
        above = await trees.descend(monorepo.repository, root, levels[mount_depth - 1])
        ancestors.update(zip(levels, above.trees, strict=False))
    if not spelled.startswith("/"):
        ancestors.pop(paths.ROOT, None)
    file_tree = {
        path: {"tree_items": _listing(tree, path), "total_count": len(tree)}
        for path, tree in ancestors.items()
    }
    return success({"file_tree": file_tree, "tree_items": _listing(descent.directory, spelled)})


async def get_blob(monorepo: Monorepo, request: ApiRequest) -> Response:
    _, view = await _open_view(monorepo, request, request.query.get("refs", ""))
    entry = await trees.find(view.repository, view.root, view.path)
    if entry is None or entry.is_directory or entry.is_submodule:
        return success(None)
    async with open_blob(view.repository, entry.oid) as blob:
        if blob is None:
            raise MissingObject(entry.oid)
        is_small = blob.size <= _MAX_TEXT_BYTES
        content = b"".join([each async for each in blob.chunks]) if is_small else None
    selector = "" if view.mount == paths.ROOT else f"?path={quote(view.mount)}"
    advice = f"download it from /api/v1/file/blob/{entry.oid}{selector}"
    if content is None:
        raise bad_request(f"the file is larger than 16 MiB; {advice}")
    try:
        return success(content.decode())
    except UnicodeDecodeError:
        raise bad_request(f"the file is not UTF-8 text; {advice}") from None


async def get_raw_blob(monorepo: Monorepo, request: ApiRequest) -> Response:
    path = _requested_path(monorepo, request)
    oid = request.segment("oid")
    if not is_object_id(oid):
        raise bad_request("oid must be 40 hexadecimal digits")
    imported = await monorepo.import_serving(path)
    repository = imported.repository if imported else monorepo.repository
    await repository.drop_lost_writes()
    blob = await request.resources.enter_async_context(open_blob(repository, oid.lower()))
    if blob is None:
        raise not_found(f"blob not found: {oid}")
    headers = {"content-length": str(blob.size), "x-content-type-options": "nosniff"}
    return Stream(blob.chunks, _OCTETS, headers)


async def get_raw_tree(monorepo: Monorepo, request: ApiRequest) -> Response:
    _, view = await _open_view(monorepo, request)
    tree = (await trees.descend(view.repository, view.root, view.path)).directory
    expected = without_nul("oid", request.query.get("oid", "")).lower()
    body = tree.stored.data if tree is not None and expected in ("", tree.oid) else b""
    return Response(body, 200, {"content-disposition": 'inline; filename=""'}, _OCTETS)


def _requested_path(monorepo: Monorepo, request: ApiRequest) -> str:
    path: str = read_query(request)["path"]
    monorepo.access.reader(caller_of(request))
    paths.refuse(path, paths.HAS_NUL if "\0" in path else paths.extent_fault(path))
    return path


async def _open_view(monorepo: Monorepo, request: ApiRequest, refs: str = "") -> tuple[str, _View]:
    spelled = _requested_path(monorepo, request)
    refs = without_nul("refs", refs).strip(paths.WHITE_SPACE)
    imported = await monorepo.import_serving(spelled)
    mount = imported.path if imported else paths.ROOT
    repository = imported.repository if imported else monorepo.repository
    commit = await _resolve(repository, refs) if refs else None
    if commit is None and refs not in ("", "main", "HEAD"):
        raise not_found(f"ref not found: {refs}")
    if commit is None:
        commit = imported.head if imported else await tips.committed_root(monorepo.database)
    if commit is None:
        raise not_found(f"tree path not found: {mount}")
    inside = paths.relative(paths.from_root(spelled), mount)
    return spelled, _View(repository, mount, await repository.tree_of(commit), inside)


async def _resolve(repository: Repository, refs: str) -> str | None:
    if is_object_id(refs):
        if not await repository.has_commit(refs.lower()):
            raise not_found(f"commit not found: {refs}")
        return refs.lower()
    database = repository.resources.database
    for name in (f"refs/tags/{refs}", f"refs/heads/{refs}"):
        oid: str | None = await database.fetch_value(
            "git/ref_resolve", repository.id, paths.ROOT, name
        )
        if oid and await repository.has_commit(oid):
            return oid
    return None


def _listing(tree: Tree, directory: str) -> orjson.Fragment:
    """The tree's `TreeItem`s, with paths that keep the directory's spelling."""
    text = _rendered.get((tree.oid, directory))
    if text is None:
        prefix = directory if directory.endswith("/") or not directory else f"{directory}/"
        text = orjson.dumps([_item(prefix, tree, *each) for each in tree.names()])
        if len(text) < _rendered.maxsize / 4:
            _rendered[tree.oid, directory] = text
    return orjson.Fragment(text)


def _item(prefix: str, tree: Tree, raw_name: bytes, is_directory: bool) -> TreeItem:
    name = spelled_name(raw_name, tree)
    return {
        "name": name,
        "path": prefix + name,
        "content_type": "directory" if is_directory else "file",
    }
