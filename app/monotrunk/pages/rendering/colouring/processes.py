"""The colouring processes: one for each thread that asks at once, started when first needed."""

import atexit
import logging
import subprocess
import sys
from collections import deque
from multiprocessing import Pipe

from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.colouring import program

_WAIT_SECONDS = 20  # A process keeps to the allowance by itself. This is for one that is stuck.

log = logging.getLogger(__name__)


class _Colourist:
    def __init__(self) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", program.__name__]
            self.process = subprocess.Popen(command, stdin=theirs.fileno())

    def ask(self, text: str, language: str, seconds: float) -> tuple[str, float]:
        self.connection.send((text, language, seconds))
        if not self.connection.poll(_WAIT_SECONDS):
            raise TimeoutError
        answer: tuple[str, float] = self.connection.recv()
        return answer

    def stop(self) -> None:
        self.connection.close()
        self.process.kill()
        self.process.wait()


_idle: deque[_Colourist] = deque()


def coloured(text: str, language: str, allowance: Allowance) -> list[str]:
    """The first lines as HTML: as many as there is time for."""
    if not (text and language) or (seconds := allowance.seconds_left) <= 0:
        return []
    colourist = None
    try:
        colourist = _take()
        html, used = colourist.ask(text, language, seconds)
    except (EOFError, OSError) as failure:
        log.warning("a page is left without colours", extra={"cause": type(failure).__name__})
        if colourist:
            colourist.stop()
        allowance.forfeit()
        return []
    _idle.append(colourist)
    allowance.spend(used)
    return html.split("\n")[:-1]


def _take() -> _Colourist:
    try:
        return _idle.pop()
    except IndexError:
        return _Colourist()


@atexit.register
def _stop_all() -> None:
    while _idle:
        _idle.pop().stop()
