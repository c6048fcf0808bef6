import asyncio

from monotrunk.errors import Unavailable
from monotrunk.storage.chores import in_background, put_off, repeat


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


def test_an_item_waits_less_after_an_outage_and_only_an_outage_is_quoted(caplog):
    soon = put_off("not done", Unavailable("database: it is read-only"), item=1)
    later = put_off("not done", ValueError("a transcript's words"), item=2)
    assert soon < later
    assert [(each.item, each.levelname, each.cause) for each in caplog.records] == [
        (1, "WARNING", "database: it is read-only"),
        (2, "ERROR", "ValueError"),
    ]
