"""The parts that the monorepo's handlers work with."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple, TypeVar

from monotrunk.config import Config
from monotrunk.git.pack_log import RepositoryRemoved
from monotrunk.git.repository import Repository
from monotrunk.git.store import GitStore, open_git_store
from monotrunk.monorepo import paths
from monotrunk.monorepo.access import Access
from monotrunk.monorepo.copies.materialize import Materializer
from monotrunk.monorepo.errors import import_removed
from monotrunk.monorepo.feed.watching import JournalWatcher
from monotrunk.monorepo.housekeeping import Housekeeping
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.trunk.protection import Protection
from monotrunk.monorepo.trunk.tip_reader import TipReader
from monotrunk.monorepo.trunk.writer import WriteBatch, Writers
from monotrunk.storage.database import Database
from monotrunk.storage.objects import ObjectStore
from monotrunk.webhooks.outbox import Outbox

T = TypeVar("T")

_IMPORT_WRITERS = 4


class ImportRepo(NamedTuple):
    path: str
    repository: Repository
    head: str | None  # The default branch's commit when it was looked up.

    @contextmanager
    def while_live(self) -> Iterator[None]:
        """Around a write, which may lose a race against the repository's removal."""
        try:
            yield
        except RepositoryRemoved:
            raise import_removed(self.path) from None


class Monorepo:
    def __init__(self, config: Config, git: GitStore, writers: Writers) -> None:
        self.config = config
        self.is_trunk = config.monorepo.push_policy == "trunk"
        self.protection = writers.protection
        self.has_branches = self.is_trunk and (config.monorepo.branches or bool(self.protection))
        self.layout = Layout(config.monorepo.root_dirs, config.monorepo.import_dir)
        self.access = Access(config)
        self.git = git
        self.database = git.resources.database
        self.repository = git.monorepo
        self.writers = writers
        self.outbox = writers.outbox
        self.tips = TipReader(self.database)
        self.watcher = JournalWatcher(self.database)
        self.materializer = Materializer(self.repository, writers, self.layout)

    async def write(self, apply: Callable[[WriteBatch], Awaitable[T]], *, alone: bool = False) -> T:
        """Runs a write in its turn among all the writes to the root tree."""
        return await self.writers.submit(self.repository, apply, alone=alone)

    async def import_serving(self, spelling: str) -> ImportRepo | None:
        """The deepest live ImportRepo at or above a path, which need not be a valid one."""
        path = paths.from_root(spelling[: paths.MAX_PATH_BYTES + 1])
        if not paths.is_below(path, self.layout.import_dir):
            return None
        candidates = [each for each in paths.lineage(path) if "\0" not in each]
        row = await self.database.fetch_one("monorepo/import_find_deepest", candidates)
        if row is None:
            return None
        return ImportRepo(row["path"], self.git.repository(row["repo_id"]), row["head"])

    async def import_at(self, path: str) -> ImportRepo | None:
        serving = await self.import_serving(path)
        return serving if serving and serving.path == path else None

    async def run_background(self) -> None:
        await Housekeeping(self.git, self.config.git.compact_after_entries).run()


@asynccontextmanager
async def open_monorepo(
    config: Config, database: Database, objects: ObjectStore, outbox: Outbox | None = None
) -> AsyncIterator[Monorepo]:
    """Changes nothing by itself. A server goes on to `startup.prepare`."""
    cache = config.base_dir.absolute() / "cache"
    async with (
        open_git_store(database, objects, cache, config.git.max_processes) as git,
        database.endpoint.open_pool(0, 1) as for_monorepo,
        database.endpoint.open_pool(0, _IMPORT_WRITERS) as for_imports,
    ):
        protection = Protection(config.monorepo.protected)
        writers = Writers(
            for_monorepo,
            for_imports,
            config.monorepo.max_queued_writes,
            protection,
            outbox or Outbox(config),
        )
        try:
            yield Monorepo(config, git, writers)
        finally:
            await writers.close()
