"""A synchronous standby for the lab's PostgreSQL, which can take its place."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

from monotrunk.storage.embedded import use_cluster
from monotrunk.storage.postgres_binaries import find_binaries
from tests.support import wait_until
from tests.support.postgres import commits_waiting_for_standby, configure, run_sql

_SYNCHRONOUS = "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync' AND state = 'streaming'"


class Standby(ExitStack):
    def __init__(self, lab):
        super().__init__()
        self._lab = lab
        # Each copy inherits these. So after a promotion, commits wait for the next standby.
        configure(
            lab.postgres,
            synchronous_standby_names="standby",
            wal_keep_size="256MB",
            wal_retrieve_retry_interval="100ms",
        )

    def build(self):
        directory = self._lab.new_directory()
        program = find_binaries().directory / "pg_basebackup"
        options = "--checkpoint=fast", "--no-sync", "--no-manifest", "--write-recovery-conf"
        primary, data = self._lab.postgres.url(), directory / "data"
        owner = _data_directory(self._lab.postgres).stat()
        subprocess.run([program, *options, "-d", primary, "-D", data], check=True, timeout=120)
        # The name under which it connects, which the copying must not have had.
        with (data / "postgresql.auto.conf").open("a") as settings:
            settings.write("cluster_name = 'standby'\n")
        for path in (data, *data.rglob("*")):
            shutil.chown(path, owner.st_uid, owner.st_gid)
        self._cluster = self.enter_context(use_cluster(directory))
        self.wait_until_synchronous()

    def wait_until_synchronous(self):
        wait_until(lambda: run_sql(self._lab.postgres.url(), _SYNCHRONOUS), 120)

    def fall_behind(self):
        configure(self._cluster, primary_conninfo="")

    def count_waiting_commits(self):
        return len(commits_waiting_for_standby(self._lab.postgres))

    def take_over(self):
        """The primary crashes, and its disk is lost."""
        data = _data_directory(self._lab.postgres)
        self._lab.postgres.stop("immediate")
        [(is_promoted,)] = run_sql(self._cluster.url(), "SELECT pg_promote()")
        assert is_promoted
        self._lab.postgres = self._cluster
        shutil.rmtree(data)


def _data_directory(cluster):
    return Path(run_sql(cluster.url(), "SHOW data_directory")[0][0])
