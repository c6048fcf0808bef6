import asyncio
import os
import signal
import uuid

import pytest

from monotrunk.errors import UserError
from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import migrate
from tests.support.postgres import run_sql

pytestmark = pytest.mark.anyio


async def start_on(url):
    async with open_database(url, 1, 1) as database:
        await migrate(database)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("monotrunk@", "nobody:s3cret@", "refuses this user"),
        ("/test_", "/s3cret_", "database does not exist"),
        ("sslmode=disable", "sslmode=s3cret", "URL is malformed"),
        ("sslmode=disable", "sslmode=disable&s3cret=1", "option that is not supported"),
    ],
)
async def test_a_wrong_url_names_the_cause_and_is_not_quoted(lab, old, new, cause):
    with pytest.raises(UserError, match=cause) as raised:
        await start_on(lab.new_database().replace(old, new))
    assert "s3cret" not in str(raised.value)


async def test_a_user_who_does_not_own_the_database_is_told_so(lab):
    url, user = lab.new_database(), f"guest_{uuid.uuid4().hex}"
    await asyncio.to_thread(run_sql, url, f"CREATE ROLE {user} LOGIN")
    with pytest.raises(UserError, match="make it the database's owner"):
        await start_on(url.replace("monotrunk@", f"{user}@"))


async def test_a_database_that_cannot_hold_every_character_is_refused(lab):
    name = f"latin_{uuid.uuid4().hex}"
    create = f"CREATE DATABASE {name} ENCODING 'LATIN1' TEMPLATE template0"
    await asyncio.to_thread(run_sql, lab.postgres.url(), create)
    with pytest.raises(UserError, match="encoding is LATIN1"):
        await start_on(lab.postgres.url(name))


async def test_a_transaction_on_a_silent_connection_ends_and_frees_its_place(lab):
    async with open_database(lab.new_database(), 1, 1) as database:
        async with database.connection() as connection:
            backend = connection.driver.get_server_pid()

        async def freeze_and_give_up():
            with pytest.raises(TimeoutError):
                async with database.transaction() as transaction:
                    os.kill(backend, signal.SIGSTOP)
                    await asyncio.wait_for(transaction.execute("storage/database_ping"), 0.1)

        try:
            await asyncio.wait_for(freeze_and_give_up(), 30)
            assert await database.fetch_value("storage/database_ping") == 1
        finally:
            os.kill(backend, signal.SIGCONT)
