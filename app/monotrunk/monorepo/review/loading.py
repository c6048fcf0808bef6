"""A change list as a caller may see it, with the base that it has now."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.auth.caller import Caller
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.inputs import well_encoded, without_nul
from monotrunk.monorepo.review import change_lists, forks
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.review.forks import Fork
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips


async def load_readable(monorepo: Monorepo, caller: Caller, link: str) -> ChangeList:
    reader = monorepo.access.reader(caller)
    without_nul("link", well_encoded("link", link))
    found = await change_lists.load(monorepo.database, link)
    if not reader.may_read(found.path):
        raise change_lists.unknown(link)
    return found


@asynccontextmanager
async def examining(
    monorepo: Monorepo, caller: Caller, link: str
) -> AsyncIterator[tuple[Workspace, Fork]]:
    found = await load_readable(monorepo, caller, link)
    merges = await forks.last_merges(monorepo.database, found)
    tip = await tips.committed(monorepo.database, found.path)
    async with monorepo.repository.workspace() as workspace:
        yield workspace, await forks.find_fork(workspace, found, tip, merges)
