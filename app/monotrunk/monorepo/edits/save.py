"""Replacing a file's content, in the monorepo or in an ImportRepo."""

from monotrunk.auth.caller import Caller
from monotrunk.git.batch import Batch
from monotrunk.git.objects import Description
from monotrunk.git.tree import Entry, Tree
from monotrunk.monorepo import paths
from monotrunk.monorepo.edits.drafts import Change, Draft, submit_edit
from monotrunk.monorepo.errors import conflict, not_found
from monotrunk.monorepo.inputs import without_nul
from monotrunk.monorepo.lfs import links
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.trunk import trees
from monotrunk.monorepo.trunk.landing import Cause, RefMove, land_in_import
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk_models.monorepo import SaveFileRequest, SaveFileResult


async def save_file(monorepo: Monorepo, caller: Caller, body: SaveFileRequest) -> SaveFileResult:
    sent = body["path"]
    editor = monorepo.access.editor(caller)
    editor.require(sent)
    imported = await monorepo.import_serving(sent)
    if imported:
        editor = monorepo.access.writer(caller)
        editor.require(sent)
    sent_parent, _, name = sent.rpartition("/")
    path = paths.entry_path(sent_parent, name)
    without_nul("commit_message", body["commit_message"])
    if imported:
        return await _save_in_import(monorepo, imported, editor, path, body)
    monorepo.layout.guard_written(path)

    async def edit(draft: Draft) -> SaveFileResult:
        parent = paths.split(path)[0]
        await draft.work_in(parent, path)
        root, blob = await _replace(draft.batch, draft.root, path, body)
        draft.batch.journal.lfs_links += links.written(editor, path, body["content"].encode())
        commit, landing, link = await draft.commit(Change(root, _describe(body), [parent]))
        return {"commit_id": commit, "new_oid": blob, "path": landing, "cl_link": link}

    author = body.get("author_username")
    return await submit_edit(monorepo, editor, edit, author, body.get("mode"))


async def _save_in_import(
    monorepo: Monorepo, imported: ImportRepo, caller: Caller, path: str, body: SaveFileRequest
) -> SaveFileResult:
    async def apply(batch: WriteBatch) -> SaveFileResult:
        branch = await batch.default_branch()
        parent = await batch.ref(paths.ROOT, branch)
        if parent is None:
            raise not_found("File not found")
        inside = paths.relative(path, imported.path)
        root, blob = await _replace(batch, await batch.tree_of(parent), inside, body)
        batch.journal.lfs_links += links.written(caller, path, body["content"].encode())
        commit = batch.add_commit(root.oid, parent, _describe(body))
        move = RefMove(branch, parent, commit)
        land_in_import(batch, Cause("api", caller.name), imported.path, move)
        return {"commit_id": commit, "new_oid": blob, "path": body["path"], "cl_link": None}

    with imported.while_live():
        return await monorepo.writers.submit(imported.repository, apply)


async def _replace(batch: Batch, root: Tree, path: str, body: SaveFileRequest) -> tuple[Tree, str]:
    """The new root and the new blob's id."""
    directory, name = paths.split(path)
    parent = await trees.descend(batch, root, directory)
    old = parent.get(name)
    if old is None or not old.is_file:
        raise not_found("File not found")
    expected = body.get("expected_oid")
    if expected is not None and expected.lower() != old.oid:
        raise conflict(f"file changed: {body['path']} is now {old.oid}")
    new = Entry(old.mode, batch.add_blob(body["content"].encode()))
    await trees.check_content(batch, (name, new))
    return trees.put(batch, parent, name, new), new.oid


def _describe(body: SaveFileRequest) -> Description:
    author = body.get("author_username"), body.get("author_email")
    return Description.now(body["commit_message"], *author)
