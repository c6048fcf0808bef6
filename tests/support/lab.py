"""One PostgreSQL cluster and a scratch directory, in which servers are cheap to make."""

import copy
import shutil
import uuid
from contextlib import ExitStack, contextmanager

from monotrunk.storage.embedded import use_cluster
from tests.support.environment import scratch_directory
from tests.support.forms import FORMS, merged
from tests.support.postgres import run_sql
from tests.support.s3 import Minio
from tests.support.server import Server


class Lab:
    def __init__(self, directory, postgres, cleanup):
        self.directory = directory
        # To stage an outage, in a lab of your own: `postgres.stop("immediate")`, then `start()`.
        self.postgres = postgres
        self._cleanup = cleanup

    def new_directory(self):
        return scratch_directory(self.directory, prefix="")

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        run_sql(self.postgres.url(), f"CREATE DATABASE {name}")
        return self.postgres.url(name)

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

    def server(self, config=None, *, form="token", workers=1, start=True, beside=None):
        """A server with a database and an object store of its own.

        `config` is merged over the form's. `beside=other` makes a second node of `other`'s
        installation: the same configuration, database and objects, but its own cache.
        """
        directory = self.new_directory()
        if beside is not None:
            base = beside.config
        else:
            stores = {
                "database": {"db_url": self.new_database()},
                "object_storage": {"local": {"root_dir": str(directory / "data" / "objects")}},
            }
            base = FORMS[form] | stores
        server = Server(directory, copy.deepcopy(merged(base, config or {})), workers)
        self._cleanup.callback(server.close)
        return server.start() if start else server


@contextmanager
def open_lab():
    """Stops and removes everything that was made in it."""
    with ExitStack() as cleanup:
        directory = scratch_directory()
        cleanup.callback(shutil.rmtree, directory, ignore_errors=True)
        yield Lab(directory, cleanup.enter_context(use_cluster(directory / "postgres")), cleanup)
