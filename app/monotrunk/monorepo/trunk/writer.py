"""One writer at a time for each repository, and many writes in each transaction.

A write is a function of the batch. It sees what the writes before it left, and may be run again,
so it changes nothing outside the batch. It refuses by raising `ApiError`, before it runs any SQL
that writes. Nobody is answered until the batch has committed.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from prometheus_client import Gauge, Histogram

from monotrunk.errors import Unavailable
from monotrunk.git.batch import Batch, RefKey, lock_repository
from monotrunk.git.pack_log import MONOREPO_ID, Position, RepositoryRemoved
from monotrunk.git.repository import Repository
from monotrunk.monorepo.trunk.journal import Journal
from monotrunk.monorepo.trunk.protection import Protection
from monotrunk.storage.database import Connection, Database
from monotrunk.web.errors import ApiError
from monotrunk.webhooks.outbox import Outbox

T = TypeVar("T")

_QUEUED = Gauge(
    "monotrunk_write_queue_depth", "Writes not yet answered", multiprocess_mode="livesum"
)
_BATCH_SIZE = Histogram(
    "monotrunk_write_batch_size", "Writes in a transaction", buckets=(1, 2, 4, 8, 16, 32, 64, 128)
)

_BATCH_WRITES = 128
_BATCH_BYTES = 8 * 1024 * 1024
_REMEMBERED_REFS = 100_000
_QUEUE_SECONDS = 30


class WriteBatch(Batch):
    protection: Protection
    outbox: Outbox

    @cached_property
    def journal(self) -> Journal:
        return Journal()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        with super().all_or_nothing(), self.journal.all_or_nothing():
            yield


@dataclass(eq=False)
class _Write:
    apply: Callable[[WriteBatch], Awaitable[Any]]
    is_alone: bool
    answer: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None

    def settle(self) -> None:
        if self.answer.cancelled():
            return
        if self.error:
            self.answer.set_exception(self.error)
        else:
            self.answer.set_result(self.result)


class _Poisoned(Exception):
    """The last write taken failed in a way that may have left SQL behind."""


class _Writer:
    def __init__(self, repository: Repository, database: Database, writers: "Writers") -> None:
        self.queue: deque[_Write] = deque()
        self.task: asyncio.Task[None] | None = None
        self._repository = repository
        self._database = database
        self._writers = writers
        self._refs: dict[RefKey, str | None] = {}
        self._refs_head: Position | None = None

    def withdraw(self, write: _Write) -> None:
        """Refuses a write that is still waiting for a batch."""
        if write in self.queue:
            self.queue.remove(write)
            write.error = Unavailable("a write waited too long for its turn")
            write.settle()

    async def drain(self) -> None:
        while self.queue:
            taken: list[_Write] = []
            try:
                await self._commit(taken)
            except _Poisoned:
                self.queue.extendleft(reversed(taken[:-1]))
                del taken[:-1]
            except Exception as error:
                # Never replayed: if only the commit's reply was lost, the writes have landed.
                if not taken:
                    taken += self.queue
                    self.queue.clear()
                for write in taken:
                    write.error = error
            for write in taken:
                write.settle()

    async def _commit(self, taken: list[_Write]) -> None:
        repository = self._repository
        for may_back_off in (True, False):
            async with self._database.transaction() as transaction:
                head = await lock_repository(transaction, repository.id)
                is_current = await repository.follow_quickly(transaction, head)
                if is_current or not may_back_off:
                    # After one try, any slow catching up happens under the lock, on demand.
                    batch = await self._fill(transaction, head, taken)
                    break
            await repository.synchronize()
        batch.committed()
        self._refs_head = batch.head
        _BATCH_SIZE.observe(len(taken))

    async def _fill(
        self, transaction: Connection, head: Position, taken: list[_Write]
    ) -> WriteBatch:
        if head != self._refs_head or len(self._refs) > _REMEMBERED_REFS:
            self._refs, self._refs_head = {}, head
        batch = WriteBatch(self._repository, transaction, head, self._refs)
        batch.protection, batch.outbox = self._writers.protection, self._writers.outbox
        while self.queue and len(taken) < _BATCH_WRITES and batch.staged_bytes < _BATCH_BYTES:
            if taken and (taken[0].is_alone or self.queue[0].is_alone):
                break
            taken.append(write := self.queue.popleft())
            try:
                with batch.all_or_nothing():
                    write.result, write.error = await write.apply(batch), None
            except ApiError as refusal:
                write.error = refusal
            except (Unavailable, RepositoryRemoved):
                raise
            except Exception as error:
                write.error = error
                raise _Poisoned from error
        await batch.append()
        await batch.journal.store(transaction)
        return batch


class Writers:
    def __init__(
        self,
        monorepo: Database,
        imports: Database,
        capacity: int,
        protection: Protection,
        outbox: Outbox,
    ) -> None:
        """Takes pools of its own, so that no crowd of readers can starve a writer."""
        self._monorepo = monorepo
        self._imports = imports
        self._capacity = capacity
        self.protection = protection
        self.outbox = outbox
        self._waiting = 0
        self._writers: dict[int, _Writer] = {}

    async def submit(
        self,
        repository: Repository,
        apply: Callable[[WriteBatch], Awaitable[T]],
        *,
        alone: bool = False,
    ) -> T:
        """`alone` gives the write a batch of its own, so that git sees all that precedes it."""
        if self._waiting >= self._capacity:
            raise Unavailable("the write queue is full (monorepo.max_queued_writes)")
        writer = self._writers.get(repository.id)
        if writer is None:
            database = self._monorepo if repository.id == MONOREPO_ID else self._imports
            writer = self._writers[repository.id] = _Writer(repository, database, self)
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[T] = loop.create_future()
        writer.queue.append(write := _Write(apply, alone, answer))
        deadline = loop.call_later(_QUEUE_SECONDS, writer.withdraw, write)
        # A task of its own, so that a cancelled request cannot cancel its neighbours' batch.
        writer.task = writer.task or asyncio.create_task(self._run(repository.id, writer))
        self._count(+1)
        try:
            return await answer
        finally:
            deadline.cancel()
            self._count(-1)

    async def close(self) -> None:
        """Abandons writes whose requests are gone. Their transaction rolls back."""
        tasks = [writer.task for writer in self._writers.values() if writer.task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, repo_id: int, writer: _Writer) -> None:
        await writer.drain()
        writer.task = None
        if repo_id != MONOREPO_ID:
            del self._writers[repo_id]

    def _count(self, change: int) -> None:
        self._waiting += change
        _QUEUED.set(self._waiting)
