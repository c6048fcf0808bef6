"""Commits that stand for many of another directory's, where their lines have a history.

A push past the limits leaves such a commit in the directories above and below. So did every merge
in the first release.
"""

from collections.abc import Container, Iterable

from monotrunk.git.objects import Commit
from monotrunk.git.repository import Repository
from monotrunk.monorepo.trunk import tips
from monotrunk.monorepo.trunk.journal import ScopedCommit
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.service import Provenance

_SUBJECT = b"Land "


async def heads_summed_up(
    provenance: Provenance, commits: Iterable[ScopedCommit], linked: Container[str]
) -> dict[ScopedCommit, list[ScopedCommit]]:
    """Of the monorepo. These are only likely: compare a file's content before believing one."""
    repository, tenant = provenance.monorepo.repository, provenance.tenant
    heads: dict[ScopedCommit, list[ScopedCommit]] = {}
    unmarked = []
    for each in commits:
        commit, is_linked = await repository.commit(each.oid), each.oid in linked
        if source := tips.source_named_in(commit):
            if await _sums_up(repository, commit, source, is_linked):
                heads[each] = [source]
        elif not is_linked:
            unmarked.append((*each, window_of(commit).closed_at))
    if unmarked:
        asked = zip(*unmarked, strict=True)
        for row in await tenant.database.fetch(
            "provenance/commit_find_above", *tenant.scope, *asked
        ):
            if len((await repository.commit(row["oid"])).parents) > 1:
                own = ScopedCommit(*unmarked[row["n"] - 1][:2])
                heads.setdefault(own, []).append(ScopedCommit(row["oid"], row["scope"]))
    return heads


async def _sums_up(
    repository: Repository, commit: Commit, source: ScopedCommit, is_linked: bool
) -> bool:
    is_summary = commit.description.message.startswith(_SUBJECT)
    if not ((is_summary or not is_linked) and await repository.has_commit(source.oid)):
        return False
    return is_summary or len((await repository.commit(source.oid)).parents) > 1
