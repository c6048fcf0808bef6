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
        self.is_late = False  # Known once the block has ended.
        self._chunks = child.gathered_chunks()
        self._held, self._start = b"", 0

    async def chunks(self) -> AsyncIterator[bytes]:
        """All that follows the fields that were read."""
        yield self._held[self._start :]
        async for chunk in self._chunks:
            yield chunk

    async def field(self, end: bytes = b"\0") -> bytes:
        """Empty once the output has ended."""
        while (stop := self._held.find(end, self._start)) < 0:
            if not (chunk := await anext(self._chunks, b"")):
                return b""
            self._held, self._start = self._held[self._start :] + chunk, 0
        field, self._start = self._held[self._start : stop], stop + 1
        return field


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
