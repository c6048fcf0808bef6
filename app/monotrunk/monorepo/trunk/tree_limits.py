"""Keeps out of the root tree what would make a clone or a checkout of it fail.

A tree is judged where it is placed, and only in what it changes. So the cost follows the change,
and what already breaks a limit can still be edited and deleted.
"""

import asyncio
import re
import stat
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from monotrunk.git.objects import GitObject
from monotrunk.git.repository import ObjectReader
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import path_invalid
from monotrunk.monorepo.spelling import spelled_path, unescaped
from monotrunk.web.errors import ApiError

ATTRIBUTES = b".gitattributes"
MAX_REPEATED_ENTRIES = 1_000_000

_MAX_LINK_BYTES = 4095
_MAX_ATTRIBUTES_BYTES = 16 * 1024 * 1024
# How far an edit may follow directories that are already too deep. The walk is recursive.
_MAX_OLD_DEPTH = 512
_TURN_SECONDS = 0.002
_THREAD_BYTES = 1024 * 1024
_MAX_MODE = 0o177777
_RECORD = re.compile(rb"[0-7]+ [^\0]+\0.{20}", re.DOTALL)
# Git dies when it checks out a file that has this attribute without a value.
_BARE_ENCODING = re.compile(
    rb"^[ \t\r]*+[^#\s].*?[ \t\r](?:-working-tree-encoding(?:=\S*)?|working-tree-encoding)(?!\S)",
    re.MULTILINE,
)
_TOO_DEEP = f"it holds a path deeper than {paths.MAX_DEPTH} levels, counted from /"
_TOO_LONG = f"it holds a path longer than {paths.MAX_PATH_BYTES} bytes, counted from /"


class _Extent(NamedTuple):
    """How far the new paths of a tree reach below it, and how many entries it changes."""

    depth: int = 0
    length: int = 0
    entries: int = 0


class _Record(NamedTuple):
    mode: int
    name: bytes
    oid: str


class _Special(NamedTuple):
    """A file whose content a checkout acts on."""

    oid: str
    is_link: bool


class Survey:
    """Checks trees that are to stand at `path`. `check_files` completes the verdict."""

    def __init__(self, reader: ObjectReader, path: str) -> None:
        self._reader = reader
        self._path = path.rstrip("/").encode()
        self._depth = len(paths.names_of(path))
        self._special: dict[_Special, bytes] = {}
        self._seen: dict[tuple[str, ...], _Extent] = {}
        self._repeated = 0
        self._turn_ends = time.monotonic() + _TURN_SECONDS

    async def check_tree(self, tree: str, *before: str | None) -> None:
        """Refuses what `tree` has and none of the trees `before` it had."""
        self._seen, self._repeated = {}, 0
        await self._give_way()
        if tree not in before:
            await self._walk(self._path, self._depth, tree, *filter(None, before))

    async def check_files(self, workspace: Workspace, at_hand: Mapping[str, GitObject]) -> None:
        """Judges the links and attributes that were met. Starts git only for those not at hand."""
        stored = [file for file in self._special if file.oid not in at_hand]
        for file in self._special.keys() - stored:
            self._check_size(file, len(at_hand[file.oid].data))
            self._check_content(file, at_hand[file.oid].data)
            await self._give_way()
        if not stored:
            return
        oids = [file.oid for file in stored]
        for file, info in zip(stored, await workspace.describe(oids), strict=True):
            self._check_size(file, info.size if info else 0)
        # Refused only at the end, so that the child is never left in mid-stream.
        files, faults = iter(stored), {}
        async for blob in workspace.read_objects(oids):
            file = next(files)
            if fault := _content_fault(file, blob.data):
                faults[fault] = self._special[file]
        for fault, path in faults.items():
            raise _refusal(path, fault)

    def _check_size(self, file: _Special, size: int) -> None:
        limit = _MAX_LINK_BYTES if file.is_link else _MAX_ATTRIBUTES_BYTES
        if size > limit:
            what = "a symbolic link's target" if file.is_link else "the file"
            raise _refusal(self._special[file], f"{what} is longer than {limit} bytes")

    def _check_content(self, file: _Special, content: bytes) -> None:
        if fault := _content_fault(file, content):
            raise _refusal(self._special[file], fault)

    async def _walk(self, path: bytes, depth: int, *versions: str) -> _Extent:
        """`versions` are the new tree, and then those that stood in its place."""
        if known := self._seen.get(versions):
            self._repeated += known.entries
            return known
        if depth > _MAX_OLD_DEPTH:
            raise _refusal(path, _TOO_DEEP)
        changed, replaced = await self._compare(versions)
        deepest = longest = entries = 0
        for mode, name, oid in map(_parsed, changed):
            await self._give_way()
            here, below, old = b"%s/%s" % (path, name), _Extent(), replaced.get(name, ())
            if not old:
                _check_place(here, depth + 1, below)
                if len(name) > paths.MAX_NAME_BYTES:
                    raise _refusal(here, f"a name is longer than {paths.MAX_NAME_BYTES} bytes")
            if mode > _MAX_MODE:
                raise _refusal(here, f"{mode:o} is not a file mode")
            if stat.S_ISDIR(mode):
                before = (each.oid for each in old if stat.S_ISDIR(each.mode & _MAX_MODE))
                below = await self._walk(here, depth + 1, oid, *before)
            elif stat.S_ISLNK(mode) or (stat.S_ISREG(mode) and name == ATTRIBUTES):
                self._special.setdefault(_Special(oid, stat.S_ISLNK(mode)), here)
            if below.depth or not old:
                _check_place(here, depth + 1, below)
                deepest = max(deepest, below.depth + 1)
                longest = max(longest, below.length + len(name) + 1)
            entries += below.entries + 1
            if self._repeated > MAX_REPEATED_ENTRIES:
                raise _refusal(
                    self._path,
                    f"identical directories expand to over {MAX_REPEATED_ENTRIES} more entries",
                )
        self._seen[versions] = _Extent(deepest, longest, entries)
        return self._seen[versions]

    async def _compare(
        self, versions: Sequence[str]
    ) -> tuple[list[bytes], dict[bytes, list[_Record]]]:
        contents = [(await self._reader.tree(oid)).stored.data for oid in versions]
        if sum(map(len, contents)) > _THREAD_BYTES:
            return await asyncio.to_thread(_difference, *contents)
        return _difference(*contents)

    async def _give_way(self) -> None:
        if time.monotonic() > self._turn_ends:
            await asyncio.sleep(0)
            self._turn_ends = time.monotonic() + _TURN_SECONDS


def reaches_further(target: str, source: str) -> bool:
    """Whether a directory that fits at `source` might not at `target`."""
    return target.count("/") > source.count("/") or len(target.encode()) > len(unescaped(source))


def attributes_fault(content: bytes) -> str | None:
    if len(content) > _MAX_ATTRIBUTES_BYTES:
        return f"the file is longer than {_MAX_ATTRIBUTES_BYTES} bytes"
    if b"working-tree-encoding" in content and _BARE_ENCODING.search(content):
        return "working-tree-encoding needs a value, or Git cannot check the files out"
    return None


def _content_fault(file: _Special, content: bytes) -> str | None:
    if not file.is_link:
        return attributes_fault(content)
    if not content or b"\0" in content:
        return "a symbolic link's target must not be empty or contain NUL"
    return None


def _check_place(path: bytes, depth: int, below: _Extent) -> None:
    if depth + below.depth > paths.MAX_DEPTH:
        raise _refusal(path, _TOO_DEEP)
    if len(path) + below.length > paths.MAX_PATH_BYTES:
        raise _refusal(path, _TOO_LONG)


def _difference(new: bytes, *before: bytes) -> tuple[list[bytes], dict[bytes, list[_Record]]]:
    """The records that only `new` has, and by name those that it no longer has."""
    changed = list(_records(new))
    kept = set(changed)
    replaced: dict[bytes, list[_Record]] = {}
    for tree in before:
        old = set(_records(tree))
        changed = [record for record in changed if record not in old]
        for record in map(_parsed, old - kept):
            replaced.setdefault(record.name, []).append(record)
    return changed, replaced


def _records(tree: bytes) -> Iterable[bytes]:
    # `findall` is quicker, but keeps every other thread waiting until it is done.
    if len(tree) > _THREAD_BYTES:
        return (match[0] for match in _RECORD.finditer(tree))
    return _RECORD.findall(tree)


def _parsed(record: bytes) -> _Record:
    mode, _, name = record[:-21].partition(b" ")
    return _Record(int(mode, 8), name, record[-20:].hex())


def _refusal(path: bytes, reason: str) -> ApiError:
    return path_invalid(spelled_path(path) or paths.ROOT, reason)
