"""Looks tips up for many readers at once."""

import asyncio
from dataclasses import dataclass, field

from monotrunk.git import refs
from monotrunk.git.pack_log import MONOREPO_ID
from monotrunk.monorepo import paths
from monotrunk.monorepo.trunk import tips
from monotrunk.storage.database import Database


@dataclass
class _Question:
    scopes: list[str]
    answer: asyncio.Future[dict[str, str]] = field(default_factory=asyncio.Future)


class TipReader:
    """Those who ask while a query runs share the next one.

    Never the running one: it may have begun before a write that they know to have landed.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[_Question] = []
        self._task: asyncio.Task[None] | None = None

    async def root(self) -> str:
        return (await self.at_and_above(paths.ROOT))[paths.ROOT]

    async def at_and_above(self, path: str) -> dict[str, str]:
        """From the root down."""
        self._waiting.append(question := _Question(paths.lineage(path)))
        self._task = self._task or asyncio.create_task(self._answer_all())
        return await question.answer

    async def _answer_all(self) -> None:
        try:
            while asked := self._waiting:
                self._waiting = []
                await self._answer(asked)
        finally:
            self._task = None

    async def _answer(self, asked: list[_Question]) -> None:
        scopes = list({scope for each in asked for scope in each.scopes})
        try:
            found = await refs.find(self._database, MONOREPO_ID, scopes, tips.MAIN)
        except Exception as error:
            # Those behind would otherwise wait out a silent database a second time.
            asked, self._waiting = asked + self._waiting, []
            for each in asked:
                if not each.answer.cancelled():
                    each.answer.set_exception(error)
            return
        for each in asked:
            if not each.answer.cancelled():
                each.answer.set_result({key: found[key] for key in each.scopes if key in found})
