"""What the pages work with."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from cachetools import LRUCache

from monotrunk.auth.keyring import Keyring
from monotrunk.monorepo.history import blame, log
from monotrunk.monorepo.history.blame import BlamedFile, BlamedLines
from monotrunk.monorepo.history.revisions import Located
from monotrunk.monorepo.service import Monorepo
from monotrunk.provenance.service import Provenance
from monotrunk.web.contract import Contract
from monotrunk_models.history import HistoryCommit

_Question = tuple[object, ...]


class Site:
    """Remembers what git said about a commit, which never changes.

    It is asked with a `Located`, so the caller has been authorized anew each time. Nothing that
    comes from a session is kept, since that can be erased.
    """

    def __init__(
        self,
        monorepo: Monorepo,
        keyring: Keyring,
        provenance: Provenance | None,
        contract: Contract,
    ) -> None:
        self.monorepo = monorepo
        self.database = monorepo.database
        self.keyring = keyring
        self.provenance = provenance
        self.operations = {each.id: each for each in contract.operations}
        self.has_reviews = "getChangeList" in self.operations
        # Threads of their own, so that a crawler cannot take those that pushes need.
        self.renderers = ThreadPoolExecutor(2, "pages")
        self.large_files = asyncio.Semaphore(2)  # Each is in memory until its page is made.
        self._blames: LRUCache[_Question, list[BlamedLines]] = LRUCache(
            100_000, lambda lines: len(lines) + 10
        )
        self._last_changes: LRUCache[_Question, list[HistoryCommit]] = LRUCache(
            8 << 20, lambda commits: 2000 + sum(len(each["message"]) for each in commits)
        )

    async def blame(self, located: Located) -> BlamedFile:
        question = _question(located)
        if (lines := self._blames.get(question)) is not None:
            return BlamedFile(located, lines, is_cut=False)
        blamed = await blame.blame_located(located)
        if not blamed.is_cut and len(blamed.lines) < self._blames.maxsize / 2:
            self._blames[question] = blamed.lines
        return blamed

    async def last_changes(self, located: Located, count: int) -> list[HistoryCommit]:
        question = (*_question(located), count)
        if (commits := self._last_changes.get(question)) is None:
            page = await log.latest(located, count)
            commits = page["items"]
            if not page["truncated"]:
                self._last_changes[question] = commits
        return commits


def _question(located: Located) -> _Question:
    return located.repository.id, located.scope, located.commit, located.inside, located.caller.read
