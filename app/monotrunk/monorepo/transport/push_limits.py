"""Holds every commit of a push to the limits on trees."""

from collections.abc import Sequence

from cachetools import LRUCache

from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import COMMIT, Commit
from monotrunk.git.repository import ObjectReader, Parsed
from monotrunk.monorepo.transport.screening import doubtful
from monotrunk.monorepo.trunk.tree_limits import Survey
from monotrunk.web.errors import ApiError

_FEW_COMMITS = 100
_COMPARED_PARENTS = 2
_RECENT_BYTES = 4 * 1024 * 1024


class _Recent(ObjectReader):
    """A walk of history meets each commit and tree twice: as the older side, and as the newer."""

    def __init__(self, source: ObjectReader) -> None:
        self._source = source
        self._held: LRUCache[str, Parsed] = LRUCache(_RECENT_BYTES, _size)

    async def read(self, oid: str) -> Parsed:
        found = self._held.get(oid)
        if found is None:
            found = await self._source.read(oid)
            if _size(found) <= _RECENT_BYTES:
                self._held[oid] = found
        return found


def _size(found: Parsed) -> int:
    return len(found.data if isinstance(found, Commit) else found.stored.data) + 1024


async def check_history(
    incoming: Incoming, path: str, tip: str | None, heads: Sequence[tuple[Commit, str | None]]
) -> None:
    """Checks what the heads add to the tip's history, whether it was sent or already stored.

    Each head comes with the commit at which it left that history. Commits that no head reaches
    count too: they are stored, and a tag can name any commit.
    """
    reader = _Recent(incoming)
    survey = Survey(reader, path)
    for head, base in heads:
        await survey.check_tree(head.tree, base and (await reader.commit(base)).tree)
    checked = {head.oid for head, _ in heads}
    commits: Sequence[str] = await _new_commits(incoming, tip, checked)
    if len(commits) > _FEW_COMMITS:
        commits = await doubtful(incoming.workspace, path, commits)
    for oid in commits:
        if oid in checked:
            continue
        commit = await reader.commit(oid)
        before = [(await reader.commit(each)).tree for each in commit.parents[:_COMPARED_PARENTS]]
        try:
            await survey.check_tree(commit.tree, *before)
        except ApiError as refusal:
            raise ApiError(refusal.status, f"{refusal.message} (in commit {oid})") from None
    await survey.check_files(incoming.workspace, incoming.objects)


async def _new_commits(incoming: Incoming, tip: str | None, heads: set[str]) -> list[str]:
    starts = list(heads)
    if not incoming.objects:  # They are too many to hold, or none was sent.
        starts += await history.own_ids(incoming.workspace, COMMIT)
    else:
        starts += [oid for oid, each in incoming.objects.items() if each.kind == COMMIT]
        parents = {parent for oid in starts for parent in (await incoming.commit(oid)).parents}
        if parents <= {tip, *starts}:  # The usual push, which needs no process.
            return starts
    return await history.commits_since(incoming.workspace, tip, starts)
