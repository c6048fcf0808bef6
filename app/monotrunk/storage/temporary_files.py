"""Nameless files for what is in transit."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

LARGE_BYTES = 4 * 1024 * 1024


@contextmanager
def temporary_file(directory: Path | None) -> Iterator[IO[bytes]]:
    """Closing a large one frees its blocks, which can take longer than the event loop may wait."""
    file = tempfile.TemporaryFile(dir=directory)  # noqa: SIM115
    try:
        yield file
    finally:
        if not file.closed and os.fstat(file.fileno()).st_size >= LARGE_BYTES:
            threading.Thread(target=_discard, args=(file,)).start()
        else:
            _discard(file)


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # What a full disk left unwritten is no longer wanted.
        file.close()
