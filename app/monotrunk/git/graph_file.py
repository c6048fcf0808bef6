"""The file of one repository's commit-graph, and whether it is whole."""

import os
import time
from contextlib import suppress
from pathlib import Path

from monotrunk.git.checksums import Checksums

# Git notices a damaged object in a pack, but would believe a damaged graph. So the file is read
# again every second that it is in use, or less often if that would come to more than this.
_REREAD_BYTES_PER_SECOND = 10_000_000


class GraphFile:
    """Any whole graph is a true one, so its name needs no seal."""

    def __init__(self, objects: Path, checksums: Checksums) -> None:
        self.file = objects / "info" / "commit-graph"
        self.next_request = 0.0  # From when a reader may ask for a newer one.
        self._checksums = checksums
        self._next_rereading = 0.0

    async def checksum(self) -> bytes | None:
        return await self._checksums.of(self.file)

    async def is_damaged(self) -> bool:
        return not await self.checksum() and os.path.lexists(self.file)

    def doubt_if_due(self) -> None:
        """Has the next check read it, since a failing disk changes bytes without changing times."""
        if (now := time.monotonic()) >= self._next_rereading:
            self._checksums.forget([self.file])
            with suppress(OSError):
                size = self.file.stat().st_size
                self._next_rereading = now + max(size / _REREAD_BYTES_PER_SECOND, 1)
