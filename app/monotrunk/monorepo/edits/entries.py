"""Creating, deleting and moving files and directories."""

import posixpath
from contextlib import suppress

from monotrunk.auth.caller import Caller
from monotrunk.git.objects import Description
from monotrunk.git.tree import FILE_MODE, Entry
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits.drafts import Change, Draft, Removed, submit_edit
from monotrunk.monorepo.errors import bad_request, conflict, not_found
from monotrunk.monorepo.inputs import without_nul
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips, trees
from monotrunk.monorepo.trunk.moves import Move
from monotrunk.monorepo.trunk.tree_limits import Survey, reaches_further
from monotrunk.monorepo.trunk.trees import Descent
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import (
    CreateEntryRequest,
    CreateEntryResult,
    DeleteEntryRequest,
    DeleteEntryResult,
    MoveEntryRequest,
    MoveEntryResult,
)


async def create_entry(
    monorepo: Monorepo, caller: Caller, body: CreateEntryRequest
) -> CreateEntryResult:
    sent, name, is_directory = body["path"] or paths.ROOT, body["name"], body["is_directory"]
    editor = await _admit(monorepo, caller, "create", sent)
    path = paths.new_entry_path(sent, name, is_directory=is_directory)
    monorepo.layout.guard_written(path, is_file=not is_directory)
    content, author = body.get("content"), body.get("author_username")
    if content is None and not is_directory:
        raise bad_request("content is required for file creation")
    message = _message(body.get("commit_message"), f"create new {_kind(is_directory)} {name}")

    async def edit(draft: Draft) -> CreateEntryResult:
        batch = draft.batch
        parent = await trees.descend(batch, draft.root, paths.split(path)[0])
        if parent.is_blocked:
            raise bad_request(f"parent path {sent} is not a directory")
        _require_free(parent, name, sent)
        await draft.work_in(parent.deepest, path, makes_directory=is_directory)
        if content is None or is_directory:
            entry = trees.new_directory(batch)
        else:
            entry = Entry(FILE_MODE, batch.add_blob(content.encode()))
            await trees.check_content(batch, (name, entry))
            batch.journal.lfs_links += links.written(editor, path, content.encode())
        description = Description.now(message, author, body.get("author_email"))
        root = trees.put(batch, parent, name, entry)
        commit, _, link = await draft.commit(Change(root, description, [parent.deepest]))
        return {"commit_id": commit, "new_oid": entry.oid, "path": path, "cl_link": link}

    return await submit_edit(monorepo, editor, edit, author, body.get("mode"))


async def delete_entry(
    monorepo: Monorepo, caller: Caller, body: DeleteEntryRequest
) -> DeleteEntryResult:
    sent, name = body["path"] or paths.ROOT, body["name"]
    is_directory, author = body.get("is_directory", True), body.get("author_username")
    editor = await _admit(monorepo, caller, "delete", sent)
    path = paths.entry_path(sent, name)
    monorepo.layout.guard_removed(path)
    message = _message(body.get("commit_message"), f"delete {_kind(is_directory)} {name}")

    async def edit(draft: Draft) -> DeleteEntryResult:
        parent = await trees.descend(draft.batch, draft.root, paths.split(path)[0])
        _require_directory(parent, f"parent directory {sent}", f"parent path {sent}")
        entry = _require_entry(parent, name, sent, is_directory)
        await draft.work_in(parent.path, path)
        description = Description.now(message, author)
        root = trees.remove(draft.batch, parent, name)
        removed = [Removed(path, entry.oid)] if is_directory else []
        commit, _, link = await draft.commit(Change(root, description, [parent.path], removed))
        return {"commit_id": commit, "path": path, "cl_link": link}

    return await submit_edit(monorepo, editor, edit, author)


async def move_entry(monorepo: Monorepo, caller: Caller, body: MoveEntryRequest) -> MoveEntryResult:
    from_name, to_name = body["from_name"], body["to_name"]
    is_directory, author = body.get("is_directory", True), body.get("author_username")
    editor = await _admit(monorepo, caller, "move", body["from_path"], body["to_path"])
    source = paths.entry_path(body["from_path"], from_name)
    target = paths.new_entry_path(body["to_path"], to_name, is_directory=is_directory)
    from_path, to_path = paths.split(source)[0], paths.split(target)[0]
    if source == target:
        raise bad_request(f"source and destination are the same: {source}")
    if is_directory and paths.is_within(to_path, source):
        raise bad_request(f"cannot move {source} into its own subtree {to_path}")
    if await monorepo.import_serving(to_path):
        raise conflict("import dir does not support move entry")
    monorepo.layout.guard_written(target, is_file=not is_directory)
    monorepo.layout.guard_removed(source)
    if from_path == to_path:
        message = f"rename {_kind(is_directory)} {from_name} to {to_name}"
    else:
        message = f"move {_kind(is_directory)} {source} to {target}"
    message = _message(body.get("commit_message"), message)
    may_overflow = is_directory and reaches_further(target, source)
    fitting = await _tree_that_fits(monorepo, source, target) if may_overflow else None

    async def edit(draft: Draft) -> MoveEntryResult:
        batch = draft.batch
        old = await trees.descend(batch, draft.root, from_path)
        _require_directory(old, f"source parent {from_path}", f"source parent path {from_path}")
        entry = _require_entry(old, from_name, from_path, is_directory)
        new = await trees.descend(batch, draft.root, to_path)
        _require_directory(
            new, f"destination parent {to_path}", f"destination parent path {to_path}"
        )
        _require_free(new, to_name, to_path)
        await draft.work_in(posixpath.commonpath([from_path, to_path]), target)
        await trees.check_content(batch, (to_name, entry))
        if may_overflow:
            await Survey(batch, target).check_tree(entry.oid, fitting)
        # A name that is not UTF-8 keeps its bytes, unless the entry is given another.
        name = old.stored_name(from_name) if to_name == from_name else to_name.encode()
        if new.trees[-1].get(name):
            raise _taken(to_name, to_path)
        # Added first, so that the source's parent gets a filler only if it really ends up empty.
        root = trees.put(batch, new, name, entry)
        root = trees.remove(batch, await trees.descend(batch, root, from_path), from_name)
        batch.journal.lfs_links.append(links.MovedPath(source, target))
        removed = [Removed(source, entry.oid)] if is_directory else []
        description = Description.now(message, author)
        commit, _, link = await draft.commit(
            Change(root, description, [from_path, to_path], removed)
        )
        return {"commit_id": commit, "from_path": source, "to_path": target, "cl_link": link}

    moved = [Move(source, target)] if is_directory else []
    return await submit_edit(monorepo, editor, edit, author, moved=moved)


def _message(asked: str | None, default: str) -> str:
    return without_nul("commit_message", asked) if asked else default


async def _tree_that_fits(monorepo: Monorepo, source: str, target: str) -> str | None:
    """Walks the directory before queueing, so that the writer checks only what changed since."""
    repository = monorepo.repository
    root = await repository.tree_of(await tips.committed_root(monorepo.database))
    tree = (await trees.descend(repository, root, source)).directory
    if tree is not None:
        with suppress(ApiError):  # The writer decides: a change list may hold another version.
            await Survey(repository, target).check_tree(tree.oid)
            return tree.oid
    return None


async def _admit(monorepo: Monorepo, caller: Caller, verb: str, *parents: str) -> Caller:
    """Authorizes the parents, and refuses an edit that the first one routes to an ImportRepo."""
    editor = monorepo.access.editor(caller)
    editor.require(*parents)
    if await monorepo.import_serving(parents[0]):
        monorepo.access.writer(caller).require(*parents)
        raise conflict(f"import dir does not support {verb} entry")
    return editor


def _require_directory(parent: Descent, if_missing: str, if_blocked: str) -> None:
    if parent.is_blocked:
        raise bad_request(f"{if_blocked} is not a directory")
    if not parent.is_complete:
        raise not_found(f"{if_missing} not found")


def _require_entry(parent: Descent, name: str, shown_parent: str, is_directory: bool) -> Entry:
    entry = parent.get(name)
    if entry is None:
        raise not_found(f"entry '{name}' not found under {shown_parent}")
    if entry.is_directory != is_directory:
        raise bad_request(f"'{name}' is not a {_kind(is_directory)}")
    return entry


def _require_free(parent: Descent, name: str, shown_parent: str) -> None:
    if parent.get(name):
        raise _taken(name, shown_parent)


def _taken(name: str, shown_parent: str) -> ApiError:
    return bad_request(f"'{name}' already exists under {shown_parent}")


def _kind(is_directory: bool) -> str:
    return "directory" if is_directory else "file"
