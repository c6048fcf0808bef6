"""Lets requests go out while the next lines are being read."""

import threading
from collections.abc import Callable


class Lane:
    """Runs one job at a time in the background. A job's failure is raised by the next call."""

    def __init__(self) -> None:
        self._thread: threading.Thread | None = None
        self._failure: BaseException | None = None

    def start(self, job: Callable[[], object]) -> None:
        def run() -> None:
            try:
                job()
            except BaseException as failure:
                self._failure = failure

        self.wait()
        # A daemon, so that Ctrl-C does not sit out a request's retries.
        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    def wait(self) -> None:
        self.settle()
        if self._failure:
            raise self._failure

    def settle(self) -> None:
        if self._thread:
            self._thread.join()
