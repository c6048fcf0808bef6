"""Brings sessions' index up to date, one short step at a time.

A step is one transaction, which takes the session's requests and stores both its rows and how far
it got. So a crash repeats nothing, and any number of nodes may share the work.
"""

import asyncio
from collections.abc import Iterator

from monotrunk.capture.index.digest import Digest, label, recognize
from monotrunk.capture.index.locating import locate_edits
from monotrunk.capture.index.progress import READERS_VERSION, START, IndexProgress, Position
from monotrunk.capture.tenant import Tenant
from monotrunk.storage.chores import put_off
from monotrunk.storage.database import Connection, Row
from monotrunk.transcripts.formats import OPENING_LINES

_STEP_EVENTS = 1000
_STEP_BYTES = 2 * 1024 * 1024
_USUAL_OPENING_EVENTS = 32


async def queue_backlog(tenant: Tenant) -> None:
    """Whatever was stored before these readers came."""
    database = tenant.database.for_maintenance()
    await database.execute("capture/index_round_begin", *tenant.scope, READERS_VERSION)


async def index_some(tenant: Tenant, sessions: int = 1) -> bool:
    """False if there was nothing to do. Of several sessions, one is read as another is stored."""
    due = await tenant.database.fetch("capture/index_request_list_due", *tenant.scope)
    waiting, reading = iter(dict.fromkeys(row["capture_id"] for row in due)), asyncio.Lock()
    steps = (_index_next(tenant, waiting, reading) for _ in range(sessions))
    return any(await asyncio.gather(*steps))


async def _index_next(tenant: Tenant, waiting: Iterator[int], reading: asyncio.Lock) -> bool:
    for capture_id in waiting:
        try:
            async with tenant.database.transaction() as transaction:
                if not await transaction.fetch_value("capture/index_try_lock", capture_id):
                    continue
                if session := await transaction.fetch_one("capture/index_begin_step", capture_id):
                    await _Step(tenant, transaction, session, reading).take()
        except Exception as error:
            message = "a session could not be indexed, and will be tried again"
            delay = put_off(message, error, capture_id=capture_id)
            # In an outage this fails too, and the session keeps its place.
            await tenant.database.execute("capture/index_request_defer", capture_id, delay)
        return True
    return False


async def erase_index(tenant: Tenant, transaction: Connection, capture_id: int) -> None:
    await transaction.execute("capture/index_lock", capture_id)
    while await transaction.fetch_value("capture/index_erase_some", *tenant.scope, capture_id):
        pass


class _Step:
    def __init__(
        self, tenant: Tenant, transaction: Connection, session: Row, reading: asyncio.Lock
    ) -> None:
        self._reading = reading
        self._tenant = tenant
        self._transaction = transaction
        self._session = session
        self._id: int = session["id"]

    async def take(self) -> None:
        saved = self._session["progress"]
        progress = await asyncio.to_thread(IndexProgress.load, saved) if saved else IndexProgress()
        is_finished = await self._go_on(progress) if progress else None
        if is_finished is None:
            await erase_index(self._tenant, self._transaction, self._id)
        if not is_finished:
            request = (*self._tenant.scope, self._id, self._session["is_backlog"])
            await self._transaction.execute("capture/index_request_insert", *request)

    async def _go_on(self, progress: IndexProgress) -> bool | None:
        """Whether the end was reached. None if the session must be read from its start."""
        events = await self._events_after(progress.position, _STEP_EVENTS)
        if events:
            generation = events[0]["generation"]
            if generation != progress.position[0]:
                if progress.reader:
                    await self._transaction.execute("capture/index_drop_replaced", self._id)
                progress = progress.in_next_generation()
            events = [each for each in events if each["generation"] == generation]
            if await self._recognize(progress, generation) and progress.generation_events:
                return None
            await self._store(progress, events)
            if events[-1]["has_more"]:
                return False
        if progress.position == START:
            return True
        # An event may have arrived after one that follows it.
        through = (self._id, *progress.position)
        stored = await self._transaction.fetch_value("capture/event_count_through", *through)
        if stored != progress.events:
            return None
        await locate_edits(self._tenant, self._transaction, self._session, progress.directory)
        return True

    async def _recognize(self, progress: IndexProgress, generation: int) -> bool:
        """Whether the format has only now become known."""
        if progress.reader or progress.generation_events >= OPENING_LINES:
            return False
        for count in (_USUAL_OPENING_EVENTS, OPENING_LINES):
            events = await self._events_after((generation, -1, 0), count)
            opening = [each for each in events if each["generation"] == generation]
            if await asyncio.to_thread(recognize, progress, self._session, opening):
                return True
            if len(opening) < count:
                break
        return False

    async def _events_after(self, position: Position, count: int) -> list[Row]:
        return await self._transaction.fetch(
            "capture/event_list_to_index", self._id, *position, count, _STEP_BYTES
        )

    async def _store(self, progress: IndexProgress, events: list[Row]) -> None:
        digest = Digest(progress, self._session)
        async with self._reading:
            await asyncio.to_thread(digest.read, events)
        for query, rows in (
            ("capture/turn_insert", digest.turns),
            ("capture/passage_insert", digest.passages),
            ("capture/edit_insert", digest.edits),
            ("capture/usage_add", digest.usage),
        ):
            if rows:
                await self._transaction.execute(query, self._id, *zip(*rows, strict=True))
        reader = progress.reader
        await self._transaction.execute(
            "capture/index_save",
            self._id,
            reader and reader.agent,
            progress.family or self._session["client_session_id"],
            (reader and label(reader.summary.title)) or None,
            progress.first_turn,
            await asyncio.to_thread(progress.dump),
        )
