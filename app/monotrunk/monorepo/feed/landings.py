"""Reading the journal of landings from a mark, near some places."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, Self

from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import conflict
from monotrunk.storage.database import Database, Row

# One statement looks through so many ids, however few of them are near.
_STRETCH = 20_000
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class JournalMark(NamedTuple):
    """A landing that a reader has passed. A restore hands its id out again, but not its time."""

    id: int
    time: datetime

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(row["id"], row["created_at"])

    @classmethod
    def parse(cls, cursor: str) -> Self:
        """Takes what the contract's pattern lets through."""
        number, ticks = map(int, cursor.split("-"))
        return cls(number, _EPOCH + ticks * _TICK)

    @property
    def cursor(self) -> str:
        return f"{self.id}-{(self.time - _EPOCH) // _TICK}"


BEGINNING = JournalMark(0, _EPOCH)


class Vicinity:
    """Some paths, and what lies above and below them. A landing elsewhere cannot change them."""

    def __init__(self, places: Iterable[str]) -> None:
        self.places = tuple(places)
        self.at_and_above = {each for place in self.places for each in paths.lineage(place)}
        self.prefixes = tuple(paths.join(place, "") for place in self.places)

    def includes(self, directory: str) -> bool:
        return directory in self.at_and_above or directory.startswith(self.prefixes)


class JournalStretch(NamedTuple):
    landings: list[Row]
    end: JournalMark
    is_last: bool


async def last_mark(database: Database) -> JournalMark:
    row = await database.fetch_one("monorepo/landing_get_last")
    return JournalMark.of(row) if row else BEGINNING


async def read_after(
    database: Database, vicinity: Vicinity, mark: JournalMark, limit: int
) -> JournalStretch:
    """Oldest first. Raises 409 if the journal does not have the mark."""
    rows = await database.fetch(
        "monorepo/landing_list_after",
        *(mark.id, _STRETCH, list(vicinity.at_and_above), vicinity.prefixes, limit),
    )
    if mark != BEGINNING and not (rows and rows[0]["start_time"] == mark.time):
        raise conflict(
            "a restore has undone this cursor, or it is another server's; "
            "go on with cursor=now, and fetch the tips anew"
        )
    if not rows:
        return JournalStretch([], mark, is_last=True)
    landings = [row for row in rows if row["id"]]
    if len(landings) == limit:
        return JournalStretch(landings, JournalMark.of(landings[-1]), is_last=False)
    edge = JournalMark(rows[0]["edge_id"], rows[0]["edge_time"])
    return JournalStretch(landings, edge, is_last=edge.id < mark.id + _STRETCH)
