"""A throw-away Git directory, in which every git command runs.

It has no refs unless it is given some, and borrows a repository's cached objects as an alternate.
Whatever a command writes therefore stays here, in quarantine, and never reaches the cache.
"""

import asyncio
import hashlib
import os
from collections.abc import (
    AsyncGenerator,
    AsyncIterator,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
)
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from pathlib import Path
from typing import IO, NamedTuple

from monotrunk.git.checksums import PACK_SUFFIXES, Checksums, Damaged
from monotrunk.git.disk import make_directory, remove
from monotrunk.git.fsck import RELAXED_CHECKS
from monotrunk.git.invocation import Invocation, git
from monotrunk.git.objects import BLOB, TYPE_NUMBERS, GitObject
from monotrunk.git.process import Child, Doubt, Git, Priority
from monotrunk.git.spool import spooled

# Raises `Damaged` if what a workspace borrows was.
Guard = Callable[[Doubt], Awaitable[None]]

_CONFIG = """\
[core]
bare = true
# The cache syncs the packs that it keeps; nothing else here outlives a request.
fsync = none
# Larger blobs are streamed and never tried as deltas, which bounds a child's memory.
bigFileThreshold = 32m
quotePath = false
commitGraph = false
[merge]
# Finding renames is quadratic, and a merge holds the writer. Git's own limit is 7000.
renameLimit = 1000
[pack]
windowMemory = 256m
writeReverseIndex = true
[uploadpack]
allowFilter = true
# A blobless clone needs this under protocol v0. Protocol v2 allows it in any case.
allowAnySHA1InWant = true
"""

# Of a command whose output is held whole. Larger ones are streamed.
_MAX_OUTPUT_BYTES = 128 * 1024 * 1024
_DIRECTORIES = ("objects", "refs")
# Each directory of a new workspace, and all that is in it.
_SKELETON = {
    ".": ("HEAD", "config", *_DIRECTORIES),
    "objects": ("pack",),
    "objects/pack": (),
    "refs": (),
}
_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"

_STRICT = "--strict=" + ",".join(f"{check}=ignore" for check in RELAXED_CHECKS)


class ObjectInfo(NamedTuple):
    oid: str
    kind: int
    size: int


class Workspace:
    def __init__(self, git: Git, path: Path, checksums: Checksums, priority: Priority) -> None:
        self.path = path
        self.pack_directory = path / "objects" / "pack"
        self.packs: dict[Path, bytes] = {}  # Those indexed here, with their files' checksums.
        self._git = git
        self._checksums = checksums
        self._priority = priority
        self._borrowed: list[Path] = []
        self._guards: list[Guard] = []
        self._settings: dict[str, str] = {}
        self._written = {"HEAD": b"ref: refs/heads/main\n", "config": _CONFIG.encode()}
        self._lay_out()

    def configure(self, key: str, value: str) -> None:
        """For every later command, over the usual configuration."""
        self._settings[key] = value

    def borrow(self, objects: Sequence[Path], guard: Guard) -> None:
        self._borrowed += objects
        self._guards.append(guard)

    def borrow_first(self, objects: Path) -> None:
        self._borrowed.insert(0, objects)

    def set_refs(self, refs: Mapping[str, str], head: str = "refs/heads/main") -> None:
        lines = "".join(f"{oid} {name}\n" for name, oid in refs.items())
        self._write("packed-refs", lines)
        self._write("HEAD", f"ref: {head}\n")

    def set_attributes(self, text: str) -> None:
        """They go before those of any `.gitattributes`."""
        (self.path / "info").mkdir(exist_ok=True)
        self._write("info/attributes", text)

    def spawn(
        self,
        invocation: Invocation,
        stdin: bytes | IO[bytes] = b"",
        environment: Mapping[str, str] | None = None,
    ) -> AbstractAsyncContextManager[Child]:
        alternates = ":".join(map(_quoted, self._borrowed))
        variables = {"GIT_DIR": ".", _ALTERNATES: alternates, **(environment or {})}
        variables["GIT_CONFIG_COUNT"] = str(len(self._settings))
        for number, (key, value) in enumerate(self._settings.items()):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return self._git.spawn(
            invocation, self.path, variables, stdin, self._priority, self._confirm
        )

    def stream(
        self,
        invocation: Invocation,
        stdin: bytes | IO[bytes] = b"",
        environment: Mapping[str, str] | None = None,
    ) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """A command's output, for a client that may be slow. It ends in `GitFailed` if git does."""
        output = self._output(invocation, stdin, environment)
        return spooled(output, self.path, self._git.is_wanted)

    async def run(self, invocation: Invocation, stdin: bytes | IO[bytes] = b"") -> bytes:
        return (await self.attempt(invocation, stdin, accept=(0,)))[1]

    async def attempt(
        self, invocation: Invocation, stdin: bytes | IO[bytes] = b"", accept: Sequence[int] = (0, 1)
    ) -> tuple[int, bytes]:
        """Status and output, for commands that say "no" with status 1."""
        async with self.spawn(invocation, stdin) as child:
            output = await child.read(_MAX_OUTPUT_BYTES)
            return await child.finish(accept), output

    async def index_pack(
        self, pack: bytes | IO[bytes], *, strict: bool = False, bases: Path | None = None
    ) -> Path:
        """Takes a pack in, completing a thin one from what is borrowed, or else from `bases`.

        `strict` checks every object and every link. The log is closed under reachability, so a
        link to a borrowed object needs no further walk. Git checks each base against its id.
        """
        index = git("index-pack", "--stdin", "--fix-thin", *([_STRICT] if strict else []))
        environment = {_ALTERNATES: _quoted(bases)} if bases else None
        output = b"".join([each async for each in self._output(index, pack, environment)])
        name = output.split()[1].decode()
        return await self._note_pack(self.pack_directory / f"pack-{name}.pack", bytes.fromhex(name))

    async def index_in_place(self, pack: Path, checksum: bytes) -> Path:
        await self.run(git("index-pack", operands=[str(pack)]))
        return await self._note_pack(pack, checksum)

    def link_pack(self, pack: Path) -> Path:
        """Shares a pack that another workspace indexed, and that may outlive it."""
        own = self.path / pack.name
        for suffix in PACK_SUFFIXES:
            own.with_suffix(suffix).hardlink_to(pack.with_suffix(suffix))
        return own

    async def describe(self, names: Sequence[str]) -> list[ObjectInfo | None]:
        """Looks up names such as `<id>`, `<id>^{}` or a `directory_in`, reading no content."""
        asked = [name.encode() for name in names]  # A directory's name may hold a line break.
        look_up = git("cat-file", "--batch-check", "--buffer", "-z")
        output = await self.run(look_up, b"".join(name + b"\0" for name in asked))
        found = list(_answers(asked, output))
        if not all(found):
            await self._confirm(Doubt.ABSENCE)
        return found

    async def is_connected(self, oids: Iterable[str], known: Iterable[str] = ()) -> bool:
        """Whether all that `oids` reach is here, given that all that `known` reach is."""
        stdin = _lines([*oids, *(f"^{each}" for each in known)])
        walk = git("rev-list", "--objects", "--quiet", "--stdin")
        return not (await self.attempt(walk, stdin, accept=(0, 128)))[0]

    async def require_connected(self, oid: str, known: Iterable[str]) -> None:
        """For what git wrote here as loose objects, of which a missing one would leave no trace."""
        if not await self.is_connected([oid], known):
            raise Damaged

    async def read_objects(self, oids: Sequence[str]) -> AsyncIterator[GitObject]:
        async with self.spawn(git("cat-file", "--batch", "--buffer"), _lines(oids)) as child:
            while info := _object_info(await child.stdout.readline()):
                yield await self._read_object(child, info)
            await child.finish()

    async def own_objects(self, max_bytes: int) -> list[GitObject] | None:
        """What was written here and not borrowed, or None if that is more than `max_bytes`."""
        listing = git("cat-file", "--batch", "--buffer", "--batch-all-objects", "--unordered")
        objects = []
        async with self.spawn(listing, environment={_ALTERNATES: ""}) as child:
            while info := _object_info(await child.stdout.readline()):
                max_bytes -= info.size
                if max_bytes < 0:
                    return None
                objects.append(await self._read_object(child, info))
            await child.finish()
        return objects

    async def confirm(self) -> None:
        """Raises `Damaged` unless its files are whole. Every command ends with this check."""
        await self._confirm(Doubt.NONE)

    def open_blob(self, blob: ObjectInfo) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """Like `stream`. The last chunk comes only once the content is known to have this id."""

        async def verified() -> AsyncGenerator[bytes]:
            digest, held = hashlib.sha1(b"blob %d\0" % blob.size), b""
            async with aclosing(
                self._output(git("cat-file", operands=["blob", blob.oid]))
            ) as chunks:
                async for chunk in chunks:
                    digest.update(chunk)
                    yield held
                    held = chunk
            if digest.hexdigest() != blob.oid:
                await self._confirm(Doubt.FAILURE)
                raise Damaged
            yield held

        assert blob.kind == BLOB
        return spooled(verified(), self.path, self._git.is_wanted)

    async def _output(
        self,
        invocation: Invocation,
        stdin: bytes | IO[bytes] = b"",
        environment: Mapping[str, str] | None = None,
    ) -> AsyncGenerator[bytes]:
        async with self.spawn(invocation, stdin, environment) as child:
            async for chunk in child.chunks():
                yield chunk
            await child.finish()

    async def _read_object(self, child: Child, info: ObjectInfo) -> GitObject:
        with suppress(asyncio.IncompleteReadError):
            found = GitObject.of(info.kind, (await child.stdout.readexactly(info.size + 1))[:-1])
            if found.oid == info.oid:
                return found
        await self._confirm(Doubt.FAILURE)
        raise Damaged

    async def _note_pack(self, pack: Path, checksum: bytes) -> Path:
        """`checksum` is what the pack ended in on its way here. Another pack is whole too."""
        self.packs[pack] = await self._checksums.of_new_pack(pack)
        if not self.packs[pack].startswith(checksum):
            raise Damaged
        return pack

    def _lay_out(self) -> None:
        """Nothing of an earlier user's stays, such as its refs or what it had in quarantine."""
        is_whole = self._is_whole()
        for place, kept in _SKELETON.items():
            directory = self.path / place
            if not directory.is_dir():
                make_directory(directory)
            for name in os.listdir(directory):  # noqa: PTH208 (on the path of every git command)
                if not (is_whole and name in kept):
                    remove(directory / name)
                    if os.path.lexists(directory / name):
                        raise Damaged
        if not is_whole:
            for name, text in self._written.items():
                (self.path / name).write_bytes(text)

    def _write(self, name: str, text: str) -> None:
        self._written[name] = text.encode()
        (self.path / name).write_bytes(self._written[name])

    async def _confirm(self, doubt: Doubt) -> None:
        for guard in self._guards:
            await guard(doubt)
        for pack, checksums in self.packs.items():
            if await self._checksums.of_pack(pack) != checksums:
                raise Damaged
        if not self._is_whole():
            raise Damaged

    def _is_whole(self) -> bool:
        with suppress(OSError):
            files = self._written.items()
            if all((self.path / name).read_bytes() == text for name, text in files):
                return all((self.path / name).is_dir() for name in _DIRECTORIES)
        return False


def directory_in(commit: str, directory: str) -> str:
    """Git's name for a directory, given relative to the commit's tree."""
    # Without the final slash, Git takes a name such as `v1-3-gfdcff9b` for the object `fdcff9b`.
    return f"{commit}:{directory}/" if directory else f"{commit}:"


def _quoted(path: Path) -> str:
    """As Git reads a path in a list separated by colons."""
    return '"' + str(path).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def _answers(names: Iterable[bytes], output: bytes) -> Iterator[ObjectInfo | None]:
    """Git repeats a name that it does not find, with any line breaks in it."""
    start = 0
    for name in names:
        is_missing = output.startswith(name + b" missing\n", start)
        end = output.index(b"\n", start + len(name) if is_missing else start)
        yield None if is_missing else _object_info(output[start:end])
        start = end + 1


def _object_info(line: bytes) -> ObjectInfo | None:
    fields = line.split()
    if not fields or not fields[-1].isdigit():  # The end, or "<name> missing".
        return None
    return ObjectInfo(fields[0].decode(), TYPE_NUMBERS[fields[1].decode()], int(fields[2]))
