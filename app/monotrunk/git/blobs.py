"""Reading a file's content: in this process if it is small, and otherwise through git."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from monotrunk.git.objects import BLOB
from monotrunk.git.pack_reader import TooLarge
from monotrunk.git.repository import Repository


class Blob(NamedTuple):
    size: int
    chunks: AsyncIterator[bytes]  # Checked against the id before the last one.


@asynccontextmanager
async def open_blob(repository: Repository, oid: str) -> AsyncIterator[Blob | None]:
    """None if no blob has this id. Git does not start on the content until it is asked for."""
    async with AsyncExitStack() as stack:
        try:
            content = await repository.small_blob(oid)
        except TooLarge:
            blob = await _open_large(repository, oid, stack)
        else:
            blob = None if content is None else Blob(len(content), _once(content))
        yield blob


async def _open_large(repository: Repository, oid: str, stack: AsyncExitStack) -> Blob | None:
    workspace = await stack.enter_async_context(repository.workspace())
    (info,) = await workspace.describe([oid])
    if info is None or info.kind != BLOB:
        return None

    async def chunks() -> AsyncIterator[bytes]:
        async for chunk in await stack.enter_async_context(workspace.open_blob(info)):
            yield chunk

    return Blob(info.size, chunks())


async def _once(content: bytes) -> AsyncIterator[bytes]:
    yield content
