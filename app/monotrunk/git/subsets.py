"""Object directories that hold just what some tips reach, for readers who may see no more.

Stock git serves any object that it can find, and builds on any. Run over a subset, it cannot tell
that the rest of the repository exists. A subset is a stack of layers, each one pack of what its
tips added. A layer with a tip that the wanted ones no longer reach is taken off.

A reader can have one made for every directory that it may clone, so together they have a budget.
Past it, those used longest ago are emptied, and built again if they are asked for.
"""

import asyncio
import hashlib
import logging
import os
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import orjson

from monotrunk.git.checksums import CHECKSUM_BYTES, Damaged, verified_bytes
from monotrunk.git.disk import lock, make_directory, remove, try_lock
from monotrunk.git.invocation import git
from monotrunk.git.process import Doubt, GitFailed, Priority
from monotrunk.git.repository import Repository
from monotrunk.git.workspace import Workspace
from monotrunk.storage.file_lock import open_lock

log = logging.getLogger(__name__)

_DIRECTORY = "subsets"
_MANIFEST = "manifest"
_LOCK = "lock"
_IN_USE = "in-use"
_MAX_LAYERS = 8
_IDLE_SECONDS = 7 * 24 * 3600
# The budget is so many times the repository's own packs, and no less than so many bytes.
_BUDGET_COPIES, _LEAST_BUDGET_BYTES = 4, 1024**3
# Measuring walks them all, so a process does it only after it has built this much.
_MEASURE_AFTER_BYTES = 32 * 1024**2

_unmeasured_bytes: Counter[int] = Counter()  # By repository.


class _Layer(NamedTuple):
    name: str
    tips: list[str]
    files: dict[str, str]  # Their checksums, by name.
    size: int


@asynccontextmanager
async def subset_workspace(
    repository: Repository, subsets: Mapping[str, Collection[str]]
) -> AsyncIterator[Workspace]:
    """A place to run git on just what these committed tips reach.

    Each group of tips has a name, under which its objects are kept for the next time.
    """
    with ExitStack() as held, repository.resources.workspace(Priority.REQUEST) as workspace:
        for name, tips in subsets.items():
            if tips:
                await _Subset(repository, name).lend(sorted(set(tips)), workspace, held)
        if _unmeasured_bytes[repository.id] >= _MEASURE_AFTER_BYTES:
            del _unmeasured_bytes[repository.id]
            await asyncio.to_thread(_keep_within_budget, repository)
        yield workspace


def evict_idle_subsets(cache_root: Path) -> None:
    for subset in cache_root.glob(f"git/*/{_DIRECTORY}/*"):
        with suppress(OSError):
            if subset.stat().st_mtime < time.time() - _IDLE_SECONDS:
                remove(subset)


def _keep_within_budget(repository: Repository) -> None:
    cache, by_last_use = repository.cache, []
    for subset in cache.objects.glob(f"{_DIRECTORY}/*"):
        with suppress(OSError):
            by_last_use.append((subset.stat().st_mtime, subset, _disk_use(subset, "*/pack/*")))
    budget = max(_LEAST_BUDGET_BYTES, _BUDGET_COPIES * _disk_use(cache.pack_directory, "*"))
    excess = sum(size for *_, size in by_last_use) - budget
    for _, subset, size in sorted(by_last_use):
        with suppress(OSError):
            if excess > 0 and size and _empty_if_unused(subset):
                excess -= size


def _disk_use(directory: Path, pattern: str) -> int:
    total = 0
    for file in directory.glob(pattern):
        with suppress(OSError):
            total += _bytes_on_disk(file)
    return total


def _bytes_on_disk(file: Path) -> int:
    return file.stat().st_blocks * 512


def _empty_if_unused(subset: Path) -> bool:
    """The directory and its lock stay, since another process may be waiting for that."""
    with ExitStack() as locks:
        if not locks.enter_context(try_lock(subset / _LOCK)):
            return False
        layers = [each for each in subset.iterdir() if each.is_dir()]
        if not all(locks.enter_context(try_lock(each / _IN_USE)) for each in layers):
            return False
        for each in (subset / _MANIFEST, *layers):
            remove(each)
    return True


class _Subset:
    def __init__(self, repository: Repository, name: str) -> None:
        self._repository = repository
        self._checksums = repository.resources.checksums
        self._key = hashlib.sha1(f"{repository.id} {name}".encode()).hexdigest()
        self._directory = repository.cache.objects / _DIRECTORY / self._key

    async def lend(self, tips: list[str], workspace: Workspace, held: ExitStack) -> None:
        layers = self._read_manifest()
        if not (layers and layers[-1].tips == tips and await self._hold(layers, held)):
            async with lock(self._directory / _LOCK):
                layers = await self._update(tips)
                if not await self._hold(layers, held):
                    raise Damaged
        os.utime(self._directory)

        async def confirm(doubt: Doubt) -> None:
            if doubt is Doubt.FAILURE:
                self._checksums.forget(file for each in layers for file in self._files(each))
            if not all([await self._is_whole(each) for each in layers]):
                raise Damaged

        workspace.borrow([self._directory / each.name for each in layers], confirm)

    async def _hold(self, layers: Sequence[_Layer], held: ExitStack) -> bool:
        """Keeps them from being removed. False unless they are all whole."""
        try:
            for layer in layers:
                held.enter_context(open_lock(self._directory / layer.name / _IN_USE)).share()
        except OSError:
            return False
        return all([await self._is_whole(each) for each in layers])

    async def _update(self, tips: list[str]) -> list[_Layer]:
        layers = self._read_manifest()
        if not all([await self._is_whole(each) for each in layers]):
            log.warning("rebuilding a damaged cache", extra={"repo_id": self._repository.id})
            layers = []
        if layers and layers[-1].tips == tips:
            return layers
        if len(layers) >= _MAX_LAYERS:
            is_top_heavy = sum(each.size for each in layers[1:]) > layers[0].size
            del layers[0 if is_top_heavy else 1 :]
        async with self._repository.workspace() as workspace:
            while layers and not await _reaches(workspace, tips, layers[-1].tips):
                layers.pop()
            layers.append(await self._build(workspace, tips, layers[-1].tips if layers else []))
        self._write_manifest(layers)
        self._remove_all_but(layers)
        return layers

    async def _build(self, workspace: Workspace, tips: list[str], known: list[str]) -> _Layer:
        built = workspace.path / "layer" / "pack"
        make_directory(built)
        options, revisions = ["--revs"], [*tips, *(f"^{each}" for each in known)]
        if not known:  # Only a pack that needs no other can have bitmaps, which speed a clone up.
            workspace.set_refs({f"refs/{number}": oid for number, oid in enumerate(tips)})
            options, revisions = ["--all", "--write-bitmap-index"], []
        await workspace.run(
            git(
                "pack-objects", "-q", "--delta-base-offset", *options, operands=["layer/pack/pack"]
            ),
            "".join(f"{each}\n" for each in revisions).encode(),
        )
        files, size = {}, 0
        for file in built.iterdir():
            files[file.name] = (await self._checksums.of_new_file(file)).hex()
            size += file.stat().st_size
            _unmeasured_bytes[self._repository.id] += _bytes_on_disk(file)
        layer = _Layer(secrets.token_hex(8), tips, files, size)
        built.parent.rename(self._directory / layer.name)
        return layer

    async def _is_whole(self, layer: _Layer) -> bool:
        found = {file.name: await self._checksums.of(file) for file in self._files(layer)}
        return {
            name: checksum and checksum.hex() for name, checksum in found.items()
        } == layer.files

    def _files(self, layer: _Layer) -> list[Path]:
        with suppress(OSError):
            return list((self._directory / layer.name / "pack").iterdir())
        return []

    def _read_manifest(self) -> list[_Layer]:
        with suppress(OSError, Damaged, orjson.JSONDecodeError):
            key, layers = orjson.loads(
                verified_bytes(self._directory / _MANIFEST)[:-CHECKSUM_BYTES]
            )
            if key == self._key:
                return [_Layer(*each) for each in layers]
        return []

    def _write_manifest(self, layers: Sequence[_Layer]) -> None:
        text = orjson.dumps([self._key, [tuple(each) for each in layers]])
        draft, manifest = self._directory / secrets.token_hex(8), self._directory / _MANIFEST
        draft.write_bytes(text + hashlib.sha1(text).digest())
        if manifest.is_dir():
            remove(manifest)
        draft.replace(manifest)

    def _remove_all_but(self, layers: Sequence[_Layer]) -> None:
        """One that is still being read goes at a later update."""
        kept = {_MANIFEST, _LOCK, *(each.name for each in layers)}
        for other in self._directory.iterdir():
            if other.name not in kept:
                with try_lock(other / _IN_USE) as is_unused:
                    if is_unused:
                        remove(other)


async def _reaches(workspace: Workspace, tips: Sequence[str], others: Sequence[str]) -> bool:
    """False also if git is unsure, or if a failover has taken one of the others away."""
    revisions = [*(each for each in others if each not in tips), *(f"^{each}" for each in tips)]
    with suppress(GitFailed):
        walk = git("rev-list", "--objects", "--count", "--stdin")
        return not int(await workspace.run(walk, "".join(f"{e}\n" for e in revisions).encode()))
    return False
