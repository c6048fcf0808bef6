"""One commit of many changes: in the monorepo, inside one ImportRepo, or on a branch."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from monotrunk.auth.caller import Caller
from monotrunk.git.batch import TooCostly
from monotrunk.git.incoming import Incoming, fits_in_row, quarantine
from monotrunk.git.objects import Description
from monotrunk.git.process import Priority
from monotrunk.git.repository import Repository
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits import overlay
from monotrunk.monorepo.edits.changes import Changes, Relocate, Write, parse_changes
from monotrunk.monorepo.edits.drafts import Change, Draft, Removed, submit_edit, submit_in_import
from monotrunk.monorepo.edits.on_branch import Branch, named_branch, submit_on_branch
from monotrunk.monorepo.edits.overlay import Overlay, Placed
from monotrunk.monorepo.edits.receipts import Receipt
from monotrunk.monorepo.errors import bad_request, quoted
from monotrunk.monorepo.lfs.links import LinkChange
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.moves import Move
from monotrunk.monorepo.trunk.tree_limits import Survey, reaches_further
from monotrunk.web.errors import ApiError
from monotrunk.web.refusals import PayloadTooLarge
from monotrunk_models.commit import CommitRequest, CommitResult, PathChange

_MIB = 1024 * 1024
_THREAD_CHARACTERS = 256 * 1024
# Of the directories that a commit reads and builds while it holds the writer.
_MAX_TREE_BYTES = 128 * _MIB


class _KeyTaken(ApiError):
    """Reaches the client only if the receipt expired just now."""

    def __init__(self) -> None:
        super().__init__(503, "Service unavailable")


class _KeyTakenLate(Exception):
    """By another repository's writer, after SQL was run. No refusal, so the writer rolls back."""


async def commit_changes(monorepo: Monorepo, caller: Caller, body: CommitRequest) -> CommitResult:
    editor = monorepo.access.editor(caller)
    changes = await _parse(body["changes"])
    editor.require(*changes.parents)
    branch = named_branch(body, changes.named)
    key, receipt = body.get("idempotency_key"), None
    if key is not None:
        request = body["message"], body.get("author"), body.get("mode"), changes.steps
        receipt = Receipt.of(editor.name, key, (*request, branch) if branch else request)
    try:
        return await _Commit(monorepo, body, changes, receipt, branch).submit(caller, editor)
    except (ApiError, _KeyTakenLate) as refusal:
        # A repeat is refused for its key, or for what the first request changed. Looking only
        # now spares a first request the query, and sees a twin that was in the same batch.
        if receipt and (answer := await receipt.first_answer(monorepo.database)):
            return answer
        if isinstance(refusal, _KeyTakenLate):
            raise _KeyTaken from None
        raise


async def _parse(asked: list[PathChange]) -> Changes:
    size = sum([len(value) for each in asked for value in each.values() if type(value) is str])
    if size > _THREAD_CHARACTERS:
        return await asyncio.to_thread(parse_changes, asked)
    return parse_changes(asked)


@dataclass
class _Commit:
    monorepo: Monorepo
    body: CommitRequest
    changes: Changes
    receipt: Receipt | None
    branch: Branch | None
    imported: ImportRepo | None = None
    upload: Incoming | None = None
    moves: list[Move] = field(default_factory=list)
    lfs_links: list[LinkChange] = field(default_factory=list)
    fitting: dict[str, str] = field(default_factory=dict)  # By path: a tree that can stand there.

    async def submit(self, caller: Caller, editor: Caller) -> CommitResult:
        monorepo, changes = self.monorepo, self.changes
        imported = self.imported = await _import_holding(monorepo, changes.named)
        if imported and self.branch and self.branch.path != imported.path:
            raise bad_request(f"a branch here belongs to the ImportRepo {quoted(imported.path)}")
        if not imported and self.branch and self.branch.ref == tips.MAIN:
            self.branch = None
        if imported or self.branch:
            editor = monorepo.access.writer(caller)
            editor.require(*([self.branch.path] if self.branch else changes.parents))
        if not imported:
            self._guard_layout()
        if changes.has_moves and not (imported or self.branch):
            await self._rehearse_moves()
        repository = imported.repository if imported else monorepo.repository
        self.lfs_links = list(changes.lfs_links(editor))
        if files := changes.read_by_git:
            await trees.check_new_content(repository, files, changes.blobs)
        if fits_in_row(changes.blobs.values()):
            return await self._queue(editor)
        if self.receipt and await self.receipt.first_answer(monorepo.database):
            raise _KeyTaken
        async with _uploaded(repository, changes) as self.upload:
            return await self._queue(editor)

    async def _queue(self, editor: Caller) -> CommitResult:
        # The next write may have git look at these files, which only a commit makes possible.
        alone = self.upload is not None
        if self.imported:
            ref = self.branch.ref if self.branch else None
            return await submit_in_import(
                self.monorepo, self.imported, editor, self._edit, alone, ref
            )
        if self.branch:
            return await submit_on_branch(self.monorepo, self.branch, editor, self._edit, alone)
        author, mode = self.body.get("author", {}).get("name"), self.body.get("mode")
        return await submit_edit(self.monorepo, editor, self._edit, author, mode, self.moves, alone)

    def _guard_layout(self) -> None:
        layout = self.monorepo.layout
        for step in self.changes.steps:
            if isinstance(step, Write):
                layout.guard_written(step.path, is_file=True)
                continue
            layout.guard_removed(step.path)
            if isinstance(step, Relocate):
                layout.guard_written(step.to, is_file=True)

    async def _rehearse_moves(self) -> None:
        """Finds which directories go where, and walks them, so that the writer need not."""
        repository = self.monorepo.repository
        root = await repository.tree_of(await tips.committed_root(self.monorepo.database))
        rehearsal = Overlay(repository, root, paths.ROOT)
        with suppress(ApiError):  # The writer decides: a change list may hold another version.
            await rehearsal.apply(self.changes.steps)
            for path, folder, is_inside_moved in rehearsal.folders():
                if folder.was_moved and folder.origin and folder.origin != path:
                    self.moves.append(Move(folder.origin, path))
                    if not is_inside_moved and reaches_further(path, folder.origin):
                        await Survey(repository, path).check_tree(folder.base.oid)
                        self.fitting[path] = folder.base.oid

    async def _edit(self, draft: Draft) -> CommitResult:
        batch, receipt = draft.batch, self.receipt
        # A change list is written by SQL, after which it is too late to refuse.
        is_proposal = not self.imported and (bool(self.branch) or not self.monorepo.is_trunk)
        if receipt and is_proposal and await receipt.first_answer(batch.transaction):
            raise _KeyTaken
        await draft.work_across(self.changes.parents, self.changes.named)
        try:
            with batch.tree_budget(_MAX_TREE_BYTES):
                change = await self._build(draft)
        except TooCostly:
            raise PayloadTooLarge(
                f"the changed directories come to over {_MAX_TREE_BYTES // _MIB} MiB of trees"
            ) from None
        batch.journal.lfs_links += self.lfs_links
        commit, scope, link = await draft.commit(change)
        answer: CommitResult = {"commit_id": commit, "scope": scope, "cl_link": link}
        if receipt and not await receipt.store(batch.transaction, answer):
            raise _KeyTakenLate if is_proposal else _KeyTaken
        return answer

    async def _build(self, draft: Draft) -> Change:
        batch, changes, author = draft.batch, self.changes, self.body.get("author", {})
        owner = self.imported or self.branch
        laid = Overlay(batch, draft.root, owner.path if owner else paths.ROOT)
        await laid.apply(changes.steps)
        if renamed := [(paths.split(path)[1], entry) for path, entry in laid.moved_files]:
            await trees.check_content(batch, *renamed, at_hand=changes.blobs)
        if self.upload:
            batch.add_incoming(self.upload)
        else:
            for blob in changes.blobs.values():
                batch.add(blob)
        folders, removed = laid.folders(), []
        root = overlay.build(batch, folders)
        if not self.imported and changes.has_moves:
            await self._survey_moved(draft, folders)
        if not owner:
            for path in laid.removed_directories:
                if tree := await trees.directory_id(batch, draft.root, path):
                    removed.append(Removed(path, tree))
        description = Description.now(self.body["message"], author.get("name"), author.get("email"))
        return Change(root, description, changes.parents, removed)

    async def _survey_moved(self, draft: Draft, folders: list[Placed]) -> None:
        for path, folder, is_inside_moved in folders:
            if folder.was_moved and not is_inside_moved:
                is_further = folder.origin and reaches_further(path, folder.origin)
                known = self.fitting.get(path) if is_further else folder.base.oid
                await Survey(draft.batch, path).check_tree(folder.built.oid, known)


async def _import_holding(monorepo: Monorepo, named: list[str]) -> ImportRepo | None:
    """The ImportRepo that holds every path, or None if they all lie in the monorepo."""
    first = next(filter(monorepo.layout.is_in_imports, named), None)
    imported = await monorepo.import_serving(first) if first else None
    if imported is None:
        return None
    rows = await monorepo.database.fetch("monorepo/import_list_below", imported.path)
    nested = {row["path"] for row in rows}
    for path in named:
        is_in_nested = nested and not nested.isdisjoint(paths.lineage(path))
        if is_in_nested or not paths.is_below(path, imported.path):
            raise bad_request(f"a commit cannot cross the edge of an ImportRepo: {quoted(path)}")
    return imported


@asynccontextmanager
async def _uploaded(repository: Repository, changes: Changes) -> AsyncIterator[Incoming]:
    with repository.resources.workspace(Priority.REQUEST) as workspace:
        async with quarantine(repository, workspace) as incoming:
            await incoming.add(changes.blobs.values(), {})
            await incoming.upload()
            yield incoming
