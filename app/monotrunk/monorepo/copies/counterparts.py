"""Finds the commit that one directory's history already has for a commit of another's.

It goes by content, and so also knows the copies that have no link to their originals.
"""

from collections.abc import Mapping

from monotrunk.git import history
from monotrunk.monorepo.copies.workshop import Workshop
from monotrunk.monorepo.trunk import trees

_MAX_SEARCHED_COMMITS = 10_000


async def counterparts(
    workshop: Workshop, tip: str, inside: str, wanted: Mapping[str, str]
) -> dict[str, str]:
    """For each key, the latest commit of `tip` that gave `inside` this tree, or else `tip`."""
    current = await trees.directory_id(workshop, await workshop.tree_of(tip), inside)
    latest: dict[str | None, str] = {}
    if set(wanted.values()) - {current}:
        workspace = workshop.workspace
        changes = await history.changes(workspace, tip, inside[1:], _MAX_SEARCHED_COMMITS)
        found = await history.directory_ids(workspace, changes[::-1], inside[1:])
        latest = {tree: commit for commit, tree in found.items() if tree != current}
    return {key: latest.get(tree, tip) for key, tree in wanted.items()}
