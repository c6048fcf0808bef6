"""A throw-away Git directory, in which every git command runs.

It has no refs unless it is given some, and borrows a repository's cached objects as an alternate.
Whatever a command writes therefore stays here, in quarantine, and never reaches the cache.
"""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import IO, NamedTuple

from monotrunk.git.fsck import RELAXED_CHECKS
from monotrunk.git.objects import TYPE_NUMBERS, GitObject
from monotrunk.git.process import Child, Git, Priority

_CONFIG = """\
[core]
bare = true
# The cache syncs the packs that it keeps; nothing else here outlives a request.
fsync = none
# Larger blobs are streamed and never tried as deltas, which bounds a child's memory.
bigFileThreshold = 32m
quotePath = false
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

_ALTERNATES = "GIT_ALTERNATE_OBJECT_DIRECTORIES"

_STRICT = "--strict=" + ",".join(f"{check}=ignore" for check in RELAXED_CHECKS)


class ObjectInfo(NamedTuple):
    oid: str
    kind: int
    size: int


class Workspace:
    def __init__(self, git: Git, path: Path, borrowed: Path | None, priority: Priority) -> None:
        self.path = path
        self.pack_directory = path / "objects" / "pack"
        self._git = git
        self._priority = priority
        self._borrowed = [borrowed] if borrowed else []
        (path / "objects").mkdir()
        (path / "refs").mkdir()
        (path / "HEAD").write_text("ref: refs/heads/main\n")
        (path / "config").write_text(_CONFIG)

    def borrow_first(self, objects: Path) -> None:
        self._borrowed.insert(0, objects)

    def set_refs(self, refs: Mapping[str, str], head: str = "refs/heads/main") -> None:
        lines = "".join(f"{oid} {name}\n" for name, oid in refs.items())
        (self.path / "packed-refs").write_bytes(lines.encode())
        (self.path / "HEAD").write_bytes(f"ref: {head}\n".encode())

    def spawn(
        self,
        *arguments: str,
        stdin: bytes | IO[bytes] = b"",
        environment: Mapping[str, str] | None = None,
    ) -> AbstractAsyncContextManager[Child]:
        alternates = ":".join(map(_quoted, self._borrowed))
        variables = {"GIT_DIR": ".", _ALTERNATES: alternates, **(environment or {})}
        return self._git.spawn(arguments, self.path, variables, stdin, self._priority)

    async def run(self, *arguments: str, stdin: bytes | IO[bytes] = b"") -> bytes:
        return (await self.attempt(*arguments, stdin=stdin, accept=(0,)))[1]

    async def attempt(
        self, *arguments: str, stdin: bytes | IO[bytes] = b"", accept: Sequence[int] = (0, 1)
    ) -> tuple[int, bytes]:
        """Status and output, for commands that say "no" with status 1."""
        async with self.spawn(*arguments, stdin=stdin) as child:
            output = await child.stdout.read()
            return await child.finish(accept), output

    async def index_pack(self, pack: bytes | IO[bytes], *, strict: bool = False) -> Path:
        """Takes a pack in, completing a thin one.

        `strict` checks every object and every link. The log is closed under reachability, so a
        link to a borrowed object needs no further walk.
        """
        checks = [_STRICT] if strict else []
        output = await self.run("index-pack", "--stdin", "--fix-thin", *checks, stdin=pack)
        return self.pack_directory / f"pack-{output.split()[1].decode()}.pack"

    async def describe(self, names: Sequence[str]) -> list[ObjectInfo | None]:
        """Looks up names such as `<id>`, `<id>^{}` or a `directory_in`, reading no content."""
        output = await self.run("cat-file", "--batch-check", "--buffer", stdin=_lines(names))
        return [_object_info(line) for line in output.split(b"\n")[:-1]]

    async def read_objects(self, oids: Sequence[str]) -> AsyncIterator[GitObject]:
        async with self.spawn("cat-file", "--batch", "--buffer", stdin=_lines(oids)) as child:
            while info := _object_info(await child.stdout.readline()):
                yield await _read_object(child, info)
            await child.finish()

    async def own_objects(self, max_bytes: int) -> list[GitObject] | None:
        """What was written here and not borrowed, or None if that is more than `max_bytes`."""
        arguments = ("cat-file", "--batch", "--buffer", "--batch-all-objects", "--unordered")
        objects = []
        async with self.spawn(*arguments, environment={_ALTERNATES: ""}) as child:
            while info := _object_info(await child.stdout.readline()):
                max_bytes -= info.size
                if max_bytes < 0:
                    return None
                objects.append(await _read_object(child, info))
            await child.finish()
        return objects

    @asynccontextmanager
    async def open_object(
        self, oid: str
    ) -> AsyncIterator[tuple[ObjectInfo, AsyncIterator[bytes]] | None]:
        """An object's kind and size, and its content as a stream. None if there is none."""

        async def content(remaining: int) -> AsyncIterator[bytes]:
            async for chunk in child.chunks():
                yield chunk[:remaining]  # Git follows the content with a newline.
                remaining = max(remaining - len(chunk), 0)
            await child.finish()

        async with self.spawn("cat-file", "--batch", stdin=_lines([oid])) as child:
            if info := _object_info(await child.stdout.readline()):
                yield info, content(info.size)
            else:
                await child.finish()
                yield None


def directory_in(commit: str, directory: str) -> str:
    """Git's name for a directory, given relative to the commit's tree."""
    # Without the final slash, Git takes a name such as `v1-3-gfdcff9b` for the object `fdcff9b`.
    return f"{commit}:{directory}/" if directory else f"{commit}:"


def _quoted(path: Path) -> str:
    """As Git reads a path in a list separated by colons."""
    return '"' + str(path).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def _object_info(line: bytes) -> ObjectInfo | None:
    fields = line.split()
    if not fields or not fields[-1].isdigit():  # The end, or "<name> missing".
        return None
    return ObjectInfo(fields[0].decode(), TYPE_NUMBERS[fields[1].decode()], int(fields[2]))


async def _read_object(child: Child, info: ObjectInfo) -> GitObject:
    return GitObject(info.oid, info.kind, (await child.stdout.readexactly(info.size + 1))[:-1])
