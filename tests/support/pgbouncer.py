"""A real PgBouncer in transaction mode, on a loopback port."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tests.support.environment import clean_environment
from tests.support.s3 import free_port
from tests.support.waiting import wait_until

_SETTINGS = """
[databases]
* = host={host} port={port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {listen_port}
unix_socket_dir =
auth_type = trust
auth_file = {users}
pool_mode = transaction
; Spreads a client's transactions over the backends, as a busy pooler would.
server_round_robin = 1
"""


def find_pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


@contextmanager
def open_pgbouncer(directory, url):
    """Yields the URL of the same database, by way of the pooler."""
    parts, listen_port = urlsplit(url), free_port()
    host, _, port = unquote(parts.netloc.rpartition("@")[2]).rpartition(":")
    users, settings, log = (directory / name for name in ("users", "pgbouncer.ini", "log"))
    users.write_text(f'"{parts.username}" ""\n')
    settings.write_text(
        _SETTINGS.format(host=host, port=port, listen_port=listen_port, users=users)
    )
    account = {}
    if os.geteuid() == 0:  # It refuses root, and only the cluster's owner may open its socket.
        account = {"user": Path(host).stat().st_uid}
        for file in (users, settings):
            os.chown(file, account["user"], -1)

    def is_listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", listen_port)) == 0

    with log.open("w") as output:
        process = subprocess.Popen(
            [find_pgbouncer(), settings],
            env=clean_environment(directory),
            stdout=output,
            stderr=output,
            **account,
        )
    try:
        wait_until(is_listening)
        yield parts._replace(netloc=f"{parts.username}@127.0.0.1:{listen_port}").geturl()
    finally:
        process.kill()
        process.wait()
