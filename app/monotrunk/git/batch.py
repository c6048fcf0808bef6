"""Changes to one repository, gathered under its row lock and appended to its log together."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import BLOB, COMMIT, Commit, Description, GitObject
from monotrunk.git.pack_log import STAMP_BYTES, Position, RepositoryRemoved
from monotrunk.git.repository import Parsed, Ref, Repository, TreeMaker
from monotrunk.git.rows import Row, write_row
from monotrunk.git.tree import Splice, Tree
from monotrunk.storage import collector
from monotrunk.storage.database import Connection

RefKey = tuple[str, str]  # Scope and name.

_FEW_DELETIONS = 100


async def lock_repository(transaction: Connection, repo_id: int) -> Position:
    """Makes this transaction the repository's one writer, and returns the log's head."""
    row = await transaction.fetch_one("git/repository_lock", repo_id)
    if row is None:
        raise RepositoryRemoved
    return Position(row["head_seq"], row["head_stamp"])


class TooCostly(Exception):
    """Doing it this way would hold the writer for too long."""


@dataclass
class _TreeBudget:
    bytes_left: int
    counted: set[str] = field(default_factory=set)

    def spend(self, tree: Tree) -> None:
        if tree.oid not in self.counted:
            self.counted.add(tree.oid)
            self.bytes_left -= len(tree.stored.data)
        if self.bytes_left < 0:
            raise TooCostly


class Batch(TreeMaker):
    """Reads see what was staged before them. Nothing is stored until `append`."""

    def __init__(
        self,
        repository: Repository,
        transaction: Connection,
        head: Position,
        stored_refs: dict[RefKey, str | None],
    ) -> None:
        self.repository = repository
        self.transaction = transaction
        self.head = head
        self.changed_refs: dict[RefKey, Ref | None] = {}
        self.staged_bytes = 0
        # What is known of the refs at `head`, absent ones included. A writer carries it over.
        self._stored_refs = stored_refs
        self._objects: dict[str, GitObject] = {}
        self._parsed: dict[str, Parsed] = {}
        self._incoming: list[Incoming] = []
        self._budget: _TreeBudget | None = None
        self._row = Row(b"")

    async def read(self, oid: str) -> Parsed:
        if (found := self._parsed.get(oid)) is not None:
            return found
        for incoming in self._incoming:
            if (found := incoming.read_own(oid)) is not None:
                self._parsed[oid] = found
                return found
        return await self.repository.read(oid)

    async def tree(self, oid: str) -> Tree:
        tree = self._parsed.get(oid)
        if not isinstance(tree, Tree):
            tree = await super().tree(oid)
        if self._budget:
            self._budget.spend(tree)
        return tree

    def staged(self, oid: str) -> GitObject | None:
        return self._objects.get(oid)

    def add(self, stored: GitObject) -> str:
        if stored.oid not in self._objects:
            self._objects[stored.oid] = stored
            self.staged_bytes += len(stored.data)
        return stored.oid

    def add_blob(self, content: bytes) -> str:
        return self.add(GitObject.of(BLOB, content))

    def add_tree(self, tree: Tree) -> Tree:
        if self._budget:
            self._budget.spend(tree)
        self._parsed[self.add(tree.stored)] = tree
        return tree

    def add_commit(
        self, tree: str, parent: str | None, description: Description, merged: Sequence[str] = ()
    ) -> str:
        parents = [each for each in dict.fromkeys((parent, *merged)) if each]
        commit = Commit.build(tree, parents, description)
        self._parsed[commit.oid] = commit
        return self.add(GitObject(commit.oid, COMMIT, commit.data))

    def add_incoming(self, incoming: Incoming) -> None:
        self._incoming.append(incoming)
        for each in incoming.objects.values():
            self.add(each)

    async def ref(self, scope: str, name: str) -> str | None:
        if (scope, name) not in self._stored_refs:
            await self._look_up([scope], name)
        return self._current((scope, name))

    async def refs(self, scopes: Collection[str], name: str) -> dict[str, str]:
        """The scopes that have a ref of this name, in the order given, with its value."""
        if unknown := [scope for scope in scopes if (scope, name) not in self._stored_refs]:
            await self._look_up(unknown, name)
        return {scope: oid for scope in scopes if (oid := self._current((scope, name)))}

    async def all_refs(self, scope: str) -> dict[str, str]:
        """By name."""
        stored = (await self.repository.snapshot(scope, self.transaction)).ids
        staged = {name: ref for (each, name), ref in self.changed_refs.items() if each == scope}
        kept = {name: oid for name, oid in stored.items() if name not in staged}
        return kept | {name: ref.oid for name, ref in staged.items() if ref}

    async def default_branch(self) -> str:
        (row,) = await self.transaction.fetch("git/repository_get", self.repository.id)
        return str(row["default_branch"])

    def set_ref(self, scope: str, name: str, oid: str | None, peeled: str | None = None) -> None:
        self.changed_refs[scope, name] = Ref(name, oid, peeled) if oid else None

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Unstages what the block staged if it raises. SQL that it ran is not undone."""
        objects, parsed, incoming = len(self._objects), len(self._parsed), len(self._incoming)
        refs, staged_bytes = self.changed_refs.copy(), self.staged_bytes
        try:
            yield
        except Exception:
            while len(self._objects) > objects:
                self._objects.popitem()
            while len(self._parsed) > parsed:
                self._parsed.popitem()
            del self._incoming[incoming:]
            self.changed_refs, self.staged_bytes = refs, staged_bytes
            raise

    @contextmanager
    def tree_budget(self, max_bytes: int) -> Iterator[None]:
        """Raises `TooCostly` once the distinct trees that the block reads and makes exceed this."""
        self._budget = _TreeBudget(max_bytes)
        try:
            yield
        finally:
            self._budget = None

    async def prepare_to_delete(self, rows: int) -> None:
        """A plan cached while a table was tiny would go through all of it for each of many rows."""
        if rows > _FEW_DELETIONS:
            await self.transaction.execute("storage/planner_use_values")

    async def append(self) -> None:
        """Writes the log entries and refs. The caller commits, and then calls `committed`.

        Refs never move without an entry, so an unchanged head means unchanged refs.
        """
        uploaded = [each.stored for each in self._incoming if each.stored]
        if not (uploaded or self._objects or self.changed_refs):
            return
        if uploaded:
            await collector.keep(self.transaction, [each.object_key for each in uploaded])
        self._row = write_row(self._objects.values(), self._splices(), self.repository.depths)
        stamps = [secrets.token_bytes(STAMP_BYTES) for _ in range(len(uploaded) + 1)]
        refs = self.changed_refs
        await self.prepare_to_delete(sum(ref is None for ref in refs.values()))
        await self.transaction.execute(
            "git/log_append",
            self.repository.id,
            self.head.seq,
            stamps,
            [*(each.size for each in uploaded), len(self._row.pack)],
            [each.object_key for each in uploaded],
            self._row.pack,
            [scope for scope, _ in refs],
            [name for _, name in refs],
            [ref and ref.oid for ref in refs.values()],
            [ref and ref.peeled for ref in refs.values()],
            self._row.wide_trees,
        )
        self.head = Position(self.head.seq + len(stamps), stamps[-1])

    def committed(self) -> None:
        self._stored_refs.update({key: self._current(key) for key in self.changed_refs})
        # Versions of a tree that the batch itself replaced would only crowd out useful ones.
        replaced = {splice.base for splice in self._splices().values()}
        current = (each for oid, each in self._parsed.items() if oid not in replaced)
        blobs = (each for each in self._objects.values() if each.kind == BLOB)
        self.repository.remember([*current, *blobs], self._row, self.head)

    async def _look_up(self, scopes: list[str], name: str) -> None:
        rows = await self.transaction.fetch("git/ref_find", self.repository.id, scopes, name)
        self._stored_refs.update({(scope, name): None for scope in scopes})
        self._stored_refs.update({(row["scope"], name): row["oid"] for row in rows})

    def _splices(self) -> dict[str, Splice]:
        trees = (each for each in self._parsed.values() if isinstance(each, Tree))
        return {tree.oid: tree.splice for tree in trees if tree.splice}

    def _current(self, key: RefKey) -> str | None:
        if key not in self.changed_refs:
            return self._stored_refs[key]
        ref = self.changed_refs[key]
        return ref.oid if ref else None
