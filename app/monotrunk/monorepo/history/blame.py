"""Which commit each line of a file comes from."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git import walks
from monotrunk.git.blame import Hunks, blame
from monotrunk.git.pack_reader import TooLarge
from monotrunk.git.reading import reading_workspace
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.errors import bad_request, not_found, quoted
from monotrunk.monorepo.history import commits, revisions
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.service import Monorepo
from monotrunk_models.history import Blame, BlameRange

MAX_FILE_BYTES = 16 * 1024 * 1024


class BlamedLines(NamedTuple):
    """Lines that stood together in the commit that wrote them. From 1, both ends included."""

    start: int
    end: int
    commit: str  # In the history of `BlamedFile.located.scope`.
    original_path: str  # The file's full monorepo path in that commit.
    original_start: int

    @property
    def original_end(self) -> int:
        return self.original_start + self.end - self.start


class BlamedFile(NamedTuple):
    located: Located
    lines: list[BlamedLines]  # In the file's order.
    is_cut: bool  # Then some lines are missing.


async def blame_file(monorepo: Monorepo, caller: Caller, path: str, rev: str = "") -> BlamedFile:
    return await blame_located(await revisions.locate(monorepo, caller, path, rev))


async def blame_located(located: Located, only: Sequence[tuple[int, int]] = ()) -> BlamedFile:
    """`only` has the first and last line of each part that is wanted."""
    entry = await located.entry()
    if entry.is_directory or entry.is_submodule:
        raise not_found(f"not a file: {quoted(located.path)}")
    async with reading_workspace(located.repository, located.commit) as workspace:
        if await _is_too_large(workspace, located, entry.oid):
            raise bad_request("the file is larger than 16 MiB")
        hunks = await _readable_hunks(workspace, located, only)
    spelled = {name: located.spelled(name) for name in {hunk.path for hunk in hunks.found}}
    lines = [
        BlamedLines(start, start + count - 1, commit, spelled[name], start_there)
        for start, count, commit, name, start_there in hunks.found
    ]
    return BlamedFile(located, lines, hunks.is_cut)


async def read_blame(monorepo: Monorepo, caller: Caller, path: str, rev: str = "") -> Blame:
    return await with_commits(await blame_file(monorepo, caller, path, rev))


async def with_commits(blamed: BlamedFile) -> Blame:
    """Neighbouring lines of one commit are one range."""
    joined: list[tuple[int, int, str]] = []
    for start, end, commit, *_ in blamed.lines:
        follows_on = bool(joined) and joined[-1][1:] == (start - 1, commit)
        joined.append((joined.pop()[0] if follows_on else start, end, commit))
    shown = await commits.show(blamed.located, (commit for *_, commit in joined))
    ranges: list[BlameRange] = [
        {"start": start, "end": end, "commit": commit}
        for (start, end, _), commit in zip(joined, shown.commits, strict=False)
    ]
    return {"ranges": ranges, "truncated": blamed.is_cut or shown.is_cut}


async def _is_too_large(workspace: Workspace, located: Located, blob: str) -> bool:
    with suppress(TooLarge):
        await located.repository.small_blob(blob)
        return False
    (info,) = await workspace.describe([blob])
    return info is not None and info.size > MAX_FILE_BYTES


async def _readable_hunks(
    workspace: Workspace, located: Located, only: Sequence[tuple[int, int]]
) -> Hunks:
    """Lines from where the caller may not read go to the commit that brought them in."""
    commit, path = located.commit, await located.stored(located.path)
    is_readable = await located.readable()
    prepare = partial(commits.prepare, located.repository)
    hunks = await blame(workspace, commit, path, only=only, on_commit=prepare)
    if all(is_readable(each.path) for each in hunks.found):
        return hunks
    walk = await walks.file_changes(workspace, commit, path, is_readable, sys.maxsize)
    if walk.commits and not walk.is_late:
        hunks = await blame(workspace, commit, path, as_root=walk.commits[-1], only=only)
        if all(is_readable(each.path) for each in hunks.found):
            return hunks
    # It came in more than once, or by a merge.
    return await blame(workspace, commit, path, follows_renames=False, only=only)
