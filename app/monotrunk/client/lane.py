"""Lets requests go out while the next lines are being read."""

import threading
from collections.abc import Callable


class Job:
    """Work that starts at once in the background. Any thread may wait for it."""

    def __init__(self, work: Callable[[], object] | None = None) -> None:
        self._failure: BaseException | None = None
        # A daemon, so that Ctrl-C does not sit out a request's retries.
        self._thread = work and threading.Thread(target=self._run, args=[work], daemon=True)
        if self._thread:
            self._thread.start()

    def wait(self) -> None:
        self.settle()
        if self._failure:
            raise self._failure

    def settle(self) -> None:
        if self._thread:
            self._thread.join()

    def _run(self, work: Callable[[], object]) -> None:
        try:
            work()
        except BaseException as failure:
            self._failure = failure


class Lane:
    """Runs one job at a time. A job's failure is raised when the next one is to start."""

    def __init__(self) -> None:
        self.latest = Job()

    def start(self, work: Callable[[], object]) -> None:
        self.latest.wait()
        self.latest = Job(work)
