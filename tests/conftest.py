import gc
import os
import shutil
import signal
from contextlib import ExitStack

import pytest

from tests.support import Git, open_lab
from tests.support.environment import memory_disk, scratch_directory
from tests.support.lfs import LfsGit
from tests.support.pgbouncer import find_pgbouncer, open_pgbouncer

# These mostly wait, for a timeout or an outage. Started last, they would leave the cores idle.
START_FIRST = ("tests/reliability/", "tests/admin/", "tests/storage/", "tests/packaging/")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    # Git makes thousands of small files in `tmp_path`. xdist's workers are given a part of this.
    if not config.option.basetemp and (disk := memory_disk()):
        directory = scratch_directory(disk)
        config.option.basetemp = directory / "tmp"
        config.add_cleanup(lambda: shutil.rmtree(directory, ignore_errors=True))
    gc.set_threshold(20_000)
    # A script's background job ignores SIGINT, and nohup ignores SIGHUP. The processes that tests
    # start would inherit that, whereas a handler that does nothing stays with this one.
    for number in (signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    # Like Ctrl-C, so that `timeout` or a cancelled job leaves no servers, and no files in memory.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(START_FIRST))
    gc.freeze()  # What is loaded by now stays, so no collection need look at it.


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def lab():
    """Each xdist worker is a session of its own, and so has its own cluster."""
    with open_lab(shortcuts=True) as lab:
        yield lab


@pytest.fixture(scope="module")
def make_server(lab):
    """`Lab.server`, for servers that are stopped when the module's tests are done."""
    with ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(lab.server(*arguments, **options))


def _require_program(name):
    if not shutil.which(name):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not on PATH; tools/test installs it")


@pytest.fixture(scope="session")
def needs_minio():
    _require_program("minio")


@pytest.fixture(scope="session")
def needs_git_lfs():
    _require_program("git-lfs")


@pytest.fixture(scope="session")
def needs_ssh():
    _require_program("ssh")


@pytest.fixture(scope="session")
def minio(needs_minio, lab):
    """`make_server({"object_storage": minio.new_bucket()})` makes a server that uses S3."""
    return lab.new_minio()


@pytest.fixture(scope="module")
def through_pgbouncer(lab):
    """Turns a database's URL into one that leads there through a PgBouncer of its own."""
    with ExitStack() as poolers:

        def pooled(url):
            if not find_pgbouncer():
                give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
                give_up("pgbouncer is not installed; tools/test installs it")
            return poolers.enter_context(open_pgbouncer(lab.new_directory(), url))

        yield pooled


@pytest.fixture
def git(tmp_path):
    return Git(tmp_path / "git")


@pytest.fixture
def lfs_git(needs_git_lfs, tmp_path):
    return LfsGit(tmp_path / "lfs")
