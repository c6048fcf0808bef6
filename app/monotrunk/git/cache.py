"""A repository's committed objects on this node's disk, for stock git to read.

Each pack's name says which log range it holds and the stamp at its end, so the directory listing
is the whole state: there is no watermark file to fall out of step with it. Never run `git gc` or
`git repack` here. The directory has no refs, so they would empty it.
"""

import asyncio
import logging
import shutil
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from monotrunk.errors import Unavailable
from monotrunk.git.disk import lock, sync_files
from monotrunk.git.log import START, Diverged, Log, PackVanished, Position, Span, joined
from monotrunk.git.process import Priority
from monotrunk.git.workspace import Workspace

log = logging.getLogger(__name__)

# Git takes a pack to exist once its index does, so that comes last and goes first.
_SUFFIXES = (".pack", ".rev", ".idx")
_ROWS = "rows"
_ATTEMPTS = 5


class CachedPack(NamedTuple):
    lo: int
    hi: int
    stamp: bytes
    source: str  # The object's own name, or _ROWS.

    @classmethod
    def of(cls, span: Span) -> Self:
        source = PurePosixPath(span.object_key).stem if span.object_key else _ROWS
        return cls(span.lo, span.hi, span.stamp, source)

    @classmethod
    def named(cls, stem: str) -> Self:
        _, lo, hi, stamp, source = stem.split("-")
        return cls(int(lo), int(hi), bytes.fromhex(stamp), source)

    @property
    def stem(self) -> str:
        return f"pack-{self.lo}-{self.hi}-{self.stamp.hex()}-{self.source}"


class Cache:
    def __init__(
        self,
        root: Path,
        source: Log,
        workspace: Callable[[Priority], AbstractContextManager[Workspace]],
    ) -> None:
        self.objects = root / "git" / str(source.repo_id)
        self.pack_directory = self.objects / "pack"
        # Indexed packs that this process has just uploaded, by object key. Saves a download.
        self.at_hand: dict[str, Path] = {}
        self._lock_file = root / "locks" / str(source.repo_id)
        self._log = source
        self._workspace = workspace
        self._turn = asyncio.Lock()
        self._started = self._finished = 0

    def position(self) -> Position:
        """How far the packs reach from the start of the log without a gap."""
        return _reach(self._packs(), START)

    def compacted_start(self) -> list[Path]:
        """The packs of the log up to its first uncompacted entry, which need no other."""
        packs = sorted(pack for pack in self._packs() if pack.source != _ROWS)
        end = _reach(packs, START).seq
        return [self.pack_directory / f"{pack.stem}.pack" for pack in packs if pack.hi <= end]

    async def catch_up(self, priority: Priority, head: Position | None = None) -> None:
        """Returns once the cache holds all that was committed before the call, or up to `head`."""
        if head == self.position():
            return
        asked_after = self._started
        async with self._turn:
            if self._finished > asked_after:
                return  # A run that began after this call has done the work.
            self._started += 1
            async with lock(self._lock_file):
                await self._install_new(priority)
            self._finished = self._started

    async def adopt_compacted(self) -> None:
        """Swaps packs for the better ones that compaction has put in the log."""
        for span in await self._log.entries_after(START):
            position, packs = self.position(), self._packs()
            if not span.object_key or span.hi > position.seq or CachedPack.of(span) in packs:
                continue
            with suppress(PackVanished, Diverged), self._workspace(Priority.BACKGROUND) as scratch:
                # The slow part happens before the lock, which readers may be waiting for.
                pack = await self._prepare(span, scratch)
                async with lock(self._lock_file):
                    await self._log.entries_after(Position(span.hi, span.stamp))
                    await self._log.entries_after(self.position())
                    self._install(span, pack)

    async def obtain(self, span: Span, scratch: Workspace, pack: Path) -> None:
        """Puts the span at `pack`, indexed, and downloads it only if this node lacks it."""
        cached = self.pack_directory / CachedPack.of(span).stem
        nearby = self.at_hand.get(span.object_key or "", cached)
        try:
            for suffix in _SUFFIXES:
                pack.with_suffix(suffix).hardlink_to(nearby.with_suffix(suffix))
        except FileNotFoundError:
            for suffix in _SUFFIXES:
                pack.with_suffix(suffix).unlink(missing_ok=True)
            await self._log.download(span, pack)
            await scratch.run("index-pack", str(pack))

    async def drop(self) -> None:
        async with lock(self._lock_file):
            self._remove_all()

    async def _install_new(self, priority: Priority) -> None:
        for _ in range(_ATTEMPTS):
            try:
                for span in await self._missing_spans():
                    with self._workspace(priority) as scratch:
                        self._install(span, await self._prepare(span, scratch))
            except Diverged:
                log.warning("discarding a cache from another history of the database")
                self._remove_all()
            except PackVanished:
                pass
            else:
                return
        raise Unavailable("a pack of the log is missing from the object store")

    async def _missing_spans(self) -> list[Span]:
        packs = self._packs()
        position = _reach(packs, START)
        entries = await self._log.entries_after(position)
        if not entries or entries[0].object_key:
            return list(joined(entries))
        # Many small packs slow git down, so take in again the trailing ones that are no larger
        # than what is new. The number of packs then grows with the logarithm of the entries.
        start = position
        for pack in sorted(packs, reverse=True):
            is_small = pack.hi - pack.lo <= entries[-1].hi - pack.hi
            if pack.source == _ROWS and pack.hi == start.seq and is_small:
                start = _reach((each for each in packs if each.hi <= pack.lo), START)
        if start != position:
            entries = await self._log.entries_after(start)
        return [span for span in joined(entries) if CachedPack.of(span) not in packs]

    async def _prepare(self, span: Span, scratch: Workspace) -> Path:
        """The span as an indexed pack that is safely on disk."""
        pack = scratch.path / "span.pack"
        await self.obtain(span, scratch, pack)
        await asyncio.to_thread(sync_files, *map(pack.with_suffix, _SUFFIXES))
        return pack

    def _install(self, span: Span, pack: Path) -> None:
        self.pack_directory.mkdir(parents=True, exist_ok=True)
        for suffix in _SUFFIXES:
            pack.with_suffix(suffix).rename(
                self.pack_directory / (CachedPack.of(span).stem + suffix)
            )
        needed = {each.stem for each in _needed(self._packs())}
        for file in sorted(self.pack_directory.iterdir(), key=lambda file: file.suffix):
            if file.stem not in needed:
                file.unlink()

    def _packs(self) -> list[CachedPack]:
        try:
            names = {file.name for file in self.pack_directory.iterdir()}
        except FileNotFoundError:
            return []
        stems = (name.removesuffix(".idx") for name in names if name.endswith(".idx"))
        return [CachedPack.named(stem) for stem in stems if f"{stem}.pack" in names]

    def _remove_all(self) -> None:
        shutil.rmtree(self.objects, ignore_errors=True)


def _reach(packs: Iterable[CachedPack], position: Position) -> Position:
    for pack in sorted(packs):
        if pack.lo <= position.seq < pack.hi:
            position = Position(pack.hi, pack.stamp)
    return position


def _needed(packs: list[CachedPack]) -> list[CachedPack]:
    """Without those beyond a gap, or covered by better ones: compacted first, then widest."""
    end = _reach(packs, START).seq
    kept: list[CachedPack] = []
    for pack in sorted(packs, key=lambda each: (each.source == _ROWS, each.lo - each.hi)):
        if pack.hi <= end and _reach(kept, Position(pack.lo, b"")).seq < pack.hi:
            kept.append(pack)
    return kept
