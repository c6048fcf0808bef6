"""What a landing means to one reader of one path. The feed and `repo.push` both say this."""

import asyncio
from contextlib import suppress

import orjson

from monotrunk.auth.caller import Caller
from monotrunk.git.pack_log import MONOREPO_ID, RepositoryRemoved
from monotrunk.git.repository import Ref
from monotrunk.monorepo import paths, scopes
from monotrunk.monorepo.feed import differences
from monotrunk.monorepo.feed.differences import ChangedPaths
from monotrunk.monorepo.feed.landings import Vicinity
from monotrunk.monorepo.imports.push import MOUNT_KIND
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.trunk import tips
from monotrunk.storage.database import Row
from monotrunk.web.scalars import format_time
from monotrunk_models.feed import FeedItem


class Viewpoint:
    def __init__(self, monorepo: Monorepo, reader: Caller, path: str) -> None:
        """Takes an admitted reader and a canonical path."""
        self._monorepo = monorepo
        self._reader = reader
        self._path = path
        below = sorted(each for each in reader.read if paths.is_below(each, path))
        self.vicinity = Vicinity([path] if reader.may_read(path) else below)

    async def item_for(self, landing: Row) -> FeedItem | None:
        if not self.vicinity.includes(landing["extent"]):
            return None
        await asyncio.sleep(0)  # Trees in memory are read without ever giving way.
        if (landing["repo_id"], landing["ref"]) == (MONOREPO_ID, tips.MAIN):
            return await self._on_trunk(landing)
        if landing["ref"].startswith(tips.BRANCH_PREFIX):
            return await self._on_branch(landing)
        return await self._of_tag(landing)

    async def _on_trunk(self, landing: Row) -> FeedItem | None:
        moves = orjson.loads(landing["followers"])
        moves[landing["path"]] = landing["old_oid"], landing["new_oid"]
        moved = [each for each in reversed(paths.lineage(self._path)) if each in moves]
        # The push that comes with a mount tells of it, and has ids that can be fetched there.
        if not moved or (landing["kind"] == MOUNT_KIND and self._is_among_imports):
            return None
        scope, changed = moved[0], ChangedPaths()
        if lasting := next((each for each in moved if all(moves[each])), None):
            old, new = moves[lasting]
            changed = await differences.between(
                self._monorepo.repository, lasting, old, new, self.vicinity.places
            )
        if changed.is_empty and not self._sees_all_of(scope):
            return None
        old, new = moves[scope]
        return self._item(landing, scope, old, new, changed)

    async def _on_branch(self, landing: Row) -> FeedItem | None:
        scope, old, new = landing["path"], landing["old_oid"], landing["new_oid"]
        # A reader confined to part of an ImportRepo reads its default branch, and no other.
        if not (self._reader.may_read(scope) or landing["ref"] == landing["default_branch"]):
            return None
        changed = await self._changed_on_branch(landing) if new else ChangedPaths()
        if changed.is_empty and not self._sees_all_of(scope):
            return None
        return self._item(landing, scope, old, new, changed)

    async def _changed_on_branch(self, landing: Row) -> ChangedPaths:
        if landing["default_branch"]:  # A removed ImportRepo has none, and no objects.
            with suppress(RepositoryRemoved):
                repository = self._monorepo.git.repository(landing["repo_id"])
                old, new = landing["old_oid"], landing["new_oid"]
                if default := landing["default_oid"]:
                    old = await differences.fork_point(repository, default, new)
                places = self.vicinity.places
                return await differences.between(repository, landing["path"], old, new, places)
        return ChangedPaths(is_cut=True)

    async def _of_tag(self, landing: Row) -> FeedItem | None:
        scope, old, new = landing["path"], landing["old_oid"], landing["new_oid"]
        if not self._sees_all_of(scope) or await self._is_hidden_tag(landing):
            return None
        return self._item(landing, scope, old, new, ChangedPaths())

    async def _is_hidden_tag(self, landing: Row) -> bool:
        """By the rule for a directory's refs, though the tag may be gone by now."""
        if landing["repo_id"] != MONOREPO_ID or not self._reader.is_confined:
            return False
        repository, oid = self._monorepo.repository, landing["new_oid"] or landing["old_oid"]
        snapshot = await repository.snapshot(landing["path"])
        tag = next((ref for ref in snapshot.refs if ref[:2] == (landing["ref"], oid)), None)
        if tag is None:
            async with repository.workspace(snapshot.head) as workspace:
                (target,) = await workspace.describe([f"{oid}^{{}}"])
            tag = Ref(landing["ref"], oid, target.oid if target else None)
            snapshot = snapshot._replace(refs=[*snapshot.refs, tag])
        return tag not in (await scopes.visible_refs(self._reader, repository, snapshot)).refs

    @property
    def _is_among_imports(self) -> bool:
        return self._monorepo.layout.is_in_imports(self._path)

    def _sees_all_of(self, scope: str) -> bool:
        """If so, any move of its refs is news, even one that changes no file."""
        return paths.is_within(scope, self._path) and self._reader.may_read(scope)

    def _item(
        self, landing: Row, scope: str, old: str | None, new: str | None, changed: ChangedPaths
    ) -> FeedItem:
        may_read = self._reader.may_read(scope)
        return {
            "path": scope if may_read else None,
            "ref": landing["ref"],
            "old": old if may_read else None,
            "new": new if may_read else None,
            "actor": landing["actor"],
            "time": format_time(landing["created_at"]),
            "changed_paths": list(changed.listed),
            "truncated": changed.is_cut,
        }
