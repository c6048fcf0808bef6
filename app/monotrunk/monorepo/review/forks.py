"""Where a change list left what has landed.

A squash leaves a change list's commits out of `main`. One that is stacked on it still has them, so
they count as landed here.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from monotrunk.git import history
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.storage.database import Connection, Database

_REMEMBERED_MERGES = 1000


class Fork(NamedTuple):
    change_list: ChangeList  # With the base that it has now.
    tip: str | None
    squashed: list[str]  # Its newest commits that landed in another's squash.


async def last_merges(queries: Database | Connection, path: str) -> dict[str, str]:
    """The heads that were merged, by the commits that merged them."""
    rows = await queries.fetch("monorepo/change_list_list_merged", path, _REMEMBERED_MERGES)
    return {row["merge_commit"]: row["head"] for row in rows}


async def find_fork(
    workspace: Workspace, change_list: ChangeList, tip: str | None, merges: Mapping[str, str]
) -> Fork:
    """The workspace must be no older than `tip` and `merges`."""
    head = change_list.head
    is_open = change_list.status == "Open"
    later = await history.unreached(workspace, [head], merges.keys()) if merges and is_open else ()
    if not (tip and later):
        return Fork(change_list, tip, [])
    bases = await history.merge_bases(workspace, head, [tip, *(merges[each] for each in later)])
    squashed = await history.unreached(workspace, [tip], set(bases)) if bases else set()
    base = bases[0] if bases else change_list.base
    return Fork(replace(change_list, base=base), tip, sorted(squashed))
