"""One PostgreSQL cluster and a scratch directory, in which servers are cheap to make."""

import copy
import shutil
import uuid
from contextlib import ExitStack, contextmanager
from functools import cached_property

from monotrunk.storage.embedded import use_cluster
from tests.support.environment import memory_disk, scratch_directory
from tests.support.forks import open_forks
from tests.support.forms import FORMS, merged
from tests.support.postgres import configure, run_migrations, run_sql
from tests.support.s3 import Minio
from tests.support.server import Server


class Lab:
    def __init__(self, directory, postgres, cleanup, forks=None):
        self.directory = directory
        # To stage an outage, in a lab of your own: `postgres.stop("immediate")`, then `start()`.
        self.postgres = postgres
        self._cleanup = cleanup
        self._forks = forks

    def new_directory(self):
        return scratch_directory(self.directory, prefix="")

    def new_database(self, migrated=False):
        """The URL of a new database, which is empty or has just the current schema."""
        name = f"test_{uuid.uuid4().hex}"
        template = f" TEMPLATE {self._migrated_template}" if migrated else ""
        run_sql(self.postgres.url(), f"CREATE DATABASE {name}{template}")
        return self.postgres.url(name)

    @cached_property
    def _migrated_template(self):
        name = f"template_{uuid.uuid4().hex}"
        run_sql(self.postgres.url(), f"CREATE DATABASE {name}")
        run_migrations(self.postgres.url(name))
        return name

    def new_owned_database(self, **role_settings):
        """The same for an ordinary role of its own, as a hosted PostgreSQL gives."""
        name = f"test_{uuid.uuid4().hex}"
        run_sql(self.postgres.url(), f"CREATE ROLE {name} LOGIN")
        run_sql(self.postgres.url(), f"CREATE DATABASE {name} OWNER {name}")
        for setting, value in role_settings.items():
            run_sql(self.postgres.url(), f"ALTER ROLE {name} SET {setting} = '{value}'")
        return self.postgres.url(name).replace("monotrunk@", f"{name}@", 1)

    def new_minio(self):
        minio = Minio(self.new_directory())
        self._cleanup.callback(minio.kill)
        return minio.start()

    def server(
        self,
        config=None,
        *,
        form="token",
        workers=1,
        start=True,
        beside=None,
        afresh=False,
        ssh=False,
    ):
        """A server with a database and an object store of its own.

        `config` is merged over the form's. `beside=other` makes a second node of `other`'s
        installation: the same configuration, database and objects, but its own cache.
        `afresh` refuses the lab's shortcuts, for a test of the start itself or of memory use.
        With `start=False` the database is always empty.
        """
        forks = None if afresh else self._forks
        directory = self.new_directory()
        if beside is not None:
            base = beside.config
        else:
            stores = {
                "database": {"db_url": self.new_database(migrated=bool(start and forks))},
                "object_storage": {"local": {"root_dir": str(directory / "data" / "objects")}},
            }
            base = FORMS[form] | stores
        server = Server(directory, copy.deepcopy(merged(base, config or {})), workers, forks)
        server.ssh_port = 0 if ssh else None
        self._cleanup.callback(server.close)
        return server.start() if start else server


@contextmanager
def open_lab(shortcuts=False):
    """Stops and removes everything that was made in it.

    With `shortcuts`, its files are in memory, commands are forked, and a server's database is
    migrated beforehand. That suits tests, but not measurements.
    """
    with ExitStack() as cleanup:
        directory = scratch_directory(memory_disk() if shortcuts else None)
        cleanup.callback(shutil.rmtree, directory, ignore_errors=True)
        forks = cleanup.enter_context(open_forks(directory)) if shortcuts else None
        postgres = cleanup.enter_context(use_cluster(directory / "postgres"))
        if shortcuts:
            # It would keep visiting the databases of all the tests that are over.
            configure(postgres, autovacuum="off")
        yield Lab(directory, postgres, cleanup, forks)
