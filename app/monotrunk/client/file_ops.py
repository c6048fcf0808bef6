"""Sends file operations exactly once, although the server stores whatever a new batch id brings.

Runs stop at different lengths of a file, so they must agree on how it is cut into batches. Cutting
at every line would do, but costs a receipt for each. So the file is divided into fixed windows, and
the first run to use a window's batch id decides for all others: one that holds the whole window
sends it under that id, and one that holds a part sends an empty batch, meaning "line by line".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import orjson

from monotrunk.client.api import CaptureApi, Conflicting, Unreachable
from monotrunk.client.checkout import Checkout
from monotrunk.errors import UserError
from monotrunk.transcripts.lines import Line
from monotrunk.transcripts.reader import Touch
from monotrunk_models.capture import FileOpBatch, FileOpInput

# The first two are part of the stored batch ids: a change would duplicate operations on resuming.
WINDOW_BYTES = 256 << 10
OPS_PER_LINE_BATCH = 64
MAX_BATCH_BYTES = 1_000_000
MAX_BATCHES = 1000
MAX_PATH_BYTES = 2048
MAX_REPO_BYTES = 1024
REFUSED_REPO = re.compile(r"[\x00-\x1f\x7f-\x9f\\]|/\.\.(/|\Z)|\s\Z")
REFUSED_PATH = re.compile(r"[\0\ud800-\udfff]|\A(\\|[A-Za-z]:[\\/])|(\A|[\\/])\.\.([\\/]|\Z)")


@dataclass
class _Window:
    id: str
    lines: list[list[FileOpInput]]
    whole: list[FileOpInput] | None
    """Its operations, if this run holds them all and they fit a batch."""

    @cached_property
    def batches(self) -> list[FileOpBatch]:
        """What to send if this run is the first."""
        return [{"batch_id": self.id, "ops": self.whole}] if self.whole else [*self.line_by_line()]

    def line_by_line(self) -> Iterator[FileOpBatch]:
        yield {"batch_id": self.id, "ops": []}
        for ops in self.lines:
            for first in range(0, len(ops), OPS_PER_LINE_BATCH):
                batch_id = f"{ops[0]['source_event_uid']}:{first}"
                yield {"batch_id": batch_id, "ops": ops[first : first + OPS_PER_LINE_BATCH]}


class FileOps:
    """Gathers the operations of consecutive lines. Flush it after the events that they cite."""

    def __init__(
        self, api: CaptureApi, capture_id: int, generation: int, checkout: Checkout
    ) -> None:
        self._api = api
        self._capture_id = capture_id
        self._generation = generation
        self._checkout = checkout
        self._span = range(0)
        self._windows: dict[int, list[list[FileOpInput]]] = defaultdict(list)
        self.count = 0

    def add(self, uid: str, line: Line, touches: list[Touch]) -> None:
        self._span = range(self._span.start if self._span else line.offset, line.end)
        ops = [op for touch in touches if (op := self._op(uid, touch))]
        if ops:
            self._windows[line.offset - line.offset % WINDOW_BYTES].append(ops)
            self.count += len(ops)

    def flush(self) -> None:
        group: list[_Window] = []
        size = count = 0
        for window in map(self._window, self._windows):
            own_size = len(orjson.dumps(window.batches))
            if size + own_size > MAX_BATCH_BYTES or count + len(window.batches) > MAX_BATCHES:
                self._send(group)
                group, size, count = [], 0, 0
            group.append(window)
            size, count = size + own_size, count + len(window.batches)
        self._send(group)
        self._span = range(0)
        self._windows.clear()

    def _window(self, start: int) -> _Window:
        lines, window_id = self._windows[start], f"{self._generation}:window:{start}"
        ops = [op for line in lines for op in line]
        is_whole = start in self._span and start + WINDOW_BYTES <= self._span.stop
        fits = is_whole and len(orjson.dumps(ops)) <= MAX_BATCH_BYTES
        return _Window(window_id, lines, ops if fits else None)

    def _send(self, windows: list[_Window]) -> None:
        """In one request, unless an earlier run decided otherwise or the server is too old."""
        if not windows:
            return
        batches = [batch for window in windows for batch in window.batches]
        try:
            self._api.add_file_op_batches(self._capture_id, batches)
        except Unreachable:
            raise
        except UserError:
            for window in windows:
                self._send_singly(window)

    def _send_singly(self, window: _Window) -> None:
        if window.whole and self._put({"batch_id": window.id, "ops": window.whole}):
            return
        announcement, *by_line = window.line_by_line()
        if self._put(announcement):
            for batch in by_line:
                self._put(batch)

    def _op(self, uid: str, touch: Touch) -> FileOpInput | None:
        if not (location := self._checkout.locate(touch)):
            return None
        own_path = location.within(self._checkout.repo)
        op: FileOpInput = {
            "source_event_uid": uid,
            "op": touch.op,
            "path": own_path or location.path,
        }
        if own_path is None:
            if REFUSED_REPO.search(location.repo) or len(location.repo.encode()) > MAX_REPO_BYTES:
                return None
            if not any(map(location.within, self._api.covered_repos)):
                return None
            op["repo"] = location.repo
        return op if _is_storable(op["path"]) else None

    def _put(self, batch: FileOpBatch) -> bool:
        """False if an earlier run stored something else under this id."""
        try:
            self._api.add_file_ops(self._capture_id, batch)
        except Conflicting:
            return False
        return True


def _is_storable(path: str) -> bool:
    return not REFUSED_PATH.search(path) and len(path.encode()) <= MAX_PATH_BYTES
