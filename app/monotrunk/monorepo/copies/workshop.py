"""Where copies of commits are made, outside the writer's lock, until a batch takes them."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from monotrunk.git.batch import Batch, TooCostly
from monotrunk.git.incoming import Incoming, quarantine
from monotrunk.git.objects import COMMIT, TREE, Commit, Description, GitObject
from monotrunk.git.repository import ObjectReader, Parsed, Repository, TreeMaker, parse
from monotrunk.git.tree import Splice, Tree
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo.trunk.journal import Journal, ScopedCommit, originals_of

# Of what one write may have copied. They are held in memory until they are packed.
MAX_COPIED_BYTES = 96 * 1024 * 1024
_BYTES_PER_OBJECT = 400  # What Python adds.
_COMMITS_PER_TURN = 100
_LINKS_PER_STATEMENT = 5000


class Workshop(TreeMaker):
    """Reads see what was made here. `workspace` sees only what `source` does."""

    def __init__(
        self, repository: Repository, source: ObjectReader, workspace: Workspace, output: Incoming
    ) -> None:
        self.database = repository.resources.database
        self.workspace = workspace
        self.max_bytes: int | None = MAX_COPIED_BYTES
        self.moves_followed = 0
        self.graph: dict[str, Sequence[str]] = {}  # Each commit made, after its parents.
        self._source = source
        self._output = output
        self._made: dict[str, GitObject] = {}
        self._splices: dict[str, Splice] = {}
        self._scopes: dict[str, str] = {}
        self._originals: dict[str, ScopedCommit] = {}
        self._bytes = 0

    async def read(self, oid: str) -> Parsed:
        made = self._made.get(oid)
        return parse(made) if made else await self._source.read(oid)

    async def load(self, commits: Iterable[str]) -> None:
        """Has git read many commits at once, which is quicker than reading each."""
        async for stored in self.workspace.read_objects(list(commits)):
            self._hold(stored)

    def add_tree(self, tree: Tree) -> Tree:
        self._hold(tree.stored)
        if tree.splice:
            self._splices[tree.oid] = tree.splice
        return tree

    async def copy(
        self, source: ScopedCommit, scope: str, tree: str, parents: Sequence[str], says: Description
    ) -> str:
        """Raises `TooCostly`."""
        commit = Commit.build(tree, parents, says)
        self._hold(GitObject(commit.oid, COMMIT, commit.data))
        self.graph[commit.oid], self._scopes[commit.oid] = commit.parents, scope
        self._originals[commit.oid] = self.original_of(source)
        if len(self.graph) % _COMMITS_PER_TURN == 0:
            await asyncio.sleep(0)
        return commit.oid

    async def learn_originals(self, oids: Iterable[str]) -> None:
        """Before copying stored commits, which may be copies themselves."""
        self._originals = await originals_of(self.database, list(oids)) | self._originals

    def original_of(self, commit: ScopedCommit) -> ScopedCommit:
        return self._originals.get(commit.oid, commit)

    def copies_for(self, scope: str) -> dict[str, str]:
        """Those made here so far, by their originals."""
        return {self._originals[oid].oid: oid for oid in self.graph if self._scopes[oid] == scope}

    def made_for(self, heads: Iterable[str]) -> dict[str, Sequence[str]]:
        """The part of `graph` that the heads reach."""
        reached = set(heads)
        for oid in reversed(self.graph):
            if oid in reached:
                reached.update(self.graph[oid])
        return {oid: parents for oid, parents in self.graph.items() if oid in reached}

    @property
    def is_uploaded(self) -> bool:
        return self._output.stored is not None

    async def finish(self, heads: Iterable[str]) -> None:
        """Packs what the heads need. Call before queueing the write that takes it."""
        kept = self.made_for(heads)
        objects = [each for each in self._made.values() if each.kind == TREE or each.oid in kept]
        await self._output.add(objects, self._splices)
        await self._output.upload()
        # Too many for the writer's transaction, and true whether or not the write lands.
        oids = list(kept)
        for start in range(0, len(oids), _LINKS_PER_STATEMENT):
            journal = Journal()
            for oid in oids[start : start + _LINKS_PER_STATEMENT]:
                journal.add_copy(ScopedCommit(oid, self._scopes[oid]), self._originals[oid])
            async with self.database.transaction() as transaction:
                await journal.store(transaction)

    def hand_to(self, batch: Batch) -> None:
        batch.add_incoming(self._output)

    def _hold(self, made: GitObject) -> None:
        if made.oid not in self._made:
            self._made[made.oid] = made
            self._bytes += len(made.data) + _BYTES_PER_OBJECT
        if self.max_bytes is not None and self._bytes > self.max_bytes:
            raise TooCostly


@asynccontextmanager
async def open_workshop(
    repository: Repository, pushed: Incoming | None = None
) -> AsyncIterator[Workshop]:
    """For copying what is committed, and what a push has brought."""
    async with repository.workspace() as workspace, quarantine(repository, workspace) as output:
        if pushed:
            await repository.lend_to(pushed.workspace)
        reading = pushed.workspace if pushed else workspace
        yield Workshop(repository, pushed or repository, reading, output)
