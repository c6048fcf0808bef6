"""Tells the commits whose diff could give neither a claim nor a move, to spare a git process."""

from monotrunk.capture.paths import as_prefix
from monotrunk.git.objects import Commit
from monotrunk.git.repository import Repository
from monotrunk.provenance.commit_times import window_of
from monotrunk.provenance.index.rounds import HeldRound

_MAX_TREES = 16


async def needs_diff(held: HeldRound, repository: Repository, scope: str, commit: Commit) -> bool:
    """An edit that comes later gives notice, and then this is asked again."""
    edits = await held.fetch("provenance/edit_find_in_reach", *window_of(commit), as_prefix(scope))
    return bool(edits) or not await _only_adds_files(repository, commit)


async def _only_adds_files(repository: Repository, commit: Commit) -> bool:
    """False too if that would take long to see."""
    if len(commit.parents) != 1:
        return False
    pairs = [((await repository.commit(commit.parents[0])).tree, commit.tree)]
    for _ in range(_MAX_TREES):
        old, new = [await repository.tree(oid) for oid in pairs.pop()]
        for name in old.names_differing_from(new):
            if before := old.get(name):
                after = new.get(name)
                if not (after and before.is_directory and after.is_directory):
                    return False
                pairs.append((before.oid, after.oid))
        if not pairs:
            return True
    return False
