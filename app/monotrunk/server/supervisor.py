"""Several worker processes on one listening socket.

Each worker holds one end of a pipe. It reports through it that it is ready, or why not, and stops
when the other end closes, which also happens if the supervisor is killed.
"""

import logging
import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from prometheus_client.multiprocess import mark_process_dead

from monotrunk.config import Config
from monotrunk.errors import Unavailable, UserError
from monotrunk.server.health import METRICS_DIRECTORY_VARIABLE
from monotrunk.server.listeners import Listeners
from monotrunk.server.logs import configure_logging
from monotrunk.server.signals import on_stop_signal
from monotrunk.server.worker import Worker

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RESTART_PAUSE_SECONDS = 1


class Supervisor:
    def __init__(self, config: Config, listeners: Listeners, size: int) -> None:
        self._config = config
        self._listeners = listeners
        self._size = size
        self._workers: dict[Connection, BaseProcess] = {}
        self._stopping = False

    def run(self, on_ready: Callable[[], object]) -> None:
        """Keeps the workers running until a stop signal, then waits for them to finish."""
        on_stop_signal(self._stop)
        with _shared_metrics(self._config.base_dir / "metrics"):
            try:
                self._start_all()
                if not self._stopping:
                    on_ready()
                while not self._stopping:
                    self._replace_the_dead()
            finally:
                for listener in self._listeners.sockets:
                    listener.close()
                for pipe in self._workers:
                    pipe.close()
                for process in self._workers.values():
                    process.join()

    def _stop(self) -> None:
        self._stopping = True

    def _start_one(self) -> Connection:
        # Not fork: a worker must import prometheus_client afresh to share its instruments.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_work, args=(self._config, self._listeners, theirs))
            process.start()
        self._workers[ours] = process
        return ours

    def _start_all(self) -> None:
        starting = [self._start_one() for _ in range(self._size)]
        while starting and not self._stopping:
            if starting[-1].poll(_POLL_SECONDS):
                fault = _report(starting.pop())
                if fault and not self._stopping:
                    raise UserError(fault)

    def _replace_the_dead(self) -> None:
        spoken = wait(list(self._workers), _POLL_SECONDS)
        for pipe in [pipe for pipe in self._workers if pipe in spoken]:
            if (fault := _report(pipe)) and not self._stopping:
                process = self._workers.pop(pipe)
                pipe.close()
                process.join()
                mark_process_dead(process.pid)  # type: ignore[no-untyped-call]
                log.error("replacing a worker", extra={"pid": process.pid, "cause": fault})
                time.sleep(_RESTART_PAUSE_SECONDS)
                self._start_one()


def _report(pipe: Connection) -> str | None:
    """Why the worker failed, or None if it is ready."""
    try:
        fault: str | None = pipe.recv()
    except (EOFError, OSError):
        return "A worker process exited unexpectedly."
    return fault


@contextmanager
def _shared_metrics(directory: Path) -> Iterator[None]:
    shutil.rmtree(directory, ignore_errors=True)
    directory.mkdir()
    os.environ[METRICS_DIRECTORY_VARIABLE] = str(directory)
    try:
        yield
    finally:
        shutil.rmtree(directory, ignore_errors=True)


def _work(config: Config, listeners: Listeners, pipe: Connection) -> None:
    def stop_when_closed() -> None:
        pipe.poll(None)
        os.kill(os.getpid(), signal.SIGTERM)

    def report(fault: str | None = None) -> None:
        with suppress(OSError):
            pipe.send(fault)

    configure_logging(config.log.level)
    for listener in listeners.sockets:
        listener.set_inheritable(False)
    threading.Thread(target=stop_when_closed, daemon=True).start()
    try:
        Worker(config, listeners).run(report)
    except (UserError, Unavailable) as error:
        report(str(error))
