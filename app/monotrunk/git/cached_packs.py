"""The files of one repository's cache: what their names say, and whether they are whole.

A pack's name gives the log range that it holds, the stamp at its end, and a seal over both and over
its files' checksums. So the directory listing is the whole state, and no file passes for another.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from monotrunk.git.checksums import PACK_SUFFIXES, Checksums
from monotrunk.git.disk import make_directory, remove
from monotrunk.git.pack_log import START, Position, Span

ROWS = "rows"

_FILE_NAME = re.compile(
    r"(pack-(\d+)-(\d+)-([0-9a-f]{16})-([0-9a-z]+)-[0-9a-f]{16})\.(pack|rev|idx)", re.ASCII
)


class CachedPack(NamedTuple):
    lo: int
    hi: int
    stamp: bytes
    source: str  # The object's own name, or ROWS.

    @classmethod
    def of(cls, span: Span) -> Self:
        source = PurePosixPath(span.object_key).stem if span.object_key else ROWS
        return cls(span.lo, span.hi, span.stamp, source)

    def stem(self, checksums: bytes) -> str:
        name = f"pack-{self.lo}-{self.hi}-{self.stamp.hex()}-{self.source}"
        return f"{name}-{hashlib.sha1(name.encode() + checksums).hexdigest()[:16]}"


class _Listing(NamedTuple):
    """What some names say. Every git command asks several times, and they seldom change."""

    names: list[str]
    packs: dict[CachedPack, Path]
    files: dict[CachedPack, list[Path]]
    strangers: list[Path]


class PackFiles:
    """A directory of cached packs. Changing it takes the cache's lock."""

    def __init__(self, directory: Path, checksums: Checksums) -> None:
        self.directory = directory
        self._checksums = checksums
        self._listing = _Listing([], {}, {}, [])

    def files(self) -> list[Path]:
        return [self.directory / name for name in self._names()]

    def packs(self) -> dict[CachedPack, Path]:
        """Going by names alone."""
        return dict(self._listed().packs)

    def strangers(self) -> list[Path]:
        return list(self._listed().strangers)

    async def damaged(self) -> list[Path]:
        """Without the lock, a pack that is just being removed may be among them."""
        damaged: list[Path] = []
        for pack, files in self._listed().files.items():
            if files[0].stem != pack.stem(await self._checksums.of_all(files) or b""):
                damaged += reversed(files)
        return damaged

    def install(self, pack: CachedPack, source: Path, checksums: bytes) -> None:
        """Moves an indexed pack in, and removes those that it makes needless."""
        if pack in self.packs():
            return
        make_directory(self.directory)
        for suffix in PACK_SUFFIXES:
            remove(target := self.directory / (pack.stem(checksums) + suffix))
            source.with_suffix(suffix).rename(target)
        self.prune()

    def prune(self) -> None:
        packs = self.packs()
        needed = {packs[each].stem for each in _needed(list(packs))}
        for file in sorted(self.files(), key=lambda file: file.suffix):
            if file.stem not in needed:
                remove(file)

    def _listed(self) -> _Listing:
        if (names := self._names()) != self._listing.names:
            self._listing = listing = _Listing(names, {}, {}, [])
            for name in names:
                if not (found := _FILE_NAME.fullmatch(name)):
                    listing.strangers.append(self.directory / name)
                elif found[6] == "idx":
                    pack = CachedPack(
                        int(found[2]), int(found[3]), bytes.fromhex(found[4]), found[5]
                    )
                    files = [self.directory / (found[1] + each) for each in PACK_SUFFIXES]
                    listing.packs[pack], listing.files[pack] = files[0], files
        return self._listing

    def _names(self) -> list[str]:
        with suppress(FileNotFoundError, NotADirectoryError):
            return os.listdir(self.directory)  # noqa: PTH208 (on the path of every git command)
        return []


def reach(packs: Iterable[CachedPack], position: Position = START) -> Position:
    """How far the packs lead from a position without a gap."""
    for pack in sorted(packs):
        if pack.lo <= position.seq < pack.hi:
            position = Position(pack.hi, pack.stamp)
    return position


def _needed(packs: list[CachedPack]) -> list[CachedPack]:
    """Without those beyond a gap, or covered by better ones: compacted first, then widest."""
    end = reach(packs).seq
    kept: list[CachedPack] = []
    for pack in sorted(packs, key=lambda each: (each.source == ROWS, each.lo - each.hi)):
        if pack.hi <= end and reach(kept, Position(pack.lo, b"")).seq < pack.hi:
            kept.append(pack)
    return kept
