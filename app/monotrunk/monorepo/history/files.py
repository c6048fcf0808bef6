"""One file at a revision."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git.blobs import Blob, open_blob
from monotrunk.git.pack_reader import TooLarge
from monotrunk.git.repository import MissingObject, Repository
from monotrunk.monorepo.errors import not_found, quoted
from monotrunk.monorepo.history.revisions import locate
from monotrunk.monorepo.lfs.objects import LfsObject, behind_pointer
from monotrunk.monorepo.service import Monorepo


class FoundFile(NamedTuple):
    path: str
    oid: str
    repository: Repository

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Blob]:
        async with open_blob(self.repository, self.oid) as blob:
            if blob is None:
                raise MissingObject(self.oid)
            yield blob

    async def small_content(self) -> bytes | None:
        """None for a file that only `open` can read."""
        try:
            return await self.repository.small_blob(self.oid)
        except TooLarge:
            return None

    async def lfs_object(self, monorepo: Monorepo, caller: Caller) -> LfsObject | None:
        """What the file stands for, if it is a pointer and the caller may read that."""
        return await behind_pointer(monorepo, caller, await self.small_content() or b"")


async def find_file(monorepo: Monorepo, caller: Caller, path: str, rev: str = "") -> FoundFile:
    """A symbolic link is a file that holds its target. Raises 404 for anything else."""
    located = await locate(monorepo, caller, path, rev)
    entry = await located.entry()
    if entry.is_directory or entry.is_submodule:
        raise not_found(f"not a file: {quoted(located.path)}")
    return FoundFile(located.path, entry.oid, located.repository)
