"""A directory at a revision as one file, made by `git archive` while it is sent."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.errors import Unavailable
from monotrunk.git.invocation import git
from monotrunk.git.objects import COMMIT, Commit, Description, GitObject, Signature
from monotrunk.monorepo.history.selection import Selection
from monotrunk_models.files import ArchiveFormat

_MAX_BYTES = 16 * 1024**3
# From 1980 to 2100, which a zip file can hold.
_USABLE_TIMES = range(315_532_800, 4_102_444_800)
# It would run a file's text as a log format, which can start programs and name a made-up commit.
_ATTRIBUTES = "* -export-subst\n"


@asynccontextmanager
async def open_archive(
    selection: Selection, archive_format: ArchiveFormat
) -> AsyncIterator[AsyncIterator[bytes]]:
    commit = await _commit_of(selection)
    is_made_up = commit.oid != selection.located.commit
    made = [GitObject(commit.oid, COMMIT, commit.data)] if is_made_up else []
    archive = git("archive", f"--format={archive_format}", operands=[commit.oid])
    async with selection.workspace(*made) as workspace:
        workspace.set_attributes(_ATTRIBUTES)
        async with workspace.stream(archive, environment={"TZ": "UTC"}) as chunks:
            # Waited for now, while a failure can still decide the status.
            yield _capped(await anext(chunks), chunks, _MAX_BYTES)


async def _commit_of(selection: Selection) -> Commit:
    """Git dates a bare tree's files by the clock, so no two downloads would be the same."""
    located = selection.located
    commit = await located.repository.commit(located.commit)
    seconds = commit.description.committer.seconds
    if not located.is_whole or seconds not in _USABLE_TIMES:
        seconds = _USABLE_TIMES.start
    elif commit.tree == selection.tree.oid:
        return commit
    signature = Signature.server()._replace(seconds=seconds)
    return Commit.build(selection.tree.oid, [], Description(signature, signature, b"Archive\n"))


async def _capped(chunk: bytes, rest: AsyncIterator[bytes], room: int) -> AsyncIterator[bytes]:
    while chunk:
        if (room := room - len(chunk)) < 0:
            raise Unavailable("an archive was cut off at its size limit")
        yield chunk
        chunk = await anext(rest, b"")
