import asyncio

from monotrunk.errors import Unavailable
from monotrunk.storage.chores import in_background, repeat


def test_a_chore_outlives_an_outage_and_a_bug_and_ends_with_its_block(caplog):
    failures = [KeyError(), Unavailable("database")]

    async def run():
        recovered = asyncio.Event()

        async def chore():
            if failures:
                raise failures.pop()
            recovered.set()

        async with in_background("outer", lambda: repeat("tidying", chore, 0)):
            await asyncio.wait_for(recovered.wait(), 10)
        assert asyncio.all_tasks() == {asyncio.current_task()}

    asyncio.run(run())
    logged = [(each.levelname, each.chore) for each in caplog.records]
    assert logged == [("WARNING", "tidying"), ("ERROR", "tidying")]
