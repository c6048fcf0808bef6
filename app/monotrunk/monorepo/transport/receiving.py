"""Taking in a push, and handing it to a directory or an ImportRepo."""

from collections.abc import AsyncIterable, Callable, Coroutine
from contextlib import ExitStack
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git import protocol
from monotrunk.git.disk import write_chunks
from monotrunk.monorepo.imports.push import push_import
from monotrunk.monorepo.service import Monorepo
from monotrunk.monorepo.transport.push_directory import push_directory
from monotrunk.monorepo.transport.pushes import Push
from monotrunk.monorepo.transport.wire import capped, repository_path


class Received(NamedTuple):
    """A push that has arrived whole. The way in keeps its client alive while it is settled."""

    push: Push
    # To be run once: it gives each ref its verdict in `push`, and frees the spooled pack.
    settle: Callable[[], Coroutine[None, None, None]]


def admit_pusher(monorepo: Monorepo, caller: Caller, path: str) -> Caller:
    pusher = monorepo.access.writer(caller)
    pusher.require(path)
    return pusher


async def receive(
    monorepo: Monorepo,
    caller: Caller,
    address: str,
    sent: AsyncIterable[bytes],
    server_url: str = "",
) -> Received:
    """`sent` is read only once the caller has been admitted. Every push speaks version 0."""
    path = repository_path(address)
    pusher = admit_pusher(monorepo, caller, path)
    is_import = monorepo.layout.is_in_imports(path)
    if is_import:
        monorepo.layout.check_import_path(path)
    # Looked up before the body arrives, so that a removal meanwhile refuses this push.
    imported = await monorepo.import_at(path)
    with ExitStack() as stack:
        body = stack.enter_context(monorepo.git.resources.scratch.file())
        await write_chunks(body, capped(sent, monorepo.config.git.max_push_bytes))
        body.seek(0)
        request = protocol.read_push_request(body)
        push = Push(path, pusher, request, body, body.tell(), server_url=server_url)
        spool = stack.pop_all()

    async def settle() -> None:
        with spool:
            # Before a large push, Git sends an empty one to learn whether it needs credentials.
            if push.pending and is_import:
                await push_import(monorepo, push, imported)
            elif push.pending:
                await push_directory(monorepo, push)

    return Received(push, settle)
