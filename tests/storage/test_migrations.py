import asyncio

import pytest

from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import MIGRATIONS, apply_migrations, migrate, migration_files
from tests.support import StartFailed, wait_until
from tests.support.postgres import run_sql

WAITING = """
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


@pytest.mark.anyio
async def test_a_node_that_starts_during_a_migration_waits_and_applies_nothing_twice(lab):
    url = lab.new_database()
    async with open_database(url, 0, 2) as database:
        async with database.transaction() as first:
            await apply_migrations(first)
            second = asyncio.create_task(migrate(database))
            await asyncio.to_thread(wait_until, lambda: run_sql(url, WAITING))
        await second
        applied = await database.fetch("storage/migration_list")
    assert sorted(row["version"] for row in applied) == list(migration_files())


def test_two_nodes_start_together_on_an_empty_database(make_server):
    first = make_server(start=False)
    nodes = [first, make_server(beside=first, start=False)]
    for node in nodes:
        node.launch()
    for node in nodes:
        assert node.wait_ready().client().get("/api/v1/ready").status_code == 200


@pytest.mark.parametrize("workers", [1, 2])
def test_a_newer_database_is_refused(make_server, workers):
    server = make_server(workers=workers, start=False)

    async def migrate_as_a_later_release():
        async with open_database(server.database_url, 0, 2) as database:
            await migrate(database)
            await database.execute("storage/migration_record", 9999, "9999_future")

    asyncio.run(migrate_as_a_later_release())
    with pytest.raises(StartFailed, match=r"^Error: .*version 9999.*upgrade monotrunk\.\n$"):
        server.start()
    assert server.process.returncode == 1


def test_no_migration_hides_another_of_the_same_number():
    assert list(migration_files().values()) == sorted(MIGRATIONS.glob("*.sql"))
