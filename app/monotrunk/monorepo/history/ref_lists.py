"""The branches and tags that a path can be read at."""

from typing import NamedTuple

from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.history.revisions import THE_TIP, Located
from monotrunk.monorepo.trunk import tips


class RefLists(NamedTuple):
    """Commits by short name."""

    default_branch: str
    branches: dict[str, str]
    tags: dict[str, str]

    def revision_of(self, branch: str) -> str:
        """The shortest that finds it. A tag goes before a branch, and the tip before both."""
        if branch == self.default_branch:
            return ""
        return tips.BRANCH_PREFIX + branch if branch in self.tags or branch in THE_TIP else branch

    def revision_of_tag(self, tag: str) -> str:
        return tips.TAG_PREFIX + tag if tag in THE_TIP else tag


async def list_refs(located: Located) -> RefLists:
    """Those of the directory or ImportRepo in whose history the path was found."""
    if not located.is_whole:
        return RefLists("main", {}, {})
    repository = located.repository
    snapshot = await repository.snapshot(
        located.scope if repository.id == MONOREPO_ID else paths.ROOT
    )
    shown = await scopes.visible_refs(located.caller, repository, snapshot)

    def named(prefix: str) -> dict[str, str]:
        found = (ref for ref in shown.refs if ref.name.startswith(prefix))
        return {ref.name.removeprefix(prefix): ref.peeled or ref.oid for ref in found}

    default = snapshot.default_branch.removeprefix(tips.BRANCH_PREFIX)
    return RefLists(default, named(tips.BRANCH_PREFIX), named(tips.TAG_PREFIX))
