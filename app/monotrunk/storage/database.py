"""PostgreSQL, spoken to only through the files in `sql/`.

Callers name a query, such as `"git/ref_list"`, and never see an asyncpg exception for an outage:
that is `Unavailable`.
"""

import asyncio
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

import asyncpg

from monotrunk.errors import UserError
from monotrunk.storage.connection import (
    MAINTENANCE_SECONDS,
    OUTAGES,
    PROMPT_SECONDS,
    Connection,
    Isolation,
    ReadOnly,
    Row,
    outages,
    query_text,
)
from monotrunk.storage.retries import persist

__all__ = [
    "MAINTENANCE_SECONDS",
    "Connection",
    "Database",
    "Isolation",
    "Row",
    "open_database",
    "outages",
    "query_text",
]

T = TypeVar("T")

if TYPE_CHECKING:
    from monotrunk.storage.connection import Driver

    Pool = asyncpg.Pool[Row]
    Opened = asyncpg.Connection[Row]

_ACQUIRE_SECONDS = 10
_STATEMENT_SECONDS = 60
_SETTINGS = {"application_name": "monotrunk"}
_READ_ONLY_SETTINGS = ("default_transaction_read_only", "in_hot_standby")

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


class Endpoint:
    """What a process's pools share: where they lead, and the connections open to it."""

    def __init__(self, url: str, is_pooler: bool) -> None:
        self.url = url
        self.is_pooler = is_pooler
        self._connections: WeakSet[Opened] = WeakSet()

    @asynccontextmanager
    async def open_pool(self, min_size: int, max_size: int) -> AsyncIterator["Database"]:
        async def adopt(connection: "Opened") -> None:
            await self._adopt(connection)
            if self.is_read_only(connection):
                # The pool also connects in the background, and would lend this one much later.
                await pool.expire_connections()

        with _connect_faults():
            pool: Pool = asyncpg.create_pool(
                self.url,
                min_size=min_size,
                max_size=max_size,
                timeout=PROMPT_SECONDS,
                command_timeout=_STATEMENT_SECONDS,
                # A pooler lends another backend to each transaction, which lacks what was prepared.
                statement_cache_size=0 if self.is_pooler else 100,
                server_settings=_SETTINGS,
                init=adopt,
                reset=_nothing_to_reset,
            )
            await pool
        try:
            yield Database(self, pool)
        finally:
            try:
                await asyncio.wait_for(pool.close(), PROMPT_SECONDS)
            except OUTAGES:
                pool.terminate()

    def drop_connections(self) -> None:
        """Fails every statement and transaction under way. The pools then connect afresh."""
        for connection in list(self._connections):
            connection.terminate()

    def is_read_only(self, connection: "Opened | Driver") -> bool:
        """As the server last reported, unasked. A pooler repeats what it heard long ago."""
        if self.is_pooler:
            return False
        reported = connection.get_settings()
        return any(getattr(reported, name, None) == "on" for name in _READ_ONLY_SETTINGS)

    async def _adopt(self, connection: "Opened") -> None:
        self._connections.add(connection)
        if self.is_pooler:
            # To look a type up, asyncpg changes a session's setting and then changes it back.
            # Only inside a transaction do both reach the same backend.
            async with connection.transaction():
                await connection.fetch(query_text("storage/array_type_list"))


class Database:
    """A pool. Each query method runs one statement in a transaction of its own."""

    _limits = "storage/transaction_set_limits"
    _statement_seconds: float | None = None

    def __init__(self, endpoint: Endpoint, pool: "Pool") -> None:
        self.endpoint = endpoint
        self.url = endpoint.url
        self._pool = pool

    def for_maintenance(self) -> "Database":
        """The same pool, free of time limits. It repeats a lone statement after a hiccup."""
        return _Maintenance(self.endpoint, self._pool)

    async def fetch(self, name: str, *arguments: object) -> list[Row]:
        return await self._run(lambda connection: connection.fetch(name, *arguments))

    async def fetch_one(self, name: str, *arguments: object) -> Row | None:
        return await self._run(lambda connection: connection.fetch_one(name, *arguments))

    async def fetch_value(self, name: str, *arguments: object) -> Any:
        return await self._run(lambda connection: connection.fetch_value(name, *arguments))

    async def execute(self, name: str, *arguments: object) -> None:
        await self.fetch(name, *arguments)

    async def require_writable(self) -> None:
        async with self.connection() as connection:
            if await connection.fetch_value("storage/database_is_read_only"):
                raise ReadOnly

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        with outages():
            driver = await self._pool.acquire(timeout=_ACQUIRE_SECONDS)
        connection = Connection(driver, self._statement_seconds)
        try:
            yield connection
        except ReadOnly:
            with suppress(*OUTAGES):
                # A pooler closes its own connection only if ours ends inside a transaction.
                await driver.execute("BEGIN", timeout=PROMPT_SECONDS)
            connection.drop()
            raise
        finally:
            connection.stop_heartbeat()
            # The pool discards a connection that it cannot take back.
            with suppress(*OUTAGES):
                if self.endpoint.is_read_only(driver):
                    await driver.close(timeout=PROMPT_SECONDS)
            with suppress(*OUTAGES):
                await self._pool.release(driver, timeout=PROMPT_SECONDS)

    @asynccontextmanager
    async def transaction(self, isolation: Isolation | None = None) -> AsyncIterator[Connection]:
        """Commits on leaving. If that raises `Unavailable`, the commit may still have happened."""
        async with self.connection() as connection:
            try:
                await connection.begin(isolation, self._limits)
                yield connection
            except ReadOnly:
                connection.drop()
                raise
            except BaseException:
                await connection.roll_back()
                raise
            await connection.commit()

    async def _run(self, statement: Callable[[Connection], Awaitable[T]]) -> T:
        async with self.connection() as connection:
            return await statement(connection)


class _Maintenance(Database):
    _limits = "storage/transaction_lift_limits"
    _statement_seconds = MAINTENANCE_SECONDS

    async def _run(self, statement: Callable[[Connection], Awaitable[T]]) -> T:
        async def attempt() -> T:
            async with self.transaction() as transaction:
                return await statement(transaction)

        return await persist(attempt)


@asynccontextmanager
async def open_database(url: str, min_size: int, max_size: int) -> AsyncIterator[Database]:
    with _connect_faults():
        endpoint = Endpoint(url, await _leads_to_pooler(url))
    async with endpoint.open_pool(min_size, max_size) as database:
        yield database


async def _leads_to_pooler(url: str) -> bool:
    """A pooler greets with a process id of its own making, since it has no one backend to name."""
    probe = await asyncpg.connect(
        url,
        timeout=PROMPT_SECONDS,
        command_timeout=_ACQUIRE_SECONDS,
        statement_cache_size=0,
        server_settings=_SETTINGS,
    )
    try:
        backend: int = await probe.fetchval(query_text("storage/backend_get_pid"))
        return backend != probe.get_server_pid()
    finally:
        probe.terminate()


@contextmanager
def _connect_faults() -> Iterator[None]:
    try:
        yield
    except (ValueError, asyncpg.PostgresError, *OUTAGES) as error:
        causes = (cause for kind, cause in _CONNECT_FAULTS if isinstance(error, kind))
        raise UserError(
            f"Cannot connect to PostgreSQL ({next(causes, type(error).__name__)}): "
            "check the server and database.db_url."
        ) from error


async def _nothing_to_reset(_: object) -> None:
    """No query leaves session state behind, so asyncpg's reset would waste a round trip."""
