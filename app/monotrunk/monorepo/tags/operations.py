"""Creating, reading and deleting tags. Each belongs to a monorepo path, or to an ImportRepo."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from typing import NamedTuple, TypeVar

from monotrunk.auth.caller import Caller, not_covered
from monotrunk.git import history
from monotrunk.git.batch import Batch
from monotrunk.git.names import enclosing_refs
from monotrunk.git.objects import Signature, build_tag, is_object_id
from monotrunk.git.repository import MissingObject, Ref, Repository
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.errors import bad_request, not_found
from monotrunk.monorepo.inputs import page_window, well_encoded, without_nul
from monotrunk.monorepo.service import ImportRepo, Monorepo
from monotrunk.monorepo.tags import records
from monotrunk.monorepo.tags.names import tag_name_fault
from monotrunk.monorepo.tags.protection import off_default_branch, off_main, untaggable
from monotrunk.monorepo.tags.records import TagRecord
from monotrunk.monorepo.trunk import landing, tips, trees
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.writer import WriteBatch
from monotrunk.web.errors import ApiError
from monotrunk_models.monorepo import CreateTagRequest, ListTagsResult, Tag

T = TypeVar("T")


class _Owner(NamedTuple):
    """Whose tags a request is about."""

    repository: Repository
    scope: str
    imported: ImportRepo | None

    @property
    def path(self) -> str:
        return self.imported.path if self.imported else self.scope


async def create_tag(monorepo: Monorepo, caller: Caller, body: CreateTagRequest) -> Tag:
    editor, owner = await _admit_write(monorepo, caller, body.get("path_context"))
    if fault := tag_name_fault(body["name"]):
        raise bad_request(fault)
    for field in ("message", "tagger_name", "tagger_email", "target", "target_commit"):
        without_nul(field, str(body.get(field)))
    monorepo.layout.guard_written(owner.scope)
    target = await _explicit_target(editor, owner, body.get("target") or body.get("target_commit"))
    is_protected = monorepo.protection.overlaps(owner.path)
    if target and is_protected:
        await _require_reviewed(monorepo, owner, target)
    if not monorepo.is_trunk:
        monorepo.access.ration(editor)

    async def apply(batch: WriteBatch) -> Tag | None:
        await _require_room(batch, editor, owner.scope, body["name"])
        commit = target or await _default_target(monorepo, batch, editor, owner)
        if commit is None:
            return None
        if is_protected and not (
            target or owner.imported or await batch.ref(owner.scope, tips.MAIN)
        ):
            raise off_main(owner.path)
        tag = await _add(batch, owner.scope, commit, body)
        _record(
            batch, editor, owner, RefMove(records.REF_PREFIX + tag["name"], None, tag["tag_id"])
        )
        return tag

    while (tag := await _write(monorepo, owner, apply)) is None:
        await monorepo.materializer.ensure_tip(owner.scope)
    return tag


async def list_tags(
    monorepo: Monorepo, caller: Caller, path: str | None, page: int, per_page: int
) -> ListTagsResult:
    path = paths.tag_path(path)
    reader = monorepo.access.reader(caller)
    if per_page == 0:
        raise bad_request("per_page must be >= 1")
    owner = await _find_owner(monorepo, path)
    if not reader.may_read(owner.path):
        return {"total": 0, "items": []}
    window, hidden = page_window(page, per_page), await _hidden_names(reader, owner)
    rows = await monorepo.database.fetch(
        "monorepo/tag_list", owner.repository.id, owner.scope, *window, hidden
    )
    items = [TagRecord(*row[1:]).shown() for row in rows if row["name"]]
    return {"total": rows[0]["total"], "items": items}


async def get_tag(monorepo: Monorepo, caller: Caller, path: str | None, name: str) -> Tag:
    path = paths.tag_path(path)
    reader = monorepo.access.reader(caller)
    without_nul("name", well_encoded("name", name))
    owner = await _find_owner(monorepo, path)
    row = await monorepo.database.fetch_one(
        "monorepo/tag_get", owner.repository.id, owner.scope, name
    )
    if row is None or not reader.may_read(owner.path) or name in await _hidden_names(reader, owner):
        raise not_found(f"Tag '{name}' not found")
    return TagRecord(*row).shown()


async def delete_tag(monorepo: Monorepo, caller: Caller, path: str | None, name: str) -> None:
    editor, owner = await _admit_write(monorepo, caller, path)
    without_nul("name", well_encoded("name", name))
    if name in await _hidden_names(editor, owner):
        raise not_found("Tag not found")

    async def apply(batch: WriteBatch) -> None:
        ref = records.REF_PREFIX + name
        old = await batch.ref(owner.scope, ref)
        if not await records.delete(batch, owner.scope, [name]):
            raise not_found("Tag not found")
        _record(batch, editor, owner, RefMove(ref, old, None))

    await _write(monorepo, owner, apply)


def _record(batch: WriteBatch, editor: Caller, owner: _Owner, move: RefMove) -> None:
    landing.record(batch, Cause("api", editor.name), owner.path, move)


async def _hidden_names(caller: Caller, owner: _Owner) -> list[str]:
    if scopes.sees_everything_in(caller, owner.repository):
        return []
    snapshot = await owner.repository.snapshot(owner.scope)
    shown = await scopes.visible_refs(caller, owner.repository, snapshot)
    return [ref.removeprefix(records.REF_PREFIX) for ref in snapshot.ids.keys() - shown.ids.keys()]


async def _find_owner(monorepo: Monorepo, path: str) -> _Owner:
    if imported := await monorepo.import_serving(path):
        return _Owner(imported.repository, paths.ROOT, imported)
    return _Owner(monorepo.repository, path, None)


async def _admit_write(
    monorepo: Monorepo, caller: Caller, sent: str | None
) -> tuple[Caller, _Owner]:
    path = paths.tag_path(sent)
    editor = monorepo.access.editor(caller)
    if not editor.covers(path):
        raise not_covered(sent if sent and sent.strip(paths.WHITE_SPACE) else paths.ROOT)
    owner = await _find_owner(monorepo, path)
    if owner.imported:
        editor = monorepo.access.writer(caller)
        editor.require(owner.imported.path)
    return editor, owner


async def _write(
    monorepo: Monorepo, owner: _Owner, apply: Callable[[WriteBatch], Awaitable[T]]
) -> T:
    with _while_live(owner):
        return await monorepo.writers.submit(owner.repository, apply)


def _while_live(owner: _Owner) -> AbstractContextManager[None]:
    return owner.imported.while_live() if owner.imported else nullcontext()


async def _explicit_target(caller: Caller, owner: _Owner, target: str | None) -> str | None:
    if not target or target == "HEAD":
        return None
    oid, repository = target.lower(), owner.repository
    with _while_live(owner):
        is_reachable = is_object_id(oid) and await scopes.can_reach(caller, repository, oid)
        if is_reachable and await repository.has_commit(oid) and await _shows(caller, owner, oid):
            return oid
    raise _unknown_target(target)


async def _shows(caller: Caller, owner: _Owner, commit: str) -> bool:
    """Whether the caller would see a tag on this commit. Otherwise it could never delete it."""
    if scopes.sees_everything_in(caller, owner.repository):
        return True
    snapshot, tag = await owner.repository.snapshot(owner.scope), Ref(records.REF_PREFIX, commit)
    tagged = snapshot._replace(refs=[*snapshot.refs, tag])
    return tag in (await scopes.visible_refs(caller, owner.repository, tagged)).refs


async def _require_reviewed(monorepo: Monorepo, owner: _Owner, commit: str) -> None:
    """Needs no lock: a commit that is on a protected branch stays there."""
    tip = (
        owner.imported.head
        if owner.imported
        else await tips.committed(monorepo.database, owner.scope)
    )
    with _while_live(owner):
        async with owner.repository.workspace() as workspace:
            if owner.imported:
                if not (tip and await history.is_ancestor(workspace, commit, tip)):
                    raise off_default_branch(owner.path)
            elif found := await untaggable(
                monorepo.protection, workspace, owner.path, tip, {commit}
            ):
                raise found[commit]


def _unknown_target(target: str) -> ApiError:
    return not_found(f"Target commit '{target}' not found")


async def _default_target(
    monorepo: Monorepo, batch: Batch, caller: Caller, owner: _Owner
) -> str | None:
    """None if the path must be given a tip first."""
    if owner.imported:
        commit = await batch.ref(paths.ROOT, await batch.default_branch()) or (
            await batch.transaction.fetch_value("monorepo/tag_any_commit", owner.repository.id)
        )
        if commit is None:
            raise _unknown_target("HEAD")
        return str(commit)
    if tip := await batch.ref(owner.scope, tips.MAIN):
        return tip
    is_directory = await trees.directory_id(batch, await tips.root_tree(batch), owner.scope)
    if is_directory and monorepo.layout.can_have_tip(owner.scope):
        return None
    if caller.is_confined:
        raise _unknown_target("HEAD")
    return await tips.root_tip(batch)


async def _require_room(batch: Batch, caller: Caller, scope: str, name: str) -> None:
    other = await batch.transaction.fetch_value(
        "monorepo/tag_find_clash", batch.repository.id, scope, name, enclosing_refs(name)
    )
    if other == name:
        raise bad_request(f"Tag '{name}' already exists")
    if other and not scopes.sees_everything_in(caller, batch.repository):  # It may be hidden.
        raise bad_request(f"Tag '{name}' conflicts with another tag")
    if other:
        raise bad_request(f"Tag '{name}' conflicts with '{other}'")


async def _add(batch: Batch, scope: str, commit: str, body: CreateTagRequest) -> Tag:
    try:
        await batch.commit(commit)  # Again, under the lock: a failover may have lost it since.
    except MissingObject:
        raise _unknown_target(commit) from None
    name, message = body["name"], body.get("message") or ""
    who = body.get("tagger_name"), body.get("tagger_email")
    tagger, now = records.tagger_text(*who), datetime.now(UTC)
    record = TagRecord(name, commit, commit, "commit", "", message, now)
    if message:
        signature = Signature(b"unknown", b"", int(now.timestamp())).naming(*who)
        tag_id = batch.add(build_tag(name, commit, signature, message))
        record = record._replace(tag_id=tag_id, tagger=tagger)
    await records.store(batch, scope, [record])
    return record._replace(tagger=tagger).shown()
