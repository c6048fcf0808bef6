"""A real `monotrunk serve` process."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from urllib.parse import quote

import httpx
import tomli_w

from tests.support.contract import ResponseChecker
from tests.support.environment import clean_environment
from tests.support.forms import PUSH_TOKEN
from tests.support.postgres import run_sql
from tests.support.waiting import wait_until

MONOTRUNK = (sys.executable, "-m", "monotrunk")
_PATIENCE_SECONDS = 120


class StartFailed(Exception):
    """The process exited instead of becoming ready. The message is its log."""


class Server:
    """Made by `Lab.server`. Edits to `config`, `workers` or `environment` apply at the next start.

    With `config=None` no file is written, as on a user's first run.
    With `forks=None`, or another `command`, each process starts afresh as it does for a user.
    """

    def __init__(self, directory, config, workers=1, forks=None):
        self.directory = directory
        self.data_dir = directory / "data"
        self.config = config
        self.workers = workers
        self.environment = clean_environment(directory)
        self.command = MONOTRUNK
        self.forks = forks
        self.process = None
        self.host = "127.0.0.1"
        self.port = 0  # The system picks one; a restart keeps it.
        self.ssh_port = None  # The same, if it is 0 at the start.
        self._clients = []
        self._log_file = directory / "server.log"
        self._output_file = directory / "server.out"

    def start(self):
        self.launch()
        return self.wait_ready()

    def launch(self):
        """Starts the process without waiting for it."""
        assert not self.is_running
        options = (f"--port={self.port}", f"--workers={self.workers}")
        options += () if self.host == "127.0.0.1" else (f"--host={self.host}",)
        options += () if self.ssh_port is None else (f"--ssh-port={self.ssh_port}",)
        arguments = ["serve", *self._installation_options(), *options]
        with self._output_file.open("w") as output, self._log_file.open("a") as log:
            how = {"env": self.environment, "cwd": self.directory, "stdout": output, "stderr": log}
            if self._can_fork:
                self.process = self.forks.start(arguments, **how)
            else:
                command = [*self.command, *arguments]
                self.process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, start_new_session=True, **how
                )

    def wait_ready(self):
        def announced_port():
            if not self.is_running:
                raise StartFailed(self.log)
            return re.search(rf"ready at http://{re.escape(self.host)}:(\d+)\n", self.output)

        self.port = int(wait_until(announced_port, _PATIENCE_SECONDS)[1])
        if self.ssh_port is not None:
            self.ssh_port = int(
                re.search(rf"ssh://git@{re.escape(self.host)}:(\d+)\n", self.output)[1]
            )
        address = f"{self.url}/api/openapi.json"
        self.document = httpx.get(address, trust_env=False, verify=False, timeout=60).json()
        self._checker = ResponseChecker(self.document)
        return self

    def stop(self):
        """Asks the server to finish, and returns its exit status."""
        self.process.terminate()
        try:
            return self.process.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        """`kill -9` of the server and its workers."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def restart(self):
        self.stop()
        return self.start()

    def close(self):
        for client in self._clients:
            client.close()
        if self.is_running:
            self.stop()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    @property
    def url(self):
        return f"http://{self.host}:{self.port}"

    def git_url(self, path, token=PUSH_TOKEN):
        credentials = f"git:{quote(token, safe='')}@" if token else ""
        return f"http://{credentials}{self.host}:{self.port}{quote(path)}"

    def client(self, token=None, prefix="", **options):
        """An httpx client that checks each response against the contract. Closed by `close`."""
        self._clients.append(self._checker.client(self.url + prefix, token, **options))
        return self._clients[-1]

    def async_client(self, token=None, prefix="", **options):
        """The same for `async with`."""
        return self._checker.async_client(self.url + prefix, token, **options)

    @property
    def output(self):
        return self._output_file.read_text()

    @property
    def log(self):
        """Standard error, over all starts."""
        return self._log_file.read_text()

    @property
    def log_records(self):
        return [json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{")]

    @property
    def database_url(self):
        return self.config["database"]["db_url"]

    def sql(self, statement, *arguments):
        return run_sql(self.database_url, statement, *arguments)

    def admin(self, *arguments, check=True):
        """Runs `monotrunk admin ...` on this installation, and returns the finished process."""
        return self.run("admin", *arguments, check=check)

    def run(self, *arguments, check=True):
        arguments = [*map(str, arguments), *self._installation_options()]
        how = {"env": self.environment, "cwd": self.directory, "timeout": 10 * _PATIENCE_SECONDS}
        if self._can_fork:
            finished = self.forks.run(arguments, **how)
        else:
            command = [*self.command, *arguments]
            finished = subprocess.run(command, capture_output=True, text=True, **how)
        assert not (check and finished.returncode), finished.stdout + finished.stderr
        return finished

    @property
    def _can_fork(self):
        return self.forks and self.command == MONOTRUNK and self.forks.can_provide(self.environment)

    def _installation_options(self):
        if self.config is None:
            return [f"--data-dir={self.data_dir}"]
        # Replaced in one step, since an admin command may be reading it.
        file, draft = self.directory / "config.toml", self.directory / f"{uuid.uuid4()}.toml"
        draft.write_text(tomli_w.dumps(self.config))
        draft.replace(file)
        return [f"--data-dir={self.data_dir}", f"--config={file}"]
