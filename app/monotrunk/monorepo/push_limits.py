"""Holds every commit of a push to the limits on trees."""

from collections.abc import Sequence

from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import COMMIT, Commit
from monotrunk.monorepo.tree_limits import Survey
from monotrunk.web.errors import ApiError

_COMPARED_PARENTS = 2


async def check_history(
    incoming: Incoming, path: str, tip: str | None, heads: Sequence[tuple[Commit, str | None]]
) -> None:
    """Checks what the heads add to the tip's history, whether it was sent or already stored.

    Each head comes with the commit at which it left that history. Commits that no head reaches
    count too: they are stored, and a tag can name any commit.
    """
    survey = Survey(incoming, path)
    for head, base in heads:
        await survey.check_tree(head.tree, base and (await incoming.commit(base)).tree)
    checked = {head.oid for head, _ in heads}
    for oid in await _new_commits(incoming, tip, checked):
        if oid in checked:
            continue
        commit = await incoming.commit(oid)
        before = [(await incoming.commit(each)).tree for each in commit.parents[:_COMPARED_PARENTS]]
        try:
            await survey.check_tree(commit.tree, *before)
        except ApiError as refusal:
            raise ApiError(refusal.status, f"{refusal.message} (in commit {oid})") from None
    await survey.check_files(incoming.workspace, incoming.objects)


async def _new_commits(incoming: Incoming, tip: str | None, heads: set[str]) -> list[str]:
    starts = list(heads)
    if not incoming.objects:  # They are too many to hold, or none was sent.
        starts += await history.own_commits(incoming.workspace)
    else:
        starts += [oid for oid, each in incoming.objects.items() if each.kind == COMMIT]
        parents = {parent for oid in starts for parent in (await incoming.commit(oid)).parents}
        if parents <= {tip, *starts}:  # The usual push, which needs no process.
            return starts
    return await history.commits_since(incoming.workspace, tip, starts)
