"""Direct access to a database, for looking behind the API."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg

from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import migrate


def run_sql(url, statement, *arguments):
    """The rows of one statement. Works inside and outside an event loop."""

    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(statement, *arguments)
        finally:
            await connection.close()

    return _complete(fetch())


def run_migrations(url):
    async def apply():
        async with open_database(url, 0, 1) as database:
            await migrate(database)

    _complete(apply())


def _complete(coroutine):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


def configure(cluster, **settings):
    for name, value in settings.items():
        run_sql(cluster.url(), f"ALTER SYSTEM SET {name} = '{value}'")
    run_sql(cluster.url(), "SELECT pg_reload_conf()")


def commits_waiting_for_standby(cluster):
    return run_sql(cluster.url(), "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'")
