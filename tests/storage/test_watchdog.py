"""Who is ended for silence, and who is not. The times are shortened."""

import asyncio

import pytest

from monotrunk.errors import Unavailable
from monotrunk.storage import connection, watchdog
from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import apply_migrations, migrate
from tests.support.proxy import Proxy

pytestmark = pytest.mark.anyio


@pytest.fixture
async def watched(lab, monkeypatch):
    monkeypatch.setattr(connection, "_BEAT_SECONDS", 0.1)
    monkeypatch.setattr(watchdog, "_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "_BLOCKER_SECONDS", 0.5)
    async with (
        open_database(lab.new_owned_database(), 0, 3) as database,
        watchdog.keep_watch(database.endpoint),
    ):
        yield database


async def test_a_live_holder_keeps_its_lock_while_others_wait_for_several_turns(watched):
    await migrate(watched)

    async def take_lock():
        async with watched.transaction() as transaction:
            return await transaction.fetch_one("git/repository_lock", 0)

    async with watched.transaction() as holder:
        await holder.execute("git/repository_lock", 0)
        waiter = asyncio.create_task(take_lock())
        await asyncio.sleep(3.5)
        assert not waiter.done()
    assert await waiter is not None


async def test_a_migration_frozen_with_a_result_unread_is_ended(watched):
    with Proxy.to_database(watched.url) as proxy:
        async with open_database(proxy.url, 0, 1) as frozen:
            with pytest.raises(Unavailable):
                async with frozen.for_maintenance().transaction() as transaction:
                    await apply_migrations(transaction)
                    proxy.tamper = lambda link, data, _: link.flowing.clear() or data
                    async with transaction.raw() as driver:
                        unread = asyncio.create_task(driver.execute("SELECT repeat('x', 30000000)"))
                        try:
                            await asyncio.wait_for(migrate(watched), 15)
                        finally:
                            proxy.cut()
                        await unread
    assert await watched.fetch("storage/migration_list")


async def test_a_frozen_compaction_loses_its_lock_though_nobody_queues(watched, monkeypatch):
    monkeypatch.setattr(watchdog, "_BYSTANDER_SECONDS", 0.5)
    with pytest.raises(Unavailable):
        async with asyncio.timeout(15), watched.transaction() as frozen:
            assert await frozen.fetch_value("git/compaction_try_lock", 0)
            frozen.stop_heartbeat()
            while not await watched.fetch_value("git/compaction_try_lock", 0):
                await asyncio.sleep(0.05)


async def test_a_transaction_that_failed_unseen_is_not_taken_for_committed(watched):
    with pytest.raises(Unavailable):
        async with watched.transaction() as transaction, transaction.raw() as driver:
            await asyncio.gather(driver.execute("SELECT 1 / 0"), return_exceptions=True)
