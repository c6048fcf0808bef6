"""Reachability bitmaps, which spare a clone the walk over every tree in its history.

A bitmap is valid only for an exact set of packs, and the cache's packs keep changing. So it lives
in a directory of its own, with hard links to its packs, which a clone borrows beside the cache.
It then stays useful as the log moves on: git walks only the commits that are newer.
"""

import asyncio
import time
from pathlib import Path

from monotrunk.git.disk import make_directory, remove, sync_files
from monotrunk.git.invocation import git
from monotrunk.git.process import Priority
from monotrunk.git.repository import Repository

# Building walks all of history, so it may take only this share of the time.
_TIME_SHARE = 0.1


def bitmap_directory(repository: Repository) -> Path | None:
    """An object directory that holds the bitmaps, once there are any."""
    directory = repository.cache.bitmaps.directory
    return directory.parent if directory.is_dir() else None


class BitmapBuilder:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._not_before = 0.0

    async def refresh(self) -> None:
        """Rebuilds them if compaction has changed the packs, unless it did so only just now."""
        target = self._repository.cache.bitmaps.directory
        packs = self._repository.cache.compacted_start()
        is_current = {pack.name for pack in packs} == {each.name for each in target.glob("*.pack")}
        started = time.monotonic()
        if (is_current and any(target.glob("*.bitmap"))) or not packs or started < self._not_before:
            return
        try:
            await self._build(packs, target)
        finally:
            self._not_before = started + (time.monotonic() - started) / _TIME_SHARE

    async def _build(self, packs: list[Path], target: Path) -> None:
        repository = self._repository
        rows = await repository.resources.database.fetch("git/ref_list_ids", repository.id)
        async with repository.workspace(priority=Priority.BACKGROUND) as workspace:
            built = workspace.pack_directory
            for pack in packs:
                for file in pack.parent.glob(f"{pack.stem}.*"):
                    (built / file.name).hardlink_to(file)
            # Commits beyond these packs are walked through the cache, and get no bitmap.
            workspace.set_refs({f"refs/{number}": oid for number, (oid,) in enumerate(rows)})
            largest = max(built.glob("*.pack"), key=lambda pack: pack.stat().st_size)
            await workspace.run(
                git("multi-pack-index write", "--bitmap", f"--preferred-pack={largest.name}")
            )
            await asyncio.to_thread(sync_files, *built.iterdir())
            # A clone that was reading the old ones finds the same objects in the cache.
            remove(target)
            make_directory(target.parent)
            built.rename(target)
