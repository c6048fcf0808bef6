"""One round of a clone or fetch: the client's request in, refs or a pack out."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import IO, NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git import protocol
from monotrunk.git.bitmaps import bitmap_directory
from monotrunk.git.invocation import git
from monotrunk.git.process import GitFailed
from monotrunk.monorepo import scopes
from monotrunk.monorepo.errors import bad_request
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.lookup import find_repository
from monotrunk.monorepo.transport.wire import ProtocolVersion, capped, repository_path
from monotrunk.web.budget import UNCOUNTED_BYTES, Spool

MAX_REQUEST_BYTES = 32 * 1024 * 1024
_HAVE = b"have "


class _FetchRequest(NamedTuple):
    body: bytes | IO[bytes]  # A file unless it is small. Only git reads a large one.
    is_clone: bool


@asynccontextmanager
async def fetch(
    monorepo: Monorepo,
    caller: Caller,
    address: str,
    version: ProtocolVersion,
    sent: AsyncIterable[bytes],
    spool: Spool,
) -> AsyncIterator[bytes | AsyncIterator[bytes]]:
    """The answer: whole if it needed no git, and otherwise as git writes it.

    `sent` is read, into the empty `spool`, only once the caller has been admitted.
    """
    path, reader = repository_path(address), monorepo.access.reader(caller)
    body, is_clone = await _read_request(sent, spool)
    repository, snapshot = await find_repository(monorepo, reader, path)
    if (
        version == 2
        and isinstance(body, bytes)
        and (refs := protocol.list_refs(body, snapshot)) is not None
    ):
        yield refs
        return
    async with scopes.directory_workspace(reader, repository, path, snapshot) as workspace:
        workspace.set_refs(snapshot.ids, snapshot.default_branch)
        environment = {"GIT_PROTOCOL": "version=2"} if version == 2 else {}
        if not is_clone:
            # With bitmaps, git would walk all that the client has since they were built.
            workspace.configure("pack.useBitmaps", "false")
        elif scopes.sees_everything_in(reader, repository) and (
            bitmaps := bitmap_directory(repository)
        ):
            workspace.borrow_first(bitmaps)
        serve = git("upload-pack", "--stateless-rpc", operands=["."])
        async with workspace.stream(serve, body, environment) as chunks:
            try:
                first = await anext(chunks, b"")
            except GitFailed:
                raise bad_request("malformed fetch request") from None
            yield _output(first, chunks)


async def _read_request(sent: AsyncIterable[bytes], spool: Spool) -> _FetchRequest:
    is_clone, tail = True, b""
    async for chunk in capped(sent, MAX_REQUEST_BYTES):
        spool.write(chunk)
        is_clone = is_clone and _HAVE not in tail + chunk
        tail = chunk[-len(_HAVE) :]
    body = await spool.read() if spool.size <= UNCOUNTED_BYTES else spool.as_file()
    return _FetchRequest(body, is_clone)


async def _output(first: bytes, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    yield first
    with suppress(GitFailed):  # Git has told the client why, in the stream.
        async for chunk in rest:
            yield chunk
