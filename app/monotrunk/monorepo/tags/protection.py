"""A release is made from a tag, so none may show a protected directory as nobody reviewed it."""

from collections.abc import Set

from monotrunk.git import history
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.trunk.protection import Protection, protected
from monotrunk.web.errors import ApiError


def off_main(path: str) -> ApiError:
    return protected(path, "a new tag must name a commit on main; merge, and tag what lands")


def off_default_branch(path: str) -> ApiError:
    return protected(path, "a new tag must name a commit on its default branch; push that first")


async def untaggable(
    protection: Protection, workspace: Workspace, path: str, tip: str | None, commits: Set[str]
) -> dict[str, ApiError]:
    """Above a protected directory, a commit off `main` will do if it leaves that alone."""
    if not (commits and protection.overlaps(path)):
        return {}
    refusals = {}
    for commit in await history.unreached(workspace, [tip] if tip else [], commits):
        entries = protection.covering(path)
        if not entries:
            base = tip and await history.merge_base(workspace, tip, commit)
            entries = protection.below(path)
            if base:
                entries = await protection.changed_on_the_way(workspace, path, tip, commit)
        if entries:
            refusals[commit] = off_main(entries[0].path)
    return refusals
