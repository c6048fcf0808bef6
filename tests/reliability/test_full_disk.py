"""A server whose data directory is a small file system of its own, which the test fills."""

import errno
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.admin.contents import create_file
from tests.capture.support import Producer, capture_config, event, ok
from tests.support import wait_until
from tests.support.memory import with_capped_memory

# The mount is private to the command, and ends with it.
ON_A_SMALL_DISK = [
    *("unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])),
    *("sh", "-c", 'mount -t tmpfs -o size=16m tmpfs "$0" && exec "$@"'),
]


@pytest.fixture
def server(lab):
    with lab.server(capture_config(), start=False) as server:
        server.data_dir.mkdir()
        prefix = [*ON_A_SMALL_DISK, server.data_dir]
        if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
            pytest.skip("this machine does not allow a private mount")
        server.command = (*prefix, *server.command)
        yield with_capped_memory(server.start())


def fill(path):
    with pytest.raises(OSError) as failure, path.open("wb", buffering=0) as file:
        for _ in range(1000):
            file.write(bytes(1024 * 1024))
    assert failure.value.errno == errno.ENOSPC


def test_a_full_disk_is_503_until_there_is_room(server, git):
    disk = Path(f"/proc/{server.process.pid}/root{server.data_dir}")
    session, repository = Producer(server).new_session(), git.init("large")
    noise = random.Random(0).randbytes(3_000_000)
    commit = repository.commit({"noise": noise})
    push = ("push", server.git_url("/project/large"), "main")
    git.clone(server.git_url("/project"), "before")

    fill(disk / "ballast")
    assert session.post("/blobs/staging", content=noise).status_code == 503
    assert "503" in repository.run(*push).stderr
    # These need only the database. The cache then cannot follow, and so cannot serve a clone.
    ok(session.events(event("0:0")))
    create_file(server, "/project", "while-full")
    assert "503" in git.run("clone", server.git_url("/project"), "during").stderr

    # Room for the request's body, but not for the pack that Git makes of it.
    with (disk / "ballast").open("r+b") as ballast:
        ballast.truncate((disk / "ballast").stat().st_size - 4_000_000)
    assert "503" in repository.run(*push).stderr

    (disk / "ballast").unlink()
    session.upload(noise)
    repository(*push)
    assert git.clone(server.git_url("/project/large"), "after").head() == commit
    assert "while-full" in git.clone(server.git_url("/project"), "project")("ls-files").split()
    wait_until(lambda: [path.name for path in disk.glob("cache/tmp/*/*")] == ["owner"])
    assert list(disk.glob("objects/.incoming/*")) == []
    assert [record for record in server.log_records if record["level"] == "error"] == []
