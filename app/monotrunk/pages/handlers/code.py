"""Directories, files and blame. A directory's clone URL is its page."""

import asyncio
import posixpath
import re
import stat
from collections.abc import Awaitable
from typing import Literal, NamedTuple

from starlette.responses import Response

from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.history import blame
from monotrunk.monorepo.history.archives import open_archive
from monotrunk.monorepo.history.files import FoundFile, find_file
from monotrunk.monorepo.history.ref_lists import list_refs
from monotrunk.monorepo.history.revisions import Located, locate, unknown_path
from monotrunk.monorepo.history.selection import select
from monotrunk.monorepo.spelling import spelled_name
from monotrunk.monorepo.trunk import trees
from monotrunk.pages.handlers.sessions import sessions_at
from monotrunk.pages.handlers.visit import Portion, Visit
from monotrunk.pages.links import LINES_PER_PAGE
from monotrunk.pages.rendering import highlighting, markdown, prompts
from monotrunk.pages.rendering.lines import LazyLines
from monotrunk.provenance.reading.blame import with_sources
from monotrunk.provenance.reading.explaining import Explainer
from monotrunk.web import downloads
from monotrunk.web.responses import Stream
from monotrunk_models.history import Blame, HistoryCommit
from monotrunk_models.provenance import SourcedBlame

_ENTRIES_PER_PAGE = 1000
_REFS_PER_PAGE = 200
_SESSIONS_BESIDE = 5
_LARGE_BYTES = 1024 * 1024
_SNIFFED_BYTES = 8000  # As Git does.
_README = re.compile(r"readme(\.(md|markdown|txt|rst))?", re.IGNORECASE)
_MARKDOWN = (".md", ".markdown")
_IMAGES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".ico": "image/x-icon",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


class ListedEntry(NamedTuple):
    name: str
    path: str
    kind: Literal["directory", "file"]


class FileContent(NamedTuple):
    path: str
    oid: str
    size: int
    text: str | None  # None if it is binary, or too large.
    is_in_lfs: bool = False

    @property
    def is_markdown(self) -> bool:
        fits = self.text is not None and len(self.text) <= markdown.MAX_CHARACTERS
        return fits and _extension(self.path) in _MARKDOWN

    @property
    def is_image(self) -> bool:
        return _extension(self.path) in _IMAGES


async def show_entry(visit: Visit, path: str) -> Response:
    located = await locate_page(visit, path)
    entry = await located.find()
    if entry is None and located.path.endswith(".git"):
        bare = paths.from_root(located.path.removesuffix(".git"))
        return visit.go_to(visit.links.path(bare))
    if entry is None:
        raise unknown_path(located.path)
    common = await path_context(visit, located)
    if entry.is_directory or entry.is_submodule:
        common["last"] = await _last_change(visit, located)
        if entry.is_directory:
            return await _show_directory(visit, located, common)
        return await visit.show("submodule.html", oid=entry.oid, **common)
    file = await _read(visit, FoundFile(located.path, entry.oid, located.repository))
    is_link = stat.S_ISLNK(entry.mode)
    can_render = (file.is_markdown or file.is_image) and not is_link
    is_rendered = can_render and (visit.query.get("view") != "source" or file.text is None)
    lines = visit.portion(LazyLines(file.text or ""), LINES_PER_PAGE)
    rows = None if is_rendered else _start_colouring(visit, file, lines)
    return await visit.show(
        "file.html",
        last=await _last_change(visit, located),
        rows=await rows if rows else [],
        file=file,
        lines=lines,
        is_link=is_link,
        can_render=can_render,
        is_rendered=is_rendered,
        **common,
    )


async def show_blame(visit: Visit, path: str) -> Response:
    located, rev = await locate_page(visit, path), visit.query.get("rev", "")
    entry = await located.entry()
    if entry.is_directory or entry.is_submodule:
        return visit.go_to(visit.links.path(located.path, rev))
    file = await _read(visit, FoundFile(located.path, entry.oid, located.repository))
    lines = visit.portion(LazyLines(file.text or ""), LINES_PER_PAGE)
    numbers = range(lines.skipped + 1, lines.skipped + len(lines.items) + 1)
    answer: Blame | SourcedBlame = {"ranges": [], "truncated": False}
    rows = _start_colouring(visit, file, lines)
    if numbers:
        blamed = await visit.site.blame(located)
        here = [
            each for each in blamed.lines if each.end >= numbers[0] and each.start < numbers.stop
        ]
        blamed = blamed._replace(lines=here)
        if provenance := visit.provenance:
            explainer = Explainer(provenance, located)
            answer = await with_sources(provenance, visit.caller, blamed, explainer, rev)
        else:
            answer = await blame.with_commits(blamed)
    blocks = prompts.blocks(answer["ranges"], numbers)
    return await visit.show(
        "blame.html",
        file=file,
        lines=lines,
        blocks=blocks,
        rows=await rows,
        authorship=prompts.authorship(blocks),
        is_cut=answer["truncated"],
        can_render=file.is_markdown or file.is_image,
        **await path_context(visit, located),
    )


async def show_refs(visit: Visit, path: str) -> Response:
    located = await locate_page(visit, path)
    refs = await list_refs(located)
    named = [("branch", *each) for each in refs.branches.items()]
    named += [("tag", *each) for each in reversed(refs.tags.items())]
    return await visit.show(
        "refs.html",
        refs=refs,
        named=visit.portion(named, _REFS_PER_PAGE),
        **await path_context(visit, located),
    )


async def download_file(visit: Visit, path: str) -> Response:
    """An attachment even if it is an image: `<img>` shows it, and runs no script of an SVG."""
    file = await find_file(visit.site.monorepo, visit.caller, path, visit.query.get("rev", ""))
    large = await file.lfs_object(visit.site.monorepo, visit.caller)
    headers = downloads.attachment_headers(paths.split(file.path)[1])
    headers["etag"] = f'"{(large or file).oid}"'
    if downloads.is_unchanged(visit.request.headers, headers["etag"]):
        return Response(None, 304, headers)
    resources = visit.request.resources
    if large:
        size, chunks = large.size, await resources.enter_async_context(large.open(None))
    else:
        size, chunks = await resources.enter_async_context(file.open())
    media_type = _IMAGES.get(_extension(file.path), "application/octet-stream")
    return Stream(chunks, media_type, headers | {"content-length": str(size)})


async def download_archive(visit: Visit, path: str) -> Response:
    located = await locate_page(visit, path)
    kind = visit.checked("getArchive", format=visit.query.get("format", "tar.gz"))["format"]
    archive = open_archive(await select(located), kind)
    chunks = await visit.request.resources.enter_async_context(archive)
    name = f"{paths.split(located.path)[1] or 'monorepo'}.{kind}"
    return Stream(chunks, headers=downloads.attachment_headers(name))


async def locate_page(visit: Visit, path: str) -> Located:
    return await locate(visit.site.monorepo, visit.caller, path, visit.query.get("rev", ""))


async def path_context(visit: Visit, located: Located) -> dict[str, object]:
    """What the heading of every page about a path shows."""
    entry = await located.find()
    return {
        "path": located.path,
        "rev": visit.query.get("rev", ""),
        "scope": located.scope,
        "commit_id": located.commit if located.is_whole else None,
        "kind": entry and ("directory" if entry.is_directory else "file"),
        "has_lines": bool(entry and not (entry.is_directory or entry.is_submodule)),
    }


async def entries_of(visit: Visit, located: Located, path: str | None = None) -> list[ListedEntry]:
    """Of the located directory, or of one below it. Directories come first."""
    path = path or located.path
    inside = paths.relative(path, located.scope)
    tree = (await trees.descend(located.objects, located.root, inside)).directory
    if tree is None:
        return []
    if len(tree) > _ENTRIES_PER_PAGE:
        return await visit.aside(_listed, tree, path)
    return _listed(tree, path)


async def _last_change(visit: Visit, located: Located) -> HistoryCommit | None:
    return next(iter(await visit.site.last_changes(located, 1)), None)


def _start_colouring(visit: Visit, file: FileContent, lines: Portion[str]) -> Awaitable[list[str]]:
    """The lines as HTML. Another process colours them while this one asks about their history."""
    name = f"{file.oid} {lines.page}"
    if (rows := highlighting.remembered(file.path, name)) is None:
        return visit.aside(highlighting.numbered, lines.items, lines.skipped + 1, file.path, name)
    ready: asyncio.Future[list[str]] = asyncio.Future()
    ready.set_result(rows)
    return ready


def _listed(tree: Tree, path: str) -> list[ListedEntry]:
    prefix = paths.join(path, "")
    names = sorted(
        (not is_directory, (name := spelled_name(stored, tree)).casefold(), name)
        for stored, is_directory in tree.names()
    )
    return [
        ListedEntry(name, prefix + name, "file" if is_file else "directory")
        for is_file, _, name in names
    ]


async def _show_directory(visit: Visit, located: Located, common: dict[str, object]) -> Response:
    entries = await entries_of(visit, located)
    readmes = [each for each in entries if each.kind == "file" and _README.fullmatch(each.name)]
    readme = None
    for each in sorted(readmes, key=lambda each: _extension(each.name) not in _MARKDOWN)[:1]:
        inside = paths.relative(each.path, located.scope)
        found = await trees.find(located.objects, located.root, inside)
        if found and found.is_file:
            file = FoundFile(each.path, found.oid, located.repository)
            readme = await _read(visit, file, markdown.MAX_CHARACTERS)
    sessions = await sessions_at(visit, located.path, _SESSIONS_BESIDE) if visit.provenance else []
    ran_here = any(paths.is_within(each["repo_id"], located.path) for each in sessions)
    return await visit.show(
        "directory.html",
        entries=visit.portion(entries, _ENTRIES_PER_PAGE),
        readme=readme,
        clone_path=_clone_path(visit, located),
        refs=await list_refs(located),
        sessions=sessions,
        more_sessions={"path" if ran_here else "file": located.path},
        **common,
    )


def _clone_path(visit: Visit, located: Located) -> str | None:
    if located.repository.id != MONOREPO_ID:
        return located.scope if located.is_whole else None
    if not located.caller.may_read(located.path):
        return None
    if located.path == paths.ROOT:
        return "/.git"
    return located.path if visit.site.monorepo.layout.can_have_tip(located.path) else None


async def _read(visit: Visit, file: FoundFile, most: int = blame.MAX_FILE_BYTES) -> FileContent:
    if large := await file.lfs_object(visit.site.monorepo, visit.caller):
        return FileContent(file.path, file.oid, large.size, None, is_in_lfs=True)
    async with file.open() as (size, chunks):
        if size > most:
            return FileContent(file.path, file.oid, size, None)
        if size > _LARGE_BYTES:
            await visit.take_turn_for_large_file()
        content = b"".join([chunk async for chunk in chunks])
    is_binary = b"\0" in content[:_SNIFFED_BYTES]
    text = None if is_binary else content.decode("utf-8-sig", errors="replace")
    return FileContent(file.path, file.oid, size, text)


def _extension(path: str) -> str:
    return posixpath.splitext(path)[1].lower()
