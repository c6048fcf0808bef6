"""Starts `monotrunk` commands without paying for their imports each time.

Each is still a process of its own, with its own environment, streams, signals and process group.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.environment import clean_environment

# Variables that take effect as Python starts or imports, which is too early for a fork.
_READ_AT_START = ("PYTHON", "LANG", "LC_", "LD_", "TZ", "PROMETHEUS_")
_PATIENCE_SECONDS = 120


class ForkedProcess:
    """The part of `subprocess.Popen` that needs no pipes."""

    def __init__(self, arguments, replies):
        self.args = arguments
        self.pid = int(replies.readline())
        self.returncode = None
        self._ended = threading.Event()

    def follow(self, replies):
        with replies:
            self.returncode = int(replies.readline())
        self._ended.set()

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        if not self._ended.wait(timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


class Forks:
    def __init__(self, requests, environment):
        self._requests = requests
        self._environment = environment

    def can_provide(self, environment):
        return _read_at_start(environment) == _read_at_start(self._environment)

    def start(self, arguments, *, env, cwd, stdout, stderr):
        request = {"arguments": arguments, "environment": env, "directory": cwd}
        ours, theirs = socket.socketpair()
        with ours:
            with theirs, Path(os.devnull).open() as stdin:
                descriptors = [each.fileno() for each in (theirs, stdin, stdout, stderr)]
                socket.send_fds(self._requests, [b"."], descriptors)
                ours.settimeout(_PATIENCE_SECONDS)
                ours.sendall(json.dumps(request, default=os.fspath).encode() + b"\n")
            replies = ours.makefile("rb")
            process = ForkedProcess(arguments, replies)
            ours.settimeout(None)
        threading.Thread(target=process.follow, args=[replies], daemon=True).start()
        return process

    def run(self, arguments, *, env, cwd, timeout):
        """Like `subprocess.run` with the output captured as text."""
        with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
            process = self.start(arguments, env=env, cwd=cwd, stdout=stdout, stderr=stderr)
            try:
                status = process.wait(timeout)
            finally:
                process.kill()
            stdout.seek(0)
            stderr.seek(0)
            return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())


@contextmanager
def open_forks(home):
    environment = clean_environment(home)
    requests, theirs = socket.socketpair()
    with theirs:
        parent = subprocess.Popen(
            # Without -P, this directory's modules would hide others of the same name.
            [sys.executable, "-P", Path(__file__).with_name("fork_parent.py")],
            env=environment,
            stdin=theirs,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )
    with parent, requests:  # It ends when its socket closes.
        yield Forks(requests, environment)


def _read_at_start(environment):
    return {name: value for name, value in environment.items() if name.startswith(_READ_AT_START)}
