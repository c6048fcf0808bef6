"""Forces the order of writes by holding the row lock that serializes them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import asyncpg

from tests.support import wait_until

MONOREPO = 0
_WAITING = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


def repo_id(server, path):
    return server.sql("SELECT repo_id FROM monorepo_import WHERE path = $1", path)[0][0]


class Line:
    """Calls that wait for the lock, in the order in which they will get it."""

    def __init__(self, server, threads):
        self._server = server
        self.threads = threads
        self._length = 0

    def join(self, call, *arguments, **options):
        """Starts the call, and returns its future once the database shows it waiting."""
        future = self.threads.submit(call, *arguments, **options)
        self._length += 1
        wait_until(lambda: future.done() or len(self._server.sql(_WAITING)) >= self._length)
        assert not future.done(), future.result()
        return future


@contextmanager
def table_held(server, table, mode="ACCESS EXCLUSIVE"):
    with asyncio.Runner() as loop:
        connection = loop.run(asyncpg.connect(server.database_url))
        try:
            loop.run(connection.execute(f"BEGIN; LOCK TABLE {table} IN {mode} MODE"))
            yield
        finally:
            loop.run(connection.close())


@contextmanager
def writes_held(server, repository=MONOREPO):
    """No write to the repository commits inside this block; all have finished after it."""
    with ThreadPoolExecutor(32) as threads, asyncio.Runner() as loop:
        connection = loop.run(asyncpg.connect(server.database_url))
        try:
            loop.run(connection.execute("BEGIN"))
            lock = "SELECT id FROM git_repository WHERE id = $1 FOR UPDATE"
            assert loop.run(connection.fetchval(lock, repository)) == repository
            yield Line(server, threads)
        finally:
            loop.run(connection.close())
