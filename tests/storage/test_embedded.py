import os
import pwd
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from monotrunk.errors import UserError
from monotrunk.storage import postgres_binaries
from monotrunk.storage.embedded import Cluster, use_cluster
from tests.support import wait_until
from tests.support.postgres import run_sql

only_as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root changes account")


def postmaster_file(directory):
    return directory / "data" / "postmaster.pid"


def setting(cluster, name):
    return run_sql(cluster.url(), "SELECT current_setting($1)", name)[0][0]


@pytest.fixture(scope="module")
def directory(lab):
    """Too long for a socket's path, and awkward for a shell."""
    return lab.new_directory() / ("long " * 30) / 'a, "b" $(c) é'


def test_the_cluster_is_private_and_durable(directory):
    with use_cluster(directory) as cluster:
        assert setting(cluster, "listen_addresses") == ""
        assert setting(cluster, "fsync") == "on"
        sockets = (directory / "sockets").resolve()
        assert sockets.stat().st_mode & 0o777 == 0o700
        assert postmaster_file(directory).stat().st_uid != 0
    assert not sockets.exists()


def test_the_last_user_to_leave_stops_it(directory):
    with ExitStack() as second:
        with use_cluster(directory) as cluster:
            assert second.enter_context(use_cluster(directory)).url() == cluster.url()
        assert setting(cluster, "fsync") == "on"
    assert not postmaster_file(directory).exists()


def test_a_crashed_cluster_comes_back_with_its_data(directory):
    with use_cluster(directory) as cluster, cluster.kept_running():
        run_sql(cluster.url(), "CREATE TABLE kept AS SELECT 7 AS value")
        crashed = postmaster_file(directory).read_text().split()[0]
        os.kill(int(crashed), signal.SIGQUIT)

        def restarted():
            try:
                words = postmaster_file(directory).read_text().split()
            except FileNotFoundError:
                return False
            return words[-1:] == ["ready"] and words[0] != crashed

        wait_until(restarted)
        assert run_sql(cluster.url(), "SELECT value FROM kept")[0][0] == 7


def test_a_copy_of_a_running_cluster_is_a_cluster_of_its_own(directory):
    copy = directory.with_name("copy")
    with use_cluster(directory) as original:
        run_sql(original.url(), "CHECKPOINT")
        subprocess.run(["cp", "-a", directory, copy], check=True)
        with use_cluster(copy) as cluster:
            assert setting(cluster, "data_directory") == str(copy / "data")
        assert setting(original, "data_directory") == str(directory / "data")


@pytest.mark.parametrize("name", ["plain", "with space"])
def test_a_cluster_that_was_moved_while_left_running_is_restarted(lab, name):
    old = lab.new_directory() / name
    new = old.with_name(f"{name}-moved")
    old.mkdir(mode=0o711)
    abandoned = Cluster(old)
    abandoned.start()
    run_sql(abandoned.url(), "CREATE TABLE kept AS SELECT 7 AS value")
    old.rename(new)
    with use_cluster(new) as cluster:
        assert setting(cluster, "data_directory") == str(new / "data")
        assert run_sql(cluster.url(), "SELECT value FROM kept")[0][0] == 7


def test_a_cluster_comes_back_when_its_socket_is_cleaned_away(directory):
    with use_cluster(directory) as cluster:
        shutil.rmtree((directory / "sockets").resolve())
        cluster.start()
        assert setting(cluster, "fsync") == "on"
        shutil.rmtree((directory / "sockets").resolve())
    assert not postmaster_file(directory).exists()


@pytest.mark.parametrize("command", [["sleep", "600"], ["true"]], ids=["reused", "zombie"])
def test_a_process_id_that_is_no_longer_the_postmasters_stops_nothing(directory, command):
    with use_cluster(directory):
        _, *rest = postmaster_file(directory).read_text().splitlines(keepends=True)
    owner = (directory / "data").stat().st_uid
    with subprocess.Popen(command, user=owner, cwd="/") as other:
        try:
            postmaster_file(directory).write_text("".join([f"{other.pid}\n", *rest]))
            os.chown(postmaster_file(directory), owner, -1)
            with use_cluster(directory) as cluster:
                assert setting(cluster, "fsync") == "on"
            assert other.poll() in (None, 0)
        finally:
            other.kill()


def test_a_cluster_of_another_major_version_is_refused(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "PG_VERSION").write_text("99\n")
    with pytest.raises(UserError, match="PostgreSQL 99 cluster"), use_cluster(tmp_path):
        pass


@pytest.mark.parametrize("name", ["two\nlines", "caf\udce9"], ids=["newline", "latin-1"])
def test_a_path_that_postgresql_cannot_record_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="one line of UTF-8"), use_cluster(tmp_path / name):
        pass


def test_without_postgresql_the_message_names_the_package(monkeypatch):
    monkeypatch.setattr(postgres_binaries, "OLDEST_MAJOR", 99)
    with pytest.raises(UserError, match="install the package `postgresql`"):
        postgres_binaries.find_binaries()


@only_as_root
def test_a_closed_directory_is_reported_and_left_closed(lab):
    closed = lab.new_directory()
    closed.chmod(0o700)
    with pytest.raises(UserError, match=f"cannot enter {closed}:"), use_cluster(closed / "db"):
        pass
    assert closed.stat().st_mode & 0o777 == 0o700


@only_as_root
def test_an_ordinary_user_runs_it_as_itself(lab):
    """When the suite itself runs unprivileged, every other test shows this."""
    account, home = pwd.getpwnam("nobody"), lab.new_directory()
    os.chown(home, account.pw_uid, account.pw_gid)
    # It leaves root only after its imports, since that account may be unable to read this Python.
    program = f"""if True:
        import os, pathlib
        from monotrunk.storage.embedded import use_cluster
        os.setgid({account.pw_gid}); os.setuid({account.pw_uid})
        with use_cluster(pathlib.Path("new/db").absolute()):
            print(os.stat("new/db/data/postmaster.pid").st_uid, oct(os.stat("new").st_mode))
    """
    output = subprocess.check_output([sys.executable, "-c", program], cwd=home, text=True)
    assert output.split() == [str(account.pw_uid), "0o40700"]
