"""The one module that starts git."""

import asyncio
import os
import resource
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import IO, cast

from monotrunk.errors import Unavailable, UserError
from monotrunk.git.invocation import Invocation
from monotrunk.storage.temporary_files import temporary_file

_STDERR_BYTES = 4096
_READ_BYTES = 256 * 1024
_TRICKLE_BYTES = 128 * 1024
_TRICKLE_SECONDS = 0.001
_DIED = 128
_SLOT_SECONDS = 30
_EAGER_SECONDS = 0.0002  # The event loop's shortest timer is five times as long.
_DISK_FULL_SIGNS = ("No space left", "Out of diskspace", "quota exceeded")

# What a child knows of the world: no locale, no home, and nobody's configuration.
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_ATTR_NOSYSTEM": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_LITERAL_PATHSPECS": "1",
}
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}


class Priority(Enum):
    REQUEST = auto()  # Waits for one of the bounded slots.
    WRITER = auto()  # Never waits: the monorepo's writer runs one child at a time.
    BACKGROUND = auto()  # Never waits either, and yields the processor to everything else.


class Doubt(Enum):
    """What a command's result suggests about the files that it read."""

    NONE = auto()
    ABSENCE = auto()  # An object was not found, which a damaged index would explain.
    FAILURE = auto()


class GitFailed(Exception):
    def __init__(self, status: int, stderr: str) -> None:
        super().__init__(f"git exited with status {status}")
        self.status = status
        self.stderr = stderr


class OutputTooLarge(Unavailable):
    def __init__(self) -> None:
        super().__init__("git had more to say than may be held in memory")


class Child:
    def __init__(
        self,
        process: subprocess.Popen[bytes],
        stdout: asyncio.StreamReader,
        transport: asyncio.ReadTransport,
        stderr: IO[bytes],
        confirm: Callable[[Doubt], Awaitable[None]],
    ) -> None:
        self.stdout = stdout
        self._transport = transport
        self._process = process
        self._stderr = stderr
        self._confirm = confirm

    async def chunks(self) -> AsyncIterator[bytes]:
        while chunk := await self.stdout.read(_READ_BYTES):
            yield chunk

    async def gathered_chunks(self) -> AsyncIterator[bytes]:
        """For a command that writes line by line. Waking for each would cost as much as it does."""
        async for chunk in self.chunks():
            yield chunk
            if len(chunk) < _TRICKLE_BYTES and not self.stdout.at_eof():
                self._transport.pause_reading()
                await asyncio.sleep(_TRICKLE_SECONDS)
                self._transport.resume_reading()

    async def read(self, max_bytes: int) -> bytes:
        """All the output. Raises `OutputTooLarge`."""
        chunks = []
        async for chunk in self.chunks():
            chunks.append(chunk)
            if (max_bytes := max_bytes - len(chunk)) < 0:
                raise OutputTooLarge
        return b"".join(chunks)

    def complaint(self) -> str:
        """The start of its standard error, once the output has been read."""
        self._stderr.seek(0)
        return self._stderr.read(_STDERR_BYTES).decode(errors="replace")

    async def stop(self) -> None:
        """Ends it early, and still makes sure of the files that its output so far came from."""
        _kill(self._process)
        await self.finish(accept=(0, 1, _DIED, -signal.SIGKILL))

    async def finish(self, accept: Sequence[int] = (0,)) -> int:
        """The exit status, once the output has been read."""
        # Git closes its output last, so it is done with the files while the kernel clears it away.
        await self._confirm(Doubt.NONE)
        status = await _exit_status(self._process)
        stderr = self.complaint()
        # Git goes on after some errors in reading, as if the object were not there.
        if status not in accept or "error" in stderr:
            await self._confirm(Doubt.FAILURE)
        if status in accept:
            return status
        # Git never dies without a word, unless the disk had no room for that word either.
        is_speechless = status == _DIED and not stderr
        if status < 0 or is_speechless or any(sign in stderr for sign in _DISK_FULL_SIGNS):
            raise Unavailable("git was killed, took too long, or ran out of disk space")
        raise GitFailed(status, stderr)


class Git:
    def __init__(self, max_processes: int) -> None:
        program = shutil.which("git")
        if program is None:
            raise UserError("git is not on PATH; install Git 2.39 or newer.")
        self._program = program
        self._slots = asyncio.Semaphore(max_processes)
        self._waiting = 0

    def is_wanted(self) -> bool:
        """Whether a request is waiting for a slot."""
        return self._waiting > 0

    @asynccontextmanager
    async def spawn(
        self,
        invocation: Invocation,
        directory: Path,
        environment: Mapping[str, str],
        stdin: bytes | IO[bytes],
        priority: Priority,
        confirm: Callable[[Doubt], Awaitable[None]],
    ) -> AsyncIterator[Child]:
        """Runs git in `directory`. Leaving the block ends it, and its own children.

        Input comes from a file, never a pipe: no slow client can then hold a slot while it sends,
        and git may exit without reading. `confirm` raises if the files that it read were damaged.
        """
        if invocation.wants_huge_pages:
            environment = {**environment, **_HUGE_PAGES}
        async with AsyncExitStack() as stack:
            if priority is Priority.REQUEST:
                await self._take_slot()
                stack.callback(self._slots.release)
            stderr = stack.enter_context(_file_holding(b"", directory))
            if isinstance(stdin, bytes) and stdin:
                stdin = stack.enter_context(_file_holding(stdin, directory))
            # Not a pipe: uvloop closes a pipe's descriptor twice, and by the second time the
            # number may belong to a file that another thread has opened.
            ours, theirs = socket.socketpair()
            with theirs:
                stdout, writer = await asyncio.open_unix_connection(sock=ours, limit=_READ_BYTES)
                transport = cast(asyncio.Transport, writer.transport)
                stack.callback(writer.close)
                # Popen uses vfork. The event loop's own spawning copies this process's page tables.
                process = subprocess.Popen(
                    [self._program, *invocation.arguments],
                    cwd=directory,
                    env={"PATH": os.environ.get("PATH", os.defpath), **_ENVIRONMENT, **environment},
                    stdin=subprocess.DEVNULL if isinstance(stdin, bytes) else stdin,
                    stdout=theirs.fileno(),
                    stderr=stderr,
                    process_group=0,
                )
            stack.push_async_callback(_end, process)
            deadline = asyncio.get_running_loop().call_later(invocation.seconds, _kill, process)
            stack.callback(deadline.cancel)
            if limit := invocation.max_memory:
                with suppress(ProcessLookupError):
                    resource.prlimit(process.pid, resource.RLIMIT_DATA, (limit, limit))
            if priority is Priority.BACKGROUND:
                with suppress(ProcessLookupError):
                    os.setpriority(os.PRIO_PROCESS, process.pid, 10)
            yield Child(process, stdout, transport, stderr, confirm)

    async def _take_slot(self) -> None:
        self._waiting += 1
        try:
            async with asyncio.timeout(_SLOT_SECONDS):
                await self._slots.acquire()
        except TimeoutError:
            raise Unavailable("every Git process is busy (git.max_processes)") from None
        finally:
            self._waiting -= 1


@contextmanager
def _file_holding(content: bytes, directory: Path) -> Iterator[IO[bytes]]:
    with temporary_file(directory) as file:
        file.write(content)
        file.seek(0)
        yield file


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        os.killpg(process.pid, signal.SIGKILL)


async def _end(process: subprocess.Popen[bytes]) -> None:
    _kill(process)
    await _exit_status(process)


async def _exit_status(process: subprocess.Popen[bytes]) -> int:
    # The child has closed its output or been killed, so this is a matter of microseconds.
    eager_until = time.monotonic() + _EAGER_SECONDS
    while (status := process.poll()) is None:
        await asyncio.sleep(0 if time.monotonic() < eager_until else 0.001)
    return status
