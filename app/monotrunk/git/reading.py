"""Where git runs for a reader of history, who waits for a command of a few milliseconds."""

import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.git.process import Priority
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace


@asynccontextmanager
async def reading_workspace(repository: Repository, *commits: str) -> AsyncIterator[Workspace]:
    """For commands that write no object, and read only what these committed commits reach."""
    cache = repository.cache
    want_graph(repository)
    cache.graph.doubt_if_due()
    if not await cache.still_holds(commits):
        await repository.catch_up()
    filled = cache.filled
    with repository.resources.workspace(Priority.REQUEST) as workspace:
        workspace.borrow([cache.objects], cache.guard())
        workspace.configure("core.commitGraph", "true")
        yield workspace
    cache.note_held(commits, filled)


def want_graph(repository: Repository) -> None:
    """Has the commit-graph brought up to date in the background, for later reads."""
    graph = repository.cache.graph
    if time.monotonic() >= graph.next_request:
        graph.next_request = math.inf
        repository.resources.graph_requests.put_nowait(repository.id)
