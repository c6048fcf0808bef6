"""Where a change list left what has landed.

A squash leaves a change list's commits out of `main`. One that is stacked on it still has them, so
they count as landed here.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from monotrunk.git import diff, history
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.storage.database import Connection, Database

_EARLIER_MERGES = 1000


class Fork(NamedTuple):
    change_list: ChangeList  # With the base that it has now.
    tip: str | None
    squashed: list[str]  # Its newest commits that landed in another's squash.


async def last_merges(queries: Database | Connection, change_list: ChangeList) -> dict[str, str]:
    """The heads that were merged at its path, by the commits that merged them."""
    if change_list.status != "Open":
        return {}
    rows = await queries.fetch(
        "monorepo/change_list_list_merged", change_list.path, change_list.opened_at, _EARLIER_MERGES
    )
    return {row["merge_commit"]: row["head"] for row in rows}


async def find_fork(
    workspace: Workspace, change_list: ChangeList, tip: str | None, merges: Mapping[str, str]
) -> Fork:
    """The workspace must be no older than `tip` and `merges`."""
    if not tip or change_list.status != "Open":
        return Fork(change_list, tip, [])
    squashed = await _squashed(workspace, change_list.head, tip, merges)
    bases = await history.merge_bases(workspace, change_list.head, [tip, *squashed])
    if not bases:
        return Fork(change_list, tip, [])
    joint = await _joint_base(workspace, bases, tip) if len(bases) > 1 else None
    return Fork(replace(change_list, base=bases[0], joint_base=joint), tip, squashed)


async def _squashed(
    workspace: Workspace, head: str, tip: str, merges: Mapping[str, str]
) -> list[str]:
    later = await history.unreached(workspace, [head], merges.keys()) if merges else set()
    if later:  # Some may be of a directory that has been deleted since.
        later -= await history.unreached(workspace, [tip], later)
    if not later:
        return []
    own = await history.graph(workspace, head, since=tip)
    merged = [tip, *(merges[each] for each in later)]
    landed = own.keys() - await history.unreached(workspace, merged, own.keys())
    return sorted(landed - {parent for each in landed for parent in own[each]})


async def _joint_base(workspace: Workspace, bases: Sequence[str], tip: str) -> str:
    """Git merges from all the bases together. Against one, undoing another would not show.

    Where they have no clean merge, the tip shows too much rather than too little.
    """
    if len(bases) == 2:
        with suppress(diff.MergeConflict):
            return await diff.merge(workspace, *bases)
    return tip
