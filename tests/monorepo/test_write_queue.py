import asyncio

import pytest

from monotrunk.config import parse_config
from monotrunk.errors import Unavailable
from monotrunk.git.store import open_git_store
from monotrunk.monorepo.trunk import writer
from monotrunk.monorepo.trunk.protection import Protection
from monotrunk.storage.database import open_database
from monotrunk.storage.migrations import migrate
from monotrunk.storage.objects import LocalStore
from monotrunk.webhooks.outbox import Outbox


@pytest.mark.anyio
async def test_a_write_behind_a_slow_one_is_refused_and_never_applied(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_QUEUE_SECONDS", 0.5, raising=False)
    started, released, applied = asyncio.Event(), asyncio.Event(), []

    async def slow(_):
        started.set()
        await released.wait()

    async def quick(batch):
        applied.append(batch)

    async with open_database(lab.new_database(), 1, 2) as database:
        await migrate(database)
        async with open_git_store(database, LocalStore(tmp_path / "o"), tmp_path / "c", 2) as git:
            writers = writer.Writers(database, database, 10, Protection(), Outbox(parse_config({})))
            first = asyncio.create_task(writers.submit(git.monorepo, slow))
            await asyncio.wait_for(started.wait(), 10)
            with pytest.raises(Unavailable, match="waited too long"):
                await asyncio.wait_for(writers.submit(git.monorepo, quick), 10)
            released.set()
            await first
    assert applied == []
