"""Where an API edit goes: straight onto the trunk, into a change list, or into an ImportRepo."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

from monotrunk.auth.caller import Caller
from monotrunk.git.objects import Description
from monotrunk.git.tree import Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.branches.names import require_room
from monotrunk.monorepo.copies.carrying import (
    Carried,
    carry_moves,
    retrying,
)
from monotrunk.monorepo.errors import conflict, path_uninitialized, quoted
from monotrunk.monorepo.layout import Layout
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList, Origin
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.trunk import landing, tips
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.moves import Move
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import WriteMode

T = TypeVar("T")


class Landed(NamedTuple):
    commit_id: str
    path: str  # Whose history the commit is in.
    cl_link: str | None


class Removed(NamedTuple):
    """A directory that an edit takes away."""

    path: str
    tree: str


class Change(NamedTuple):
    root: Tree
    description: Description
    changed: Sequence[str]  # The directories whose entries differ in `root`.
    removed: Sequence[Removed] = ()


@dataclass
class Draft(ABC):
    """One edit of `root`: it says where it works, and then commits the new root."""

    batch: WriteBatch
    root: Tree

    async def work_in(self, directory: str, written: str, *, makes_directory: bool = False) -> None:
        """Refuses if an edit in this directory has nowhere to land. Only the trunk has such."""
        return

    async def work_across(self, directories: Sequence[str], written: Sequence[str]) -> None:
        """The same for an edit of many paths, which may lie under several roots."""
        return

    @abstractmethod
    async def commit(self, change: Change) -> Landed:
        """Makes the one commit of this edit."""


@dataclass
class _TrunkDraft(Draft):
    layout: Layout
    caller: Caller
    carried: Carried
    scope: str = paths.ROOT

    async def work_in(self, directory: str, written: str, *, makes_directory: bool = False) -> None:
        self.scope, _ = (await tips.at_and_above(self.batch, directory)).popitem()
        if self.scope != paths.ROOT:
            return
        if not self.layout.is_under_a_root(written):
            raise self.layout.not_allowed(written)
        if directory == paths.ROOT:
            raise self.layout.not_allowed(paths.ROOT)
        raise path_uninitialized(written if makes_directory else paths.split(written)[0])

    async def work_across(self, directories: Sequence[str], written: Sequence[str]) -> None:
        self.scope, _ = (await tips.at_and_above(self.batch, paths.common(directories))).popitem()
        if self.scope != paths.ROOT:
            return
        known = await self._tips_at_and_above(directories)
        for path in written:
            _, top, *below = paths.lineage(path)
            if not below or not (top in known or self.layout.is_under_a_root(path)):
                raise self.layout.not_allowed(path)

    async def _tips_at_and_above(self, directories: Sequence[str]) -> set[str]:
        above = {each for directory in directories for each in paths.lineage(directory)}
        return set(await self.batch.refs(above, tips.MAIN))

    async def commit(self, change: Change) -> Landed:
        batch, scope, cause = self.batch, self.scope, Cause("api", self.caller.name)
        root, description, changed, removed = change
        followers = await self._tips_at_and_above(changed)
        if gone := {path: (tree, None) for path, tree in removed}:
            followers.update(await batch.refs(gone, tips.MAIN))
            followers.update(await tips.changed_below_each(batch, gone))
        self.carried.hand_to(batch)
        commit = await landing.land_root(
            batch, cause, scope, root, description, followers - {scope}, self.carried.brought[None]
        )
        batch.journal.narrow(commit, paths.common(changed))
        return Landed(commit, scope, None)


@dataclass
class _ReviewDraft(Draft):
    origin: Origin
    parent: str
    change_list: ChangeList | None

    async def commit(self, change: Change) -> Landed:
        batch, known = self.batch, self.change_list
        commit = batch.add_commit(change.root.oid, self.parent, change.description)
        base = known.base if known else self.parent
        link = await change_lists.propose(batch, known, self.origin, base, commit)
        return Landed(commit, paths.ROOT, link)


@dataclass
class _ImportDraft(Draft):
    path: str
    caller: Caller
    branch: str
    old: str | None
    parent: str

    async def commit(self, change: Change) -> Landed:
        commit = self.batch.add_commit(change.root.oid, self.parent, change.description)
        move = RefMove(self.branch, self.old, commit)
        landing.land_in_import(self.batch, Cause("api", self.caller.name), self.path, move)
        return Landed(commit, self.path, None)


async def submit_edit(
    monorepo: Monorepo,
    caller: Caller,
    edit: Callable[[Draft], Awaitable[T]],
    author: str | None = None,
    mode: WriteMode | None = None,
    moved: Sequence[Move] = (),
    alone: bool = False,
) -> T:
    """Runs `edit` in its turn, on the trunk or on the change list that `mode` picks.

    `moved` names the directories that it moves, whose history goes with them.
    """

    async def on_trunk(carried: Carried, is_last_try: bool, batch: WriteBatch) -> T:
        if not is_last_try:
            await carried.require_current(batch)
        root = await tips.root_tree(batch)
        return await edit(_TrunkDraft(batch, root, monorepo.layout, caller, carried))

    async def carrying(is_last_try: bool) -> T:
        async with carry_moves(monorepo.repository, moved) as carried:
            apply = partial(on_trunk, carried, is_last_try)
            return await monorepo.write(apply, alone=alone or carried.is_uploaded)

    async def in_review(batch: WriteBatch) -> T:
        origin = Origin.of_edit(author, caller)
        known = await _pick_change_list(batch, caller, origin, mode)
        parent = known.head if known else await tips.root_tip(batch)
        return await edit(_ReviewDraft(batch, await batch.tree_of(parent), origin, parent, known))

    if not monorepo.is_trunk:
        monorepo.access.ration(caller)
        return await monorepo.write(in_review, alone=alone)
    if moved:
        return await retrying(carrying)
    return await monorepo.write(partial(on_trunk, Carried(), True), alone=alone)


async def submit_in_import(
    monorepo: Monorepo,
    imported: ImportRepo,
    caller: Caller,
    edit: Callable[[Draft], Awaitable[T]],
    alone: bool = False,
    ref: str | None = None,
) -> T:
    """Runs `edit` in its turn on `ref` or the default branch, whose tree is the draft's root."""

    async def apply(batch: WriteBatch) -> T:
        default = await batch.default_branch()
        branch = ref or default
        old = await batch.ref(paths.ROOT, branch)
        parent = old or await batch.ref(paths.ROOT, default)
        if parent is None:
            raise conflict(f"{quoted(imported.path)} has no branch; push one first")
        if old is None:
            await require_room(batch, paths.ROOT, branch)
        root = await batch.tree_of(parent)
        return await edit(_ImportDraft(batch, root, imported.path, caller, branch, old, parent))

    with imported.while_live():
        return await monorepo.writers.submit(imported.repository, apply, alone=alone)


async def _pick_change_list(
    batch: WriteBatch, caller: Caller, origin: Origin, mode: WriteMode | None
) -> ChangeList | None:
    if mode == "force_create":
        return None
    link = mode["try_reuse"] if isinstance(mode, dict) else None
    if link is None:
        return await change_lists.find_open(batch.transaction, origin)
    named = await change_lists.load(batch.transaction, link)
    # A confined reader cannot read even its own on `/`, but may go on writing to it.
    is_own = named.token_name is not None and named.token_name == origin.token_name
    if not (is_own or caller.may_read(named.path)):
        raise change_lists.unknown(link)
    if named.status != "Open" or named.branch is not None:
        raise conflict(f"change list {link} is not an open change list of this API")
    if named.token_name not in (None, origin.token_name):
        raise ApiError(403, f"change list {link} was opened with another token")
    return named
