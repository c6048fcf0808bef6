"""The one budget for the bodies that a worker holds, coming in or going out.

A body that is travelling waits in a spool, and moves to disk when memory is short. Only a whole
body is given room to be parsed in, so a slow client holds nothing that a quick one waits for.
"""

import asyncio
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Self

from monotrunk.errors import Unavailable
from monotrunk.storage.temporary_files import temporary_file
from monotrunk.web.errors import Busy

_KIB, _MIB = 1024, 1024 * 1024

# A spool of this size costs less than its connection, so the cap on those is bound enough.
UNCOUNTED_BYTES = 16 * _KIB
PIECE_BYTES = 64 * _KIB
_SMALL_WEIGHT = 256 * _KIB
_VALUE_BYTES = 32
_WAIT_SECONDS = 5


class Room:
    """A number of bytes, handed out in order of asking."""

    def __init__(self, size: int) -> None:
        self.size = self._free = size
        self._line: deque[tuple[int, asyncio.Future[None]]] = deque()

    def try_take(self, amount: int) -> bool:
        if self._line or amount > self._free:
            return False
        self._free -= amount
        return True

    async def take(self, amount: int) -> None:
        if self.try_take(amount):
            return
        turn = asyncio.get_running_loop().create_future()
        self._line.append((amount, turn))
        try:
            await asyncio.wait([turn], timeout=_WAIT_SECONDS)
            if not turn.done():
                raise Busy
        except BaseException:
            if not turn.done():
                self._line.remove((amount, turn))
            self.give_back(amount if turn.done() else 0)
            raise

    def give_back(self, amount: int) -> None:
        self._free += amount
        while self._line and self._line[0][0] <= self._free:
            wanted, turn = self._line.popleft()
            self._free -= wanted
            turn.set_result(None)


class Share:
    """The part of the budget for one kind of caller."""

    def __init__(
        self, directory: Path | None, *, memory: int, disk: int, small: int, large: int
    ) -> None:
        self.directory = directory
        self.memory, self.disk = Room(memory), Room(disk)
        self._small, self._large = Room(small), Room(large)

    async def admit(self, weight: int) -> tuple[Room, int]:
        """Room to parse a body in, and how much to give back. One that exceeds it runs alone."""
        room = self._small if weight <= _SMALL_WEIGHT else self._large
        amount = min(weight, room.size)
        await room.take(amount)
        return room, amount


class BodyBudget:
    def __init__(self, directory: Path | None = None, largest_body: int = 0) -> None:
        disk = max(1024 * _MIB, 2 * largest_body)
        self.with_token = Share(
            directory, memory=16 * _MIB, disk=disk, small=8 * _MIB, large=24 * _MIB
        )
        self.without_token = Share(
            directory, memory=8 * _MIB, disk=256 * _MIB, small=4 * _MIB, large=8 * _MIB
        )


def json_weight(text: bytes) -> int:
    """Roughly its size once parsed, when even the shortest value becomes an object."""
    return len(text) + _VALUE_BYTES * sum(map(text.count, b",[{"))


class Spool:
    """One body in transit: written once, then read once.

    The file is written on the event loop, since bytes that wait for a thread wait in memory.
    """

    def __init__(self, share: Share, announced_bytes: int = 0) -> None:
        self.size = 0
        # To move it there later would be one long write.
        self._is_for_disk = announced_bytes > share.memory.size
        self._share = share
        self._content: bytes | bytearray = b""
        self._file: IO[bytes] | None = None
        self._files = ExitStack()
        self._in_memory = self._on_disk = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._leave_memory()
        self._files.close()
        self._share.disk.give_back(self._on_disk)

    def write(self, chunk: bytes) -> None:
        self.size += len(chunk)
        counted = self.size if self.size > UNCOUNTED_BYTES else 0
        if self._file or (counted and not self._try_hold(counted)):
            self._append(self._open(), chunk)
            return
        self._in_memory = counted
        if not self._content:
            self._content = chunk
            return
        if isinstance(self._content, bytes):
            self._content = bytearray(self._content)
        self._content += chunk

    def as_file(self) -> IO[bytes]:
        file = self._open()
        with _disk_faults():
            file.seek(0)
        return file

    async def read(self) -> bytes:
        if self._file:
            return await asyncio.to_thread(self.as_file().read)
        return bytes(self._content)

    def pieces(self) -> Iterator[bytes]:
        file = self._file and self.as_file()
        for at in range(0, self.size, PIECE_BYTES):
            yield file.read(PIECE_BYTES) if file else bytes(self._content[at : at + PIECE_BYTES])

    def _try_hold(self, size: int) -> bool:
        return not self._is_for_disk and self._share.memory.try_take(size - self._in_memory)

    def _open(self) -> IO[bytes]:
        if self._file is None:
            with _disk_faults():
                self._file = self._files.enter_context(temporary_file(self._share.directory))
            self._append(self._file, self._content)
            self._leave_memory()
        return self._file

    def _append(self, file: IO[bytes], chunk: bytes | bytearray) -> None:
        if not self._share.disk.try_take(len(chunk)):
            raise Busy
        self._on_disk += len(chunk)
        with _disk_faults():
            file.write(chunk)
            file.flush()

    def _leave_memory(self) -> None:
        self._share.memory.give_back(self._in_memory)
        self._content, self._in_memory = b"", 0


@contextmanager
def _disk_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"data directory: {error.strerror}") from error
