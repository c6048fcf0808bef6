"""Direct access to a database, for looking behind the API."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import asyncpg


def run_sql(url, statement, *arguments):
    """The rows of one statement. Works inside and outside an event loop."""

    async def fetch():
        connection = await asyncpg.connect(url)
        try:
            return await connection.fetch(statement, *arguments)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, fetch()).result()
