"""The processor time that one page may spend on colours and Markdown. The rest is plain text."""

import time

_SECONDS = 0.4


class Allowance:
    """Make it in the thread that renders, whose own clock does not run while others work."""

    def __init__(self, seconds: float = _SECONDS) -> None:
        self._end = time.thread_time() + seconds
        self.was_forfeited = False

    @property
    def seconds_left(self) -> float:
        return self._end - time.thread_time()

    @property
    def is_spent(self) -> bool:
        return self.seconds_left <= 0

    def spend(self, seconds: float) -> None:
        """For what another process did."""
        self._end -= seconds

    def forfeit(self) -> None:
        """After a failure that is not the text's fault, so another page may fare better."""
        self._end, self.was_forfeited = 0, True
