"""Gitea, `git daemon` and `git http-backend`, on loopback ports."""

import os
import shutil
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx

from tests.support import Git, Lab, wait_until
from tests.support.environment import clean_environment
from tests.support.s3 import free_port
from tools.benchmark.results import require

GITEA_USER = "bench"
# Defaults, but for what would reach the network and for where things are.
GITEA_SETTINGS = """\
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = postgres
HOST = {sockets}
NAME = {database}
USER = {role}
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


class Gitea:
    """An installation in the lab's own PostgreSQL cluster."""

    def __init__(self, lab: Lab) -> None:
        program = shutil.which("gitea")
        require(program, "gitea is not on PATH; tools/bench installs it")
        self.port = free_port()
        self._home: Path = lab.new_directory()
        database = urlsplit(lab.new_database())
        sockets = Path(unquote(database.netloc.rpartition("@")[2].rpartition(":")[0]))
        # Gitea refuses to run as root, and only the cluster's own account may reach its socket.
        owner = sockets.stat()
        self._options: dict[str, Any] = {
            "cwd": self._home,
            "env": clean_environment(self._home) | {"USER": sockets.owner()},
        }
        if os.geteuid() == 0:
            self._options |= {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
        # A copy, since that account may not be able to enter the directory it was installed in.
        self._command = [shutil.copy(str(program), self._home), "--work-path", self._home]
        settings = self._home / "custom" / "conf" / "app.ini"
        settings.parent.mkdir(parents=True)
        settings.write_text(
            GITEA_SETTINGS.format(
                port=self.port, sockets=sockets, database=database.path[1:], role=database.username
            )
        )
        for path in (self._home, *self._home.rglob("*")):
            os.chown(path, owner.st_uid, owner.st_gid)

        self._run("migrate")
        user = ("admin", "user")
        name = f"--username={GITEA_USER}"
        self._run(
            *(*user, "create", name, "--email=bench@example.invalid"),
            *("--random-password", "--must-change-password=false"),
        )
        # A token, because a password would cost Gitea a slow hash on every request.
        self.token = self._run(*user, "generate-access-token", name, "--scopes=all", "--raw")
        self.version = self._run("--version").split()[2]

    @contextmanager
    def running(self) -> Iterator["Gitea"]:
        """It runs only while it is measured, so that its queues take no time from monotrunk."""
        with _serving([*self._command, "web"], self.port, **self._options):
            yield self

    def api_path(self, repository: str) -> str:
        return f"/api/v1/repos/{GITEA_USER}/{repository}"

    def host(self, repository: str, source: Git) -> str:
        """Creates a repository with the content of `source`, and returns its Git URL."""
        httpx.post(
            f"http://127.0.0.1:{self.port}/api/v1/user/repos",
            json={"name": repository},
            headers={"Authorization": f"Bearer {self.token}"},
            trust_env=False,
            timeout=60,
        ).raise_for_status()
        url = f"http://{GITEA_USER}:{self.token}@127.0.0.1:{self.port}/{GITEA_USER}/{repository}"
        source("push", "--quiet", url, "main")
        return url

    def settle(self) -> None:
        """Waits for the background work that setting up has caused."""
        self._run("manager", "flush-queues")

    def _run(self, *arguments: str) -> str:
        done = subprocess.run(
            [*self._command, *arguments], capture_output=True, text=True, **self._options
        )
        require(done.returncode == 0, f"gitea {arguments[0]} failed: {done.stdout}{done.stderr}")
        return str(done.stdout.strip().rpartition("\n")[2])


@contextmanager
def git_daemon(repository: Git) -> Iterator[str]:
    """Serves one bare repository, and yields its URL."""
    port = free_port()
    # Not `git daemon`, whose wrapper process would be the one that gets the signal to stop.
    program = Path(repository("--exec-path")) / "git-daemon"
    options = ["--listen=127.0.0.1", f"--port={port}", "--export-all", str(repository.path)]
    with _serving([program, *options], port, env=repository.environment):
        yield f"git://127.0.0.1:{port}{repository.path}"


@contextmanager
def git_http_backend(root: Git) -> Iterator[str]:
    """Serves the bare repositories in a directory, and yields its URL. Anyone may push.

    It checks pushed objects and syncs them to disk, as monotrunk does.
    """
    program = Path(root("--exec-path")) / "git-http-backend"
    settings = "'http.receivePack=true' 'receive.fsckObjects=true' 'core.fsync=committed,reference'"
    environment = root.environment | {
        "GIT_PROJECT_ROOT": str(root.path),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_CONFIG_PARAMETERS": settings,
    }

    class Gateway(BaseHTTPRequestHandler):
        """As much of CGI as small pushes and clones need."""

        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            path, _, query = self.path.partition("?")
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            request = {
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("content-type", ""),
                "CONTENT_LENGTH": str(len(body)),
                "HTTP_CONTENT_ENCODING": self.headers.get("content-encoding", ""),
                "HTTP_GIT_PROTOCOL": self.headers.get("git-protocol", ""),
            }
            output = subprocess.check_output([program], input=body, env=environment | request)
            head, _, content = output.partition(b"\r\n\r\n")
            answer = b"HTTP/1.1 200 OK\r\n%s\r\nContent-Length: %d\r\n\r\n%s"
            self.wfile.write(answer % (head, len(content), content))

        def do_GET(self) -> None:
            self.do_POST()

    class Listener(ThreadingHTTPServer):
        request_queue_size = 128

    with Listener(("127.0.0.1", 0), Gateway) as listener:
        threading.Thread(target=listener.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}"
        finally:
            listener.shutdown()


@contextmanager
def _serving(command: list[Any], port: int, **options: Any) -> Iterator[None]:
    def is_listening() -> bool:
        require(process.poll() is None, f"{command[0]} exited at start")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, **options) as process:
        try:
            wait_until(is_listening, 120)
            yield
        finally:
            process.terminate()
