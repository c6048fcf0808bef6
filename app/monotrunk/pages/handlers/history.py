"""Logs, commits and comparisons."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from starlette.responses import Response

from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.git.patches import Patches
from monotrunk.monorepo.history import changes, log
from monotrunk.monorepo.history.ref_lists import list_refs
from monotrunk.monorepo.history.revisions import Located, locate
from monotrunk.monorepo.statuses.operations import list_statuses
from monotrunk.pages.handlers.code import locate_page, path_context
from monotrunk.pages.handlers.sessions import summaries_of
from monotrunk.pages.handlers.visit import Portion, Visit
from monotrunk.pages.links import LINES_PER_PAGE
from monotrunk.pages.rendering.diffs import PatchLine, parse_patch, start_of_patch
from monotrunk.provenance.reading.commit import provenance_of_changes
from monotrunk.provenance.reading.comparison import sources_of_lines
from monotrunk.web.errors import ApiError
from monotrunk.web.paging import PageRequest
from monotrunk_models.history import HistoryCommit, PatchedFile
from monotrunk_models.provenance import SourcedFile, SourcedRange
from monotrunk_models.statuses import CommitStatus

FILES_PER_PAGE = 25
_LINES_PER_FILE = 400
_SESSIONS_OF_A_COMMIT = 10
_CHECKS = 200
_PROMPT_SECONDS = 1.5


class ShownPatches(NamedTuple):
    """A page of files with the start of each, or with `file=` a page of one file's lines."""

    files: Sequence[PatchedFile]
    shown: Sequence[tuple[PatchedFile, Sequence[PatchLine], int]]  # With how many lines follow.
    portion: Portion[PatchedFile] | Portion[PatchLine]
    is_one_file: bool


class ShownSources(NamedTuple):
    ranges: Mapping[str, Sequence[SourcedRange]]  # By path.
    is_cut: bool


NO_SOURCES = ShownSources({}, is_cut=False)


async def show_log(visit: Visit, path: str) -> Response:
    located = await locate_page(visit, path)
    query = visit.checked("getLog", cursor=visit.query.get("cursor"))
    page = await log.read_log(
        visit.site.monorepo,
        visit.caller,
        path,
        visit.query.get("rev", ""),
        query["limit"],
        query.get("cursor"),
    )
    return await visit.show("log.html", log=page, **await path_context(visit, located))


async def show_commit(visit: Visit, path: str) -> Response:
    rev = visit.query.get("rev", "")
    located, oid, changed = await changes.changes_of(visit.site.monorepo, visit.caller, path, rev)
    detail = await changes.detail_of(located, oid, changed)
    commit, sourced, shares = detail["commit"], None, []
    patches = await visit.aside(page_of_patches, visit, detail["files"])
    if provenance := visit.provenance:
        wanted = {file["path"] for file, _, _ in patches.shown}
        files = [each for each in changed.files if located.spelled(each.path) in wanted]
        here = located, oid, Patches(files, is_cut=False)
        sourced = await provenance_of_changes(provenance, visit.caller, rev, here, _PROMPT_SECONDS)
        lines = {each["capture_id"]: each["lines"] for each in sourced["sessions"]}
        sessions = await summaries_of(visit, list(lines)[:_SESSIONS_OF_A_COMMIT])
        shares = [(each, lines[each["capture_id"]]) for each in sessions]
    return await visit.show(
        "commit.html",
        commit=commit,
        original=await _original_of(visit, commit),
        checks=await _checks_of(visit, commit),
        patches=patches,
        sourced=sourced,
        sources=_sources(sourced["files"], sourced["truncated"]) if sourced else NO_SOURCES,
        shares=shares,
        is_cut=detail["truncated"],
        **await path_context(visit, located),
    )


async def show_comparison(visit: Visit, path: str) -> Response:
    base, head = visit.query.get("base", "").strip(), visit.query.get("rev", "").strip()
    located = await locate(visit.site.monorepo, visit.caller, path, head)
    comparison = await changes.compare(visit.site.monorepo, visit.caller, path, base, head)
    patches = await visit.aside(page_of_patches, visit, comparison["files"])
    return await visit.show(
        "comparison.html",
        can_propose=await _can_propose(visit, located, head) and not base,
        comparison=comparison,
        patches=patches,
        sources=await sources_for(visit, path, head, patches),
        **await path_context(visit, located),
    )


def page_of_patches(visit: Visit, files: Sequence[PatchedFile]) -> ShownPatches:
    if wanted := visit.query.get("file"):
        file = next((each for each in files if each["path"] == wanted), None)
        if file is None:
            raise ApiError(404, "that file is not part of this change")
        lines = visit.portion(parse_patch(file["patch"] or ""), LINES_PER_PAGE)
        return ShownPatches(files, [(file, lines.items, 0)], lines, is_one_file=True)
    portion = visit.portion(files, FILES_PER_PAGE)
    shown = [
        (file, *start_of_patch(file["patch"] or "", _LINES_PER_FILE)) for file in portion.items
    ]
    return ShownPatches(files, shown, portion, is_one_file=False)


async def sources_for(visit: Visit, path: str, head: str, patches: ShownPatches) -> ShownSources:
    if not (provenance := visit.provenance):
        return NO_SOURCES
    added = {
        file["path"]: [each.new for each in lines if each.kind == "added" and each.new]
        for file, lines, _ in patches.shown
    }
    found = await sources_of_lines(provenance, visit.caller, path, head, added, _PROMPT_SECONDS)
    return _sources(*found)


def _sources(files: Sequence[SourcedFile], is_cut: bool) -> ShownSources:
    return ShownSources({each["path"]: each["ranges"] for each in files}, is_cut)


async def _can_propose(visit: Visit, located: Located, branch: str) -> bool:
    is_own = located.scope == located.path and located.repository.id == MONOREPO_ID
    is_offered = is_own and visit.may_write and "openChangeList" in visit.site.operations
    return is_offered and branch in (await list_refs(located)).branches


async def _original_of(visit: Visit, commit: HistoryCommit) -> tuple[str, str] | None:
    original = commit["original"]
    if not original or original["id"] == commit["id"]:
        return None
    place = original["path"], original["id"]
    return place if await visit.finds(*place) else None


async def _checks_of(visit: Visit, commit: HistoryCommit) -> list[CommitStatus]:
    """CI reports on the commit of the directory that it cloned: this one, or the original."""
    places = {(commit["scope"], commit["id"])}
    if original := commit["original"]:
        places.add((original["path"], original["id"]))
    return [check for place in sorted(places) for check in await _checks_at(visit, *place)]


async def _checks_at(visit: Visit, path: str, oid: str) -> list[CommitStatus]:
    if not (visit.reader and visit.reader.may_read(path)):
        return []
    page = PageRequest(_CHECKS)
    return (await list_statuses(visit.site.monorepo, visit.caller, path, oid, page))["items"]
