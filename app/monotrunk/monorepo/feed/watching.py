"""Waiting for a landing. One query at a time asks for every follower in the process.

It polls, since `LISTEN` does not survive a pooler. A follower whose places were not near any new
landing is not woken: its mark moves on, so a busy directory costs those of others nothing.
"""

import asyncio
from dataclasses import dataclass

from monotrunk.monorepo import paths
from monotrunk.monorepo.feed.landings import BEGINNING, JournalMark, Vicinity
from monotrunk.storage.chores import repeat
from monotrunk.storage.database import Database, Row

_POLL_SECONDS = 0.05


@dataclass(eq=False)
class _Follower:
    vicinity: Vicinity
    mark: JournalMark
    woken: asyncio.Future[None]


class _News:
    def __init__(self, rows: list[Row]) -> None:
        self.end = max(map(JournalMark.of, rows), default=BEGINNING)
        self._intact = {BEGINNING, *(JournalMark.of(row) for row in rows if not row["extent"])}
        self._newest_at = {row["extent"]: row["id"] for row in rows if row["extent"]}
        self._newest_within = {
            directory: number
            for extent, number in sorted(self._newest_at.items(), key=lambda each: each[1])
            for directory in paths.lineage(extent)
        }

    def concern(self, follower: _Follower) -> bool:
        vicinity, seen = follower.vicinity, follower.mark.id
        return (
            follower.mark not in self._intact
            or any(self._newest_at.get(each, 0) > seen for each in vicinity.at_and_above)
            or any(self._newest_within.get(each, 0) > seen for each in vicinity.places)
        )


class JournalWatcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._followers: set[_Follower] = set()
        self._has_followers = asyncio.Event()

    async def wait(
        self, vicinity: Vicinity, mark: JournalMark, until: asyncio.Future[None]
    ) -> JournalMark:
        """Returns once it is worth reading on, or `until` is done, with the mark to read from."""
        follower = _Follower(vicinity, mark, asyncio.get_running_loop().create_future())
        self._followers.add(follower)
        self._has_followers.set()
        try:
            await asyncio.wait([follower.woken, until], return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._followers.discard(follower)
        return follower.mark

    async def run(self) -> None:
        await repeat("feed", self._poll, _POLL_SECONDS)

    async def _poll(self) -> None:
        while not (followers := list(self._followers)):
            self._has_followers.clear()
            await self._has_followers.wait()
        ids, news = list({each.mark.id for each in followers}), None
        try:
            news = _News(await self._database.fetch("monorepo/landing_list_extents", min(ids), ids))
        finally:
            # After a failure each reads for itself, and so is told of an outage.
            for follower in followers:
                if news is None or news.concern(follower):
                    self._followers.discard(follower)
                    follower.woken.set_result(None)
                else:
                    follower.mark = news.end
