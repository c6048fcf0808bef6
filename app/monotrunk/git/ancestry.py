"""Whether a commit is in a history, at about the same cost whether it is old, new or absent.

Git walks both histories to their roots before it says no, and the histories of two directories are
mostly unrelated. So the ids on each main line are listed once, and the list grows with the line.
"""

from collections.abc import Set
from contextlib import suppress
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.git.history import first_parent_line
from monotrunk.git.invocation import git
from monotrunk.git.repository import Repository

_ID_BYTES = 20
_NEAR = 32  # So many commits are read in process sooner than git starts.


class _Ancestors(NamedTuple):
    heads: frozenset[str]
    ids: bytes  # In binary, end to end.

    def holds(self, oid: str) -> bool:
        wanted = bytes.fromhex(oid)
        at = self.ids.find(wanted)
        while at > 0 and at % _ID_BYTES:
            at = self.ids.find(wanted, at + 1)
        return at >= 0


# By repository, directory, and whether it is of the main line. Ids settle a listing for good.
_listings: LRUCache[tuple[int, str, bool], _Ancestors] = LRUCache(
    64 * 1024 * 1024, lambda listing: len(listing.ids) + 128 * len(listing.heads) + 512
)


async def reaches(
    repository: Repository, scope: str, main: str | None, others: Set[str], commit: str
) -> bool:
    """Whether the main line of `scope`, or one of its other heads, leads to the commit."""
    if commit == main or commit in others:
        return True
    if main:
        is_unlisted = (repository.id, scope, True) not in _listings
        if is_unlisted and await first_parent_line(repository, commit, main, _NEAR):
            return True
        if (await _main_line(repository, scope, main)).holds(commit):
            return True
    return bool(others) and (await _side_lines(repository, scope, main, others)).holds(commit)


async def _main_line(repository: Repository, scope: str, main: str) -> _Ancestors:
    known = _listings.get((repository.id, scope, True))
    if known and main in known.heads:
        return known
    gained = await _gained(repository, min(known.heads), main) if known else None
    if known and gained is not None:
        ids = gained + known.ids
    else:
        ids = bytes.fromhex(await _walk(repository, [main]))
    return _keep((repository.id, scope, True), _Ancestors(frozenset([main]), ids))


async def _gained(repository: Repository, old: str, new: str) -> bytes | None:
    """The commits that `new` adds to `old`. None unless it descends from it."""
    line = await first_parent_line(repository, old, new, _NEAR)
    if line and all(len(commit.parents) == 1 for commit in line):
        return bytes.fromhex("".join(commit.oid for commit in line))
    # A failover may have taken `old` out of the log.
    walked = await _walk(repository, [new, f"^{old}"], "--boundary", "--ignore-missing")
    return bytes.fromhex(walked.replace("-", "")) if f"-{old}" in walked else None


async def _side_lines(
    repository: Repository, scope: str, main: str | None, others: Set[str]
) -> _Ancestors:
    heads = frozenset([*others, *([f"^{main}"] if main else [])])
    known = _listings.get((repository.id, scope, False))
    if known and known.heads == heads:
        return known
    ids = bytes.fromhex(await _walk(repository, list(heads)))
    return _keep((repository.id, scope, False), _Ancestors(heads, ids))


async def _walk(repository: Repository, revisions: list[str], *options: str) -> str:
    stdin = "".join(f"{each}\n" for each in revisions).encode()
    async with repository.workspace() as workspace:
        return (await workspace.run(git("rev-list", *options, "--stdin"), stdin)).decode()


def _keep(key: tuple[int, str, bool], listing: _Ancestors) -> _Ancestors:
    with suppress(ValueError):  # Larger than the whole budget.
        _listings[key] = listing
    return listing
