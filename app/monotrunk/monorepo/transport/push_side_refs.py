"""The branches and tags of a push to a directory. They change no tree."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from monotrunk.git import history
from monotrunk.git.incoming import Incoming
from monotrunk.git.objects import Commit
from monotrunk.git.protocol import Command
from monotrunk.git.workspace import ObjectInfo
from monotrunk.monorepo.branches.moving import follower_of, move_branch
from monotrunk.monorepo.errors import conflict
from monotrunk.monorepo.review import change_lists
from monotrunk.monorepo.review.change_lists import ChangeList
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.tags.protection import untaggable
from monotrunk.monorepo.tags.pushed import describe_tags, store_tags
from monotrunk.monorepo.tags.records import TagRecord
from monotrunk.monorepo.transport.creation import check_creatable, refuse_stale_clone
from monotrunk.monorepo.transport.push_limits import check_history
from monotrunk.monorepo.transport.push_options import ReviewWish, review_wish
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.trunk import landing, tips
from monotrunk.monorepo.trunk.landing import Cause, RefMove
from monotrunk.monorepo.trunk.writer import WriteBatch


def is_side_ref(monorepo: Monorepo, ref: str) -> bool:
    """In the Review form, a push to a branch name is a proposal instead."""
    return ref.startswith(tips.TAG_PREFIX) or (monorepo.is_trunk and ref != tips.MAIN)


@dataclass
class SideRefs:
    """They are stored in the write that lands the rest of the push, or else in their own."""

    monorepo: Monorepo
    push: Push
    incoming: Incoming
    tip: str | None = None
    wish: ReviewWish | None = None
    tags: dict[str, TagRecord] = field(default_factory=dict)  # By ref name, as are the bases.
    bases: dict[str, str | None] = field(default_factory=dict)
    # What the last run of the write decided. It holds only if that was committed.
    refusals: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def commands(self) -> list[Command]:
        return [each for each in self.push.pending if is_side_ref(self.monorepo, each.ref)]

    async def check(self, targets: dict[str, ObjectInfo]) -> None:
        """All that needs no lock."""
        monorepo, push, incoming = self.monorepo, self.push, self.incoming
        if not any(new for _, _, new in self.commands):
            return
        self.wish = review_wish(push) if monorepo.protection else None
        await monorepo.materializer.ensure_tip(push.path)
        tip = self.tip = await tips.committed(monorepo.database, push.path)
        await monorepo.repository.catch_up()
        self.tags = await describe_tags(incoming, targets)
        heads: list[tuple[Commit, str | None]] = []
        for ref, _, new in self.commands:
            if new and ref not in self.tags:
                base = self.bases[ref] = tip and await history.merge_base(
                    incoming.workspace, tip, new
                )
                heads.append((await incoming.commit(new), base))
        heads += [(await incoming.commit(each), tip) for each in await self._check_tags()]
        if tip is None:
            await refuse_stale_clone(monorepo, push, incoming, [head for head, _ in heads])
        if self.commands:
            await check_history(incoming, push.path, tip, heads)

    async def _check_tags(self) -> set[str]:
        """Returns the commits that they name outside the directory's history."""
        push, workspace, named = self.push, self.incoming.workspace, {}
        for ref, tag in self.tags.items():
            if tag.object_type == "commit":
                named[ref] = tag.object_id
            else:
                push.refusals[ref] = (
                    f"a directory's tag must name a commit, not a {tag.object_type}; tag a commit"
                )
        if not named:
            return set()
        known = [self.tip] if self.tip else []
        outside = await history.unreached(workspace, known, set(named.values()))
        refused = await untaggable(
            self.monorepo.protection, workspace, push.path, self.tip, outside
        )
        push.refusals |= {ref: refused[oid].message for ref, oid in named.items() if oid in refused}
        return outside - refused.keys()

    @asynccontextmanager
    async def along(self, batch: WriteBatch) -> AsyncIterator[None]:
        """Around the rest of a write, which adds the push's objects and may still refuse."""
        commands, path, followers = self.commands, self.push.path, {}
        existing = await batch.all_refs(path) if commands else {}
        self.refusals.clear()
        self.refusals |= self.push.judge(commands, existing, "MONO_STALE_REF", "; rename it")
        for ref, _, new in commands:
            if ref.startswith(tips.BRANCH_PREFIX):
                followers[ref] = await follower_of(batch, path, ref)
                if new and self.tip and not self.bases[ref] and (self.wish or followers[ref]):
                    self.refusals[ref] = change_lists.unrelated_branch(path).message
        if self.refusals and self.push.is_atomic:
            raise conflict("atomic push failed: another ref was refused")
        yield
        accepted = [each for each in commands if each.ref not in self.refusals]
        await store_tags(batch, path, accepted, self.tags)
        self.notes = []
        cause = Cause("push", self.push.caller.name)
        for move in (RefMove(*each) for each in accepted):
            if move.ref in followers:
                await self._move_branch(batch, cause, move, followers[move.ref])
            else:
                landing.record(batch, cause, path, move)

    async def _move_branch(
        self, batch: WriteBatch, cause: Cause, move: RefMove, follower: ChangeList | None
    ) -> None:
        path, base = self.push.path, self.bases.get(move.ref)
        await move_branch(batch, cause, path, move, follower, base)
        if follower:
            self._tell("Updated" if move.new else "Closed", follower.link)
        elif self.wish and move.new:
            opened = await change_lists.open_following(
                batch, self.push.caller, path, move.ref, base, move.new, *self.wish
            )
            self._tell("Opened", opened)

    def _tell(self, verb: str, link: str) -> None:
        self.notes.append(f"{verb} change list {link}")
        if self.push.server_url:
            self.notes.append(f"  {self.push.server_url}/-/reviews/{link}")

    async def store_alone(self) -> None:
        monorepo, push = self.monorepo, self.push

        async def apply(batch: WriteBatch) -> None:
            async with self.along(batch):
                if any(new and ref not in self.refusals for ref, _, new in self.commands):
                    if not await batch.ref(push.path, tips.MAIN):
                        root = await tips.root_tree(batch)
                        await check_creatable(monorepo.layout, batch, root, push.path, push.caller)
                    batch.add_incoming(self.incoming)

        await self.incoming.upload()
        await monorepo.write(apply, alone=bool(self.incoming.stored))
