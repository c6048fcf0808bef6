"""What passes through the disk is cleared away, and the long part of that spares the event loop."""

import asyncio
import threading
from contextlib import suppress

import pytest

from monotrunk.git import disk
from monotrunk.storage.temporary_files import LARGE_BYTES, temporary_file
from monotrunk.web.budget import UNCOUNTED_BYTES, BodyBudget, Spool
from tests.support import wait_until


def noting_threads(function, threads):
    def call(*arguments):
        threads.append(threading.current_thread())
        function(*arguments)

    return call


@pytest.mark.parametrize("size", [LARGE_BYTES - 1, LARGE_BYTES])
def test_only_a_large_file_is_closed_in_another_thread(tmp_path, size):
    threads = []
    with temporary_file(tmp_path) as file:
        file.truncate(size)
        file.close = noting_threads(file.close, threads)
    wait_until(lambda: file.closed)
    assert (threads == [threading.current_thread()]) == (size < LARGE_BYTES)


@pytest.mark.parametrize("fails", [False, True])
def test_a_workspace_is_removed_in_another_thread(tmp_path, monkeypatch, fails):
    threads = []
    monkeypatch.setattr(disk, "remove", noting_threads(disk.remove, threads))

    async def work():
        async with disk.open_scratch(tmp_path) as scratch:
            with suppress(LookupError), scratch.directory() as path:
                (path / "pack").touch()
                if fails:
                    raise LookupError
            await asyncio.to_thread(wait_until, lambda: not path.exists())

    asyncio.run(work())
    assert threads and threading.current_thread() not in threads


@pytest.mark.parametrize("excess", [0, 1])
def test_a_body_that_is_announced_as_too_large_for_memory_takes_none(tmp_path, excess):
    share, chunk = BodyBudget(tmp_path).with_token, b"x" * (UNCOUNTED_BYTES + 1)
    with Spool(share, share.memory.size + excess) as spool:
        spool.write(chunk)
        assert share.memory.try_take(share.memory.size) == bool(excess)
        assert b"".join(spool.pieces()) == chunk
