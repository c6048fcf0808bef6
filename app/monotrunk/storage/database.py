"""PostgreSQL, spoken to only through the files in `sql/`.

Callers name a query, such as `"git/ref_list"`, and never see an asyncpg exception for an outage:
that is `Unavailable`.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

import asyncpg

from monotrunk.data_files import SQL
from monotrunk.errors import Unavailable, UserError

Row = asyncpg.Record
Isolation = Literal["read_committed", "repeatable_read"]

if TYPE_CHECKING:
    Pool = asyncpg.Pool[Row]
    Driver = asyncpg.pool.PoolConnectionProxy[Row]

_CONNECT_SECONDS = 3
_ACQUIRE_SECONDS = 10
_STATEMENT_SECONDS = 60
# For migrating, copying or analyzing whole tables, which takes far longer than any query may.
MAINTENANCE_SECONDS = 7 * 24 * 3600

_OUTAGES = (
    OSError,  # Includes TimeoutError.
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.TransactionRollbackError,
    asyncpg.LockNotAvailableError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    # What asyncpg raises for a connection that closed under it.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)
# Why a connection failed, most specific first. The driver's own message can quote the password.
_CONNECT_FAULTS = (
    (asyncpg.InvalidAuthorizationSpecificationError, "it refuses this user, password or address"),
    (asyncpg.InvalidCatalogNameError, "the database does not exist"),
    (asyncpg.InsufficientPrivilegeError, "this user may not connect to the database"),
    (asyncpg.TooManyConnectionsError, "it has no connection to spare"),
    (asyncpg.UndefinedObjectError, "the URL has an option that is not supported"),
    (ssl.SSLError, "TLS failed, or its certificate is not trusted"),
    (ValueError, "the URL is malformed, or lacks an option such as sslrootcert"),
    (PermissionError, "this account may not open its socket, a TLS file or ~/.postgresql"),
    (ConnectionRefusedError, "nothing listens at that address"),
    (ConnectionError, "it closed the connection, or does not offer the TLS that sslmode demands"),
    (TimeoutError, "it does not answer"),
)


@cache
def query_text(name: str) -> str:
    return (SQL / f"{name}.sql").read_text(encoding="utf-8")


@contextmanager
def outages() -> Iterator[None]:
    """Turns the driver's passing faults into `Unavailable`."""
    try:
        yield
    except _OUTAGES as error:
        raise Unavailable(f"database: {type(error).__name__}") from error


class Connection:
    """A connection on loan, usually inside a transaction that its borrower owns."""

    def __init__(self, driver: "Driver") -> None:
        self.driver = driver  # For migrations and COPY, which are not query files.

    async def fetch(self, name: str, *arguments: object) -> list[Row]:
        with outages():
            return await self.driver.fetch(query_text(name), *arguments)

    async def fetch_one(self, name: str, *arguments: object) -> Row | None:
        with outages():
            return await self.driver.fetchrow(query_text(name), *arguments)

    async def fetch_value(self, name: str, *arguments: object) -> Any:
        with outages():
            return await self.driver.fetchval(query_text(name), *arguments)

    async def execute(self, name: str, *arguments: object, seconds: float | None = None) -> None:
        with outages():
            await self.driver.fetch(query_text(name), *arguments, timeout=seconds)


class Database:
    """A pool. Each query method runs one statement in a transaction of its own."""

    def __init__(self, url: str, pool: "Pool") -> None:
        self.url = url
        self._pool = pool

    async def fetch(self, name: str, *arguments: object) -> list[Row]:
        async with self.connection() as connection:
            return await connection.fetch(name, *arguments)

    async def fetch_one(self, name: str, *arguments: object) -> Row | None:
        async with self.connection() as connection:
            return await connection.fetch_one(name, *arguments)

    async def fetch_value(self, name: str, *arguments: object) -> Any:
        async with self.connection() as connection:
            return await connection.fetch_value(name, *arguments)

    async def execute(self, name: str, *arguments: object) -> None:
        await self.fetch(name, *arguments)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        with outages():
            driver = await self._pool.acquire(timeout=_ACQUIRE_SECONDS)
        try:
            yield Connection(driver)
        finally:
            # The pool discards a connection that it cannot take back.
            with suppress(*_OUTAGES):
                await self._pool.release(driver, timeout=_CONNECT_SECONDS)

    @asynccontextmanager
    async def transaction(self, isolation: Isolation | None = None) -> AsyncIterator[Connection]:
        """Commits on leaving. If that raises `Unavailable`, the commit may still have happened."""
        async with self.connection() as connection:
            with outages():
                transaction = connection.driver.transaction(isolation=isolation)
                await transaction.start()
            try:
                yield connection
            except BaseException:
                # After an unanswered statement, asyncpg would first wait for that one to end.
                try:
                    await asyncio.wait_for(transaction.rollback(), _CONNECT_SECONDS)
                except _OUTAGES:
                    with suppress(*_OUTAGES):
                        connection.driver.terminate()
                raise
            with outages():
                await transaction.commit()


@asynccontextmanager
async def open_database(url: str, min_size: int, max_size: int) -> AsyncIterator[Database]:
    try:
        pool = await asyncpg.create_pool(
            url,
            min_size=min_size,
            max_size=max_size,
            timeout=_CONNECT_SECONDS,
            command_timeout=_STATEMENT_SECONDS,
            server_settings={"application_name": "monotrunk"},
            reset=_nothing_to_reset,
        )
    except (ValueError, asyncpg.PostgresError, *_OUTAGES) as error:
        causes = (cause for kind, cause in _CONNECT_FAULTS if isinstance(error, kind))
        raise UserError(
            f"Cannot connect to PostgreSQL ({next(causes, type(error).__name__)}): "
            "check the server and database.db_url."
        ) from error
    try:
        yield Database(url, pool)
    finally:
        try:
            await asyncio.wait_for(pool.close(), _CONNECT_SECONDS)
        except _OUTAGES:
            pool.terminate()


async def _nothing_to_reset(_: object) -> None:
    """No query leaves session state behind, so asyncpg's reset would waste a round trip."""
