"""Reading from a command whose work a caller can make large, for as long as a request may wait."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from monotrunk.git.invocation import Invocation
from monotrunk.git.process import Child
from monotrunk.git.workspace import Workspace

SECONDS: float = 30


class TimedOutput:
    def __init__(self, child: Child) -> None:
        self.chunks = child.chunks
        self.is_late = False  # Known once the block has ended.
        self._stdout = child.stdout

    async def field(self, end: bytes = b"\0") -> bytes:
        """Empty once the output has ended."""
        try:
            return (await self._stdout.readuntil(end))[:-1]
        except asyncio.IncompleteReadError:
            return b""


@asynccontextmanager
async def until_deadline(
    workspace: Workspace, invocation: Invocation
) -> AsyncIterator[TimedOutput]:
    """The block may stop reading when it has enough. The deadline ends it without an error."""
    async with workspace.spawn(invocation) as child:
        reading = TimedOutput(child)
        try:
            async with asyncio.timeout(SECONDS):
                yield reading
        except TimeoutError:
            reading.is_late = True
        await (child.finish() if child.stdout.at_eof() else child.stop())
