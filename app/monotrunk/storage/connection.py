"""One connection to PostgreSQL: its statements, its transaction and its sign of life."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import asyncpg

from monotrunk.data_files import SQL
from monotrunk.errors import Unavailable
from monotrunk.storage.retries import Hiccup

T = TypeVar("T")
Row = asyncpg.Record
Isolation = Literal["read_committed", "repeatable_read"]

if TYPE_CHECKING:
    Driver = asyncpg.pool.PoolConnectionProxy[Row]

# For migrating, copying or analyzing whole tables, which takes far longer than any query may.
MAINTENANCE_SECONDS = 7 * 24 * 3600
# For what the server answers at once, such as a new connection or a rollback.
PROMPT_SECONDS = 3
LOCK_SECONDS = 20
_BEAT_SECONDS = 2

OUTAGES = (
    OSError,  # Includes TimeoutError.
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.TransactionRollbackError,
    asyncpg.LockNotAvailableError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    # What asyncpg raises for a connection that closed under it.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


class ReadOnly(Unavailable):
    """The connection takes no writes. A new one may, after a failover."""

    def __init__(self) -> None:
        super().__init__("database: it is read-only")


@cache
def query_text(name: str) -> str:
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def outages() -> Iterator[None]:
    """Turns the driver's passing faults into `Unavailable`."""
    try:
        yield
    except asyncpg.ReadOnlySQLTransactionError as error:
        raise ReadOnly from error
    except asyncpg.DiskFullError as error:
        raise Unavailable("database: its disk is full") from error
    except (*OUTAGES, asyncpg.InFailedSQLTransactionError) as error:
        raise Hiccup(f"database: {type(error).__name__}") from error


class Connection:
    """A connection on loan, usually inside a transaction that its borrower owns."""

    def __init__(self, driver: "Driver", seconds: float | None = None) -> None:
        self.driver = driver
        self._seconds = seconds
        self._turn = asyncio.Lock()  # Between the borrower and the heartbeat.
        self._opening: str | None = None  # How the transaction began, until it has done anything.
        self._heartbeat: asyncio.TimerHandle | asyncio.Task[None] | None = None

    async def fetch(self, name: str, *arguments: object) -> list[Row]:
        return await self._run(self.driver.fetch, name, arguments)

    async def fetch_one(self, name: str, *arguments: object) -> Row | None:
        return await self._run(self.driver.fetchrow, name, arguments)

    async def fetch_value(self, name: str, *arguments: object) -> Any:
        return await self._run(self.driver.fetchval, name, arguments)

    async def execute(self, name: str, *arguments: object, seconds: float | None = None) -> None:
        await self._run(self.driver.fetch, name, arguments, seconds)

    @asynccontextmanager
    async def raw(self) -> AsyncIterator["Driver"]:
        """For migrations and COPY, which are not query files."""
        async with self._turn:
            self._opening = None
            with outages():
                yield self.driver

    async def begin(self, isolation: Isolation | None, limits: str) -> None:
        """`limits` names the query that sets the timeouts. It travels with BEGIN."""
        level = f" ISOLATION LEVEL {isolation.replace('_', ' ')}" if isolation else ""
        self._opening = f"BEGIN{level};{query_text(limits)}"
        with outages():
            await self.driver.execute(self._opening)
        self._schedule_beat()

    async def commit(self) -> None:
        # PostgreSQL answers a failed transaction's COMMIT with ROLLBACK, and no error.
        if await self._end("COMMIT") != "COMMIT":
            raise Hiccup("database: the transaction had failed")

    async def roll_back(self) -> None:
        # After an unanswered statement, asyncpg would first wait for that one to end.
        try:
            await asyncio.wait_for(self._end("ROLLBACK"), PROMPT_SECONDS)
        except (Unavailable, TimeoutError):
            self.drop()

    def drop(self) -> None:
        with suppress(*OUTAGES):
            self.driver.terminate()

    def stop_heartbeat(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
            self._heartbeat = None

    async def _end(self, command: str) -> str:
        async with self._turn:
            self.stop_heartbeat()
            with outages():
                return await self.driver.execute(command, timeout=self._seconds)

    async def _run(
        self,
        method: Callable[..., Awaitable[T]],
        name: str,
        arguments: tuple[object, ...],
        seconds: float | None = None,
    ) -> T:
        async with self._turn:
            opening, self._opening = self._opening, None
            deadline = time.monotonic() + LOCK_SECONDS
            with outages():
                while True:
                    try:
                        return await method(
                            query_text(name), *arguments, timeout=seconds or self._seconds
                        )
                    except asyncpg.LockNotAvailableError:
                        if opening is None or time.monotonic() > deadline:
                            raise
                    # A contended lock is waited for in short turns. Frozen nodes thus drop out of
                    # its queue, where each would otherwise inherit it and have to be ended in turn.
                    await self.driver.execute(f"ROLLBACK;{opening}")

    def _schedule_beat(self) -> None:
        def start() -> None:
            self._heartbeat = asyncio.create_task(self._beat())

        self._heartbeat = asyncio.get_running_loop().call_later(_BEAT_SECONDS, start)

    async def _beat(self) -> None:
        """Tells a transaction that waits for Git or the object store from a frozen one."""
        async with self._turn:
            # The borrower meets the same fault at its next statement.
            with suppress(asyncpg.PostgresError, *OUTAGES):
                await self.driver.execute(query_text("storage/database_ping"))
                self._schedule_beat()
