"""A private PostgreSQL cluster, for installations that have no database of their own.

No process owns it. The first user starts it and the last to leave stops it, so the server and
admin commands come and go in any order, and a cluster left by a killed server is simply joined.
"""

import logging
import os
import pwd
import re
import shlex
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from monotrunk.config.locations import make_data_dir
from monotrunk.errors import UserError
from monotrunk.storage.file_lock import open_lock
from monotrunk.storage.postgres_binaries import find_binaries
from monotrunk.storage.postmaster import PidFile

log = logging.getLogger(__name__)

_PORT = 5432  # Only part of the socket's name.
_SOCKET_NAME = f".s.PGSQL.{_PORT}"
# A socket's path holds about 100 bytes, and PostgreSQL splits this setting at commas and spaces.
_USABLE_SOCKET_DIRECTORY = re.compile(r"[A-Za-z0-9_./-]{1,85}")
_WAIT_SECONDS = 600  # Recovery after a crash can be long.
_SETTINGS = {
    "listen_addresses": "",
    "port": _PORT,
    "fsync": "on",
    "max_connections": 500,
    # A failed statement's parameters and details may quote a transcript.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


@contextmanager
def use_cluster(directory: Path) -> Iterator["Cluster"]:
    """The cluster in `directory`, created and started if need be."""
    make_data_dir(directory)
    with open_lock(directory / "users.lock") as users:
        with open_lock(directory / "control.lock") as control, control.exclusive():
            cluster = Cluster(directory)
            users.share()
        try:
            cluster.start()
            yield cluster
        finally:
            with open_lock(directory / "control.lock") as control, control.exclusive():
                if users.try_exclusive():
                    cluster.stop()
                    cluster.remove_socket_directory()
                users.release()


class Cluster:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._data = directory / "data"
        self._log = directory / "postgres.log"
        self._account = _unprivileged_account(self._data)
        version_file = self._data / "PG_VERSION"
        major = int(version_file.read_text().split(".")[0]) if version_file.exists() else None
        self._binaries = find_binaries(major).directory
        self._check_reachable(directory, "choose another --data-dir")
        self._check_reachable(self._binaries, "install PostgreSQL system-wide")
        if major is None:
            self._create()
        self._sockets = self._socket_directory()

    def url(self, database: str = "postgres") -> str:
        host = quote(str(self._sockets), safe="")
        return f"postgresql://monotrunk@{host}:{_PORT}/{database}?sslmode=disable"

    def start(self) -> None:
        """Returns once the cluster accepts connections, whoever started it."""
        with open_lock(self._directory / "control.lock") as control, control.exclusive():
            deadline = time.monotonic() + _WAIT_SECONDS
            while self._is_listening() and time.monotonic() < deadline:
                if (postmaster := PidFile.read(self._data)).is_ready:
                    if not postmaster.has_moved:
                        return
                    self.stop("immediate")
                time.sleep(0.05)
            self._clear_leftovers()
            settings = _SETTINGS | {"unix_socket_directories": self._sockets}
            options = shlex.join(f"--{name}={value}" for name, value in settings.items())
            self._run("pg_ctl", "start", f"--timeout={_WAIT_SECONDS}", "--options", options)

    def stop(self, mode: str = "fast") -> None:
        if self._is_listening() or PidFile.read(self._data).is_stranded(_SOCKET_NAME):
            self._run("pg_ctl", "stop", f"--timeout={_WAIT_SECONDS}", f"--mode={mode}")

    @contextmanager
    def kept_running(self) -> Iterator[None]:
        """Starts the cluster again whenever it dies."""
        done = threading.Event()

        def watch() -> None:
            while not done.wait(1):
                if not self._is_listening():
                    log.warning("PostgreSQL has stopped; starting it again")
                    try:
                        self.start()
                    except (UserError, OSError):
                        log.error("PostgreSQL did not start", extra={"see": str(self._log)})

        watcher = threading.Thread(target=watch, name="postgres-watcher")
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def remove_socket_directory(self) -> None:
        shutil.rmtree(self._sockets, ignore_errors=True)
        (self._directory / "sockets").unlink(missing_ok=True)

    def _clear_leftovers(self) -> None:
        if PidFile.read(self._data).is_stranded(_SOCKET_NAME):
            with suppress(UserError):  # It may have ended by itself. If not, the start fails.
                self.stop("immediate")
        PidFile.read(self._data).disown_other_process()
        if not self._sockets.exists():
            self._sockets.mkdir(mode=0o700)
            self._hand_over(self._sockets)
        (self._sockets / f"{_SOCKET_NAME}.lock").unlink(missing_ok=True)

    def _create(self) -> None:
        log.info("creating a private PostgreSQL cluster", extra={"directory": str(self._directory)})
        # Built aside, so that an interrupted initdb never looks like a cluster.
        fresh = self._directory / "data.new"
        shutil.rmtree(fresh, ignore_errors=True)
        fresh.mkdir(mode=0o700)
        self._hand_over(fresh)
        # Trust is safe: there is no TCP listener, and the socket's directory is private.
        options = ("--username=monotrunk", "--auth=trust", "--encoding=UTF8", "--locale=C")
        self._run("initdb", *options, "--data-checksums", "--no-instructions", data=fresh)
        fresh.rename(self._data)

    def _socket_directory(self) -> Path:
        """`sockets` in the cluster's directory, or a link there to one with a simpler path."""
        entry = self._directory / "sockets"
        data = self._data.stat()
        # A copy of the cluster has the link too, and must not follow it to the original.
        prefix = f"monotrunk-{data.st_dev}-{data.st_ino}-"
        if entry.is_symlink():
            target = entry.readlink()
            # A temporary directory can vanish at a reboot, and someone else can then take its name.
            is_intact = target.is_dir() and target.lstat().st_uid == data.st_uid
            if is_intact and target.name.startswith(prefix):
                return target
            entry.unlink()
        if _USABLE_SOCKET_DIRECTORY.fullmatch(str(entry)):
            entry.mkdir(mode=0o700, exist_ok=True)
            return self._hand_over(entry)
        shutil.rmtree(entry, ignore_errors=True)
        # Not $TMPDIR, which may itself be long, or closed to PostgreSQL's account.
        entry.symlink_to(tempfile.mkdtemp(prefix=prefix, dir="/tmp"))
        return self._hand_over(entry.readlink())

    def _is_listening(self) -> bool:
        # Unlike the pid in postmaster.pid, a socket cannot come to mean another process.
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(str(self._sockets / _SOCKET_NAME)) == 0

    def _hand_over(self, path: Path) -> Path:
        if self._account:
            os.chown(path, self._account["user"], self._account["group"])
        return path

    def _check_reachable(self, path: Path, alternative: str) -> None:
        if not self._account:
            return
        for step in (*reversed(path.parents), path):
            if subprocess.run(["test", "-x", step], cwd="/", **self._account).returncode:
                raise UserError(
                    f"PostgreSQL does not run as root, and its account cannot enter {step}: "
                    f"{alternative}, or allow it with `chmod o+x {shlex.quote(str(step))}`."
                )

    def _run(self, program: str, *arguments: str, data: Path | None = None) -> None:
        # PGDATA instead of an option, which pg_ctl would paste into a shell command.
        environment = {"PGDATA": str(data or self._data), "PATH": os.defpath, "LC_ALL": "C"}
        with self._log.open("a+", errors="replace") as output:
            start = output.tell()
            finished = subprocess.run(
                [self._binaries / program, *arguments],
                env=environment,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self._account,
            )
            if finished.returncode:
                output.seek(start)
                cause = re.search(r"(?:FATAL|PANIC|error): +(.*)", output.read())
                raise UserError(
                    f"PostgreSQL's {program} failed{f' ({cause[1]})' if cause else ''}: "
                    f"see {self._log}."
                )


def _unprivileged_account(data: Path) -> dict[str, Any]:
    """Arguments that make `subprocess` leave root, or none for an ordinary user."""
    if os.geteuid() != 0:
        return {}
    if data.exists() and (owner := data.stat()).st_uid != 0:
        return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
