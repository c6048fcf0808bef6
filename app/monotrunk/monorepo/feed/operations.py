"""Following the changes at or below a path."""

import asyncio
import time

from monotrunk.auth.caller import Caller
from monotrunk.monorepo import paths
from monotrunk.monorepo.feed import landings
from monotrunk.monorepo.feed.items import Viewpoint
from monotrunk.monorepo.feed.landings import BEGINNING, JournalMark
from monotrunk.monorepo.history import revisions
from monotrunk.monorepo.service import Monorepo
from monotrunk.storage.database import Database
from monotrunk_models.feed import FeedItem, FeedPage

NOW = "now"

# A page that takes longer to fill is sent as it is, with the cursor of how far the search came.
_SEARCH_SECONDS = 5
_ROWS_AT_ONCE = 200


async def follow_changes(
    monorepo: Monorepo,
    caller: Caller,
    path: str,
    cursor: str | None,
    limit: int,
    until: asyncio.Future[None] | None = None,
) -> FeedPage:
    """Oldest first. An empty answer is held back while `until` is not done."""
    viewpoint, database = _admit(monorepo, caller, path), monorepo.database
    if cursor == NOW:
        items: list[FeedItem] = []
        mark, is_last = await landings.last_mark(database), True
    else:
        mark = JournalMark.parse(cursor) if cursor else BEGINNING
        items, mark, is_last = await _read_on(database, viewpoint, mark, limit)
    while until and not (items or until.done()):
        if is_last:
            mark = await monorepo.watcher.wait(viewpoint.vicinity, mark, until)
        items, mark, is_last = await _read_on(database, viewpoint, mark, limit)
    return {"items": items, "next_cursor": mark.cursor}


def _admit(monorepo: Monorepo, caller: Caller, spelled: str) -> Viewpoint:
    reader, path = revisions.admit(monorepo, caller, spelled), paths.from_root(spelled)
    viewpoint = Viewpoint(monorepo, reader, path)
    if ".." in paths.names_of(path) or not viewpoint.vicinity.places:
        raise revisions.unknown_path(path)
    return viewpoint


async def _read_on(
    database: Database, viewpoint: Viewpoint, mark: JournalMark, limit: int
) -> tuple[list[FeedItem], JournalMark, bool]:
    """Also tells how far it came, and whether that is the journal's end."""
    items: list[FeedItem] = []
    deadline = time.monotonic() + _SEARCH_SECONDS
    while True:
        rows, mark, is_last = await landings.read_after(
            database, viewpoint.vicinity, mark, _ROWS_AT_ONCE
        )
        for row in rows:
            if item := await viewpoint.item_for(row):
                items.append(item)
            if len(items) == limit or time.monotonic() > deadline:
                return items, JournalMark.of(row), False
        if is_last or time.monotonic() > deadline:
            return items, mark, is_last
