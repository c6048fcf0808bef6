"""A disposable note of how far a long transcript was read, which spares reading it again.

The server alone says what is stored. A note counts only while the checkpoint that it names is
still the end of the stored transcript, and any doubt about it means reading from the first line.
"""

import hashlib
import os
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
from platformdirs import user_cache_path

from monotrunk.client.scanning import Scanner
from monotrunk.client.stored import Stored
from monotrunk.client.transcript_files import Transcript
from monotrunk.transcripts import reader as reader_module
from monotrunk.transcripts import reader_state
from monotrunk.transcripts.reader import Reader

# A shorter transcript is reread, and so fully compared, in a fraction of a second.
SHORTEST_NOTED_BYTES = 4 << 20
SAMPLES = 16
SAMPLE_BYTES = 4 << 10
SAMPLE_MARGIN_BYTES = 8 << 10
KEPT_SECONDS = 30 * 86400


class Note:
    def __init__(self, server: str, repo: str, transcript: Transcript, scanner: Scanner) -> None:
        self._transcript = transcript
        self._scanner = scanner
        key = [server, repo, transcript.name, ascii(str(transcript.path.absolute()))]
        name = hashlib.sha256(orjson.dumps(key)).hexdigest()
        self._file = user_cache_path("monotrunk") / "sent" / name

    def reader_after(self, stored: Stored) -> Reader | None:
        """The reader as it stood at the end of what is stored, if the file still begins so."""
        if not self._applies(stored.length):
            return None
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            checksum, _, content = self._file.read_bytes().partition(b"\n")
            if checksum != _checksum(content):
                return None
            note, now = orjson.loads(content), self._transcript.stamp()
            modified, size, inode = note["stamp"]
            was_appended_to = now.size > size or (now.size, now.modified) == (size, modified)
            if was_appended_to and now.inode == inode and note["basis"] == self._basis(stored):
                reader = reader_state.restored(note["reader"])
                return reader if type(reader) is self._transcript.reader else None
        return None

    def keep(self, stored: Stored, reader: Reader, stamp: tuple[int, int, int]) -> None:
        """`stamp` is the file's from before it was read. A note that cannot be kept is no loss."""
        if not self._applies(stored.length):
            return
        with suppress(OSError, ValueError, TypeError):
            state = reader_state.saved(reader)
            content = orjson.dumps(
                {"basis": self._basis(stored), "stamp": list(stamp), "reader": state}
            )
            found: Counter[str] = Counter()
            if not self._scanner.redacts:
                self._scanner.redactor.mask(content, found)
            if not found:
                self._write(_checksum(content) + b"\n" + content)

    def _applies(self, length: int) -> bool:
        return self._transcript.is_plain and length >= SHORTEST_NOTED_BYTES

    def _basis(self, stored: Stored) -> str:
        """Everything that the reader's state came from."""
        code = {*Path(reader_module.__file__).parent.rglob("*.py"), Path(__file__)}
        code.add(Path(sys.modules[self._transcript.reader.__module__].__file__ or ""))
        basis: list[Any] = [
            [stored.generation, stored.length, stored.parts[-1].checkpoint_id],
            [self._scanner.redacts, self._scanner.team_patterns],
            [file.stat().st_mtime for file in sorted(code)],
        ]
        digest = hashlib.sha256(orjson.dumps(basis))
        with self._transcript.path.open("rb") as file:
            for sample in range(SAMPLES):
                at = (stored.length - SAMPLE_BYTES) * sample // (SAMPLES - 1)
                start = max(at - SAMPLE_MARGIN_BYTES, 0)
                file.seek(start)
                raw = file.read(min(at + SAMPLE_BYTES + SAMPLE_MARGIN_BYTES, stored.length) - start)
                # A hash of unmasked bytes would let a short password be guessed.
                masked = self._scanner.redactor.mask(raw, Counter())
                digest.update(masked[at - start :][:SAMPLE_BYTES])
        return digest.hexdigest()

    def _write(self, content: bytes) -> None:
        directory = self._file.parent
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=directory)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            Path(draft).replace(self._file)
        finally:
            Path(draft).unlink(missing_ok=True)
        for other in directory.iterdir():
            if other.stat().st_mtime < time.time() - KEPT_SECONDS:
                other.unlink()


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
