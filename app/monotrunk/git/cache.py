"""A repository's committed objects on this node's disk, for stock git to read.

Its files are checked before git starts and again when it ends, and a damaged one is fetched anew.
Never run `git gc` or `git repack` here. The directory has no refs, so they would empty it.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from monotrunk.errors import Unavailable
from monotrunk.git.cached_packs import ROWS, CachedPack, PackFiles, reach
from monotrunk.git.checksums import PACK_SUFFIXES, Checksums, Damaged
from monotrunk.git.disk import lock, make_directory, remove, sync_files, take_turn
from monotrunk.git.graph_file import GraphFile
from monotrunk.git.pack_log import START, Diverged, Log, PackVanished, Position, Span, joined
from monotrunk.git.process import Doubt, GitFailed, Priority
from monotrunk.git.workspace import Guard, Workspace

log = logging.getLogger(__name__)

_ATTEMPTS = 5
# Anyone can make git fail, so reading the files again may take only this share of the time.
_REREADING_SHARE = 0.1


class UnreadableLog(Unavailable):
    def __init__(self) -> None:
        super().__init__("a pack of the log is missing or damaged; run `monotrunk admin check`")


class Extent(NamedTuple):
    """The last repair, and how far the packs have reached since."""

    repair: bytes
    seq: int


class Cache:
    def __init__(
        self,
        root: Path,
        source: Log,
        workspace: Callable[[Priority], AbstractContextManager[Workspace]],
        checksums: Checksums,
    ) -> None:
        self.objects = root / "git" / str(source.repo_id)
        self.pack_directory = self.objects / "pack"
        self.bitmaps = PackFiles(self.objects / "bitmaps" / "pack", checksums)
        self.graph = GraphFile(self.objects, checksums)
        # Indexed packs that this process has just uploaded, by object key. Saves a download.
        self.at_hand: dict[str, Path] = {}
        self._files = PackFiles(self.pack_directory, checksums)
        self._lock_file = root / "locks" / str(source.repo_id)
        # Gets new content whenever any process on this node throws packs away.
        self._repair_file = root / "locks" / f"{source.repo_id}.repaired"
        self._log = source
        self._workspace = workspace
        self._checksums = checksums
        self._turn = asyncio.Lock()
        self._started = self._finished = 0
        self._reached = Extent(b"", 0)
        self.filled = self._reached  # When the cache was last known to be complete.
        self._held: LRUCache[str, Extent] = LRUCache(256)
        self._reread_after: dict[Doubt, float] = {}

    def position(self) -> Position:
        """How far the packs reach from the start of the log without a gap."""
        return reach(self._files.packs())

    def size(self) -> int:
        """Of its packs, in bytes."""
        size = 0
        for pack in self._files.packs().values():
            with suppress(OSError):
                size += pack.stat().st_size
        return size

    def compacted_start(self) -> list[Path]:
        """The packs of the log up to its first uncompacted entry, which need no other."""
        packs = {pack: path for pack, path in self._files.packs().items() if pack.source != ROWS}
        end = reach(packs).seq
        return [packs[pack] for pack in sorted(packs) if pack.hi <= end]

    async def catch_up(self, priority: Priority, head: Position | None = None) -> None:
        """Returns once the cache holds all that was committed before the call, or up to `head`."""
        if head == self.position() and await self._is_filled_to(head.seq):
            return
        asked_after = self._started
        async with take_turn(self._turn):
            if self._finished > asked_after:
                return  # A run that began after this call has done the work.
            self._started += 1
            async with lock(self._lock_file):
                await self._install_new(priority)
            self._finished = self._started

    def note_held(self, commits: Iterable[str], filled: Extent) -> None:
        """Git has found them in the cache, which was filled so far."""
        self._held.update((each, filled) for each in commits)

    async def still_holds(self, commits: Iterable[str]) -> bool:
        """If so, a reader of what they reach needs no `catch_up`, which asks the database."""
        noted = [self._held.get(each) for each in commits]
        if not (all(noted) and await self._is_filled_to(0)):
            return False
        repair, seq = self.filled
        return all(each and each.repair == repair and each.seq <= seq for each in noted)

    def guard(self) -> Guard:
        """For a workspace that borrows the cache as `catch_up` has just left it."""
        last_repair, end = self.filled

        async def confirm(doubt: Doubt) -> None:
            await self.inspect(doubt)
            if self._last_repair() != last_repair or self.position().seq < end:
                raise Damaged

        return confirm

    async def inspect(self, doubt: Doubt = Doubt.NONE) -> None:
        """Throws away what is damaged. The next `catch_up` replaces it."""
        started = time.monotonic()
        rereads = doubt is not Doubt.NONE and started >= self._reread_after.get(doubt, 0)
        if rereads:
            files = [*self._files.files(), *self.bitmaps.files(), self.graph.file]
            self._checksums.forget(f for f in files if doubt is Doubt.FAILURE or f.suffix == ".idx")
        if not await self._is_sound():
            async with lock(self._lock_file):
                await self._repair()
        if rereads:
            self._reread_after[doubt] = started + (time.monotonic() - started) / _REREADING_SHARE

    async def adopt_compacted(self) -> None:
        """Swaps packs for the better ones that compaction has put in the log."""
        for span in await self._log.entries_after(START):
            await self.adopt(span)

    async def adopt(self, span: Span) -> None:
        if not span.object_key:
            return
        packs = self._files.packs()
        if span.hi > reach(packs).seq or CachedPack.of(span) in packs:
            return
        with suppress(PackVanished, Diverged), self._workspace(Priority.BACKGROUND) as scratch:
            # The slow part happens before the lock, which readers may be waiting for.
            prepared = await self._prepare(span, scratch)
            async with lock(self._lock_file):
                await self._repair()
                await self._log.entries_after(Position(span.hi, span.stamp))
                await self._log.entries_after(self.position())
                self._files.install(CachedPack.of(span), *prepared)

    async def install_graph(self, built: Path, confirm: Guard) -> None:
        """`confirm` guards what it was built from, such as the old graph, which it copies from."""
        self._checksums.forget([self.graph.file])
        await confirm(Doubt.NONE)
        async with lock(self._lock_file):
            make_directory(self.graph.file.parent)
            built.replace(self.graph.file)

    async def drop(self) -> None:
        async with lock(self._lock_file):
            self._discard([self.objects])

    async def _install_new(self, priority: Priority) -> None:
        is_log_at_fault = True
        for _ in range(_ATTEMPTS):
            await self._repair()
            try:
                packs = self._files.packs()
                spans = await self._missing_spans(packs)
                for span in spans:
                    with self._workspace(priority) as scratch:
                        self._files.install(
                            CachedPack.of(span), *await self._prepare(span, scratch)
                        )
            except Diverged:
                log.warning("discarding a cache from another history of the database")
                self._discard([self.objects])
            except (GitFailed, Damaged) as error:
                is_log_at_fault &= isinstance(error, GitFailed)
                log.warning("git could not index a pack", extra={"repo_id": self._log.repo_id})
                self._checksums.forget(self._files.files())  # It may have needed a damaged base.
            except PackVanished:
                pass
            else:
                if await self._is_filled_to(spans[-1].hi if spans else reach(packs).seq):
                    return
                is_log_at_fault = False
        raise UnreadableLog if is_log_at_fault else Damaged

    async def _missing_spans(self, packs: Collection[CachedPack]) -> list[Span]:
        position = reach(packs)
        entries = await self._log.entries_after(position)
        if not entries or entries[0].object_key:
            return list(joined(entries))
        # Many small packs slow git down, so take in again the trailing ones that are no larger
        # than what is new. The number of packs then grows with the logarithm of the entries.
        start = position
        for pack in sorted(packs, reverse=True):
            is_small = pack.hi - pack.lo <= entries[-1].hi - pack.hi
            if pack.source == ROWS and pack.hi == start.seq and is_small:
                start = reach(each for each in packs if each.hi <= pack.lo)
        if start != position:
            entries = await self._log.entries_after(start)
        return [span for span in joined(entries) if CachedPack.of(span) not in packs]

    async def _prepare(self, span: Span, scratch: Workspace) -> tuple[Path, bytes]:
        """The span as an indexed pack that is safely on disk, and its checksums."""
        if nearby := self.at_hand.pop(span.object_key or "", None):
            pack = scratch.link_pack(nearby)
            checksums = await self._checksums.of_new_pack(pack)
        else:
            pack = await self._log.fetch(span, scratch, bases=self.objects)
            checksums = scratch.packs[pack]
        await asyncio.to_thread(sync_files, *map(pack.with_suffix, PACK_SUFFIXES))
        return pack, checksums

    async def _is_filled_to(self, end: int) -> bool:
        if not await self._is_sound() or self._reached.seq < end:
            return False
        self.filled = self._reached
        return True

    async def _is_sound(self) -> bool:
        return not (await self._damaged() or self._has_lost_packs())

    async def _repair(self) -> None:
        """Needs the lock."""
        damaged = await self._damaged()
        if damaged or self._has_lost_packs():
            log.warning("rebuilding a damaged cache", extra={"repo_id": self._log.repo_id})
            self._discard(damaged)

    async def _damaged(self) -> list[Path]:
        damaged = self._files.strangers() + await self._files.damaged()
        others = [await self._checksums.of(file) for file in self.bitmaps.strangers()]
        if not all(others) or await self.bitmaps.damaged():
            damaged.append(self.bitmaps.directory)
        if await self.graph.is_damaged():
            damaged.append(self.graph.file)
        return damaged

    def _has_lost_packs(self) -> bool:
        last_repair, end = self._last_repair(), self.position().seq
        if last_repair == self._reached.repair and end < self._reached.seq:
            return True
        self._reached = Extent(last_repair, end)
        return False

    def _discard(self, paths: list[Path]) -> None:
        # Before and after, so that every command that saw any of this distrusts its answer.
        self._note_repair()
        for path in paths:
            remove(path)
        self._files.prune()
        self._note_repair()

    def _note_repair(self) -> None:
        remove(self._repair_file)
        self._repair_file.write_bytes(secrets.token_bytes(8))

    def _last_repair(self) -> bytes:
        try:
            return self._repair_file.read_bytes()
        except OSError:
            return b""
