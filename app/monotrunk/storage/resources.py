"""From a configuration to an open database and object store, for the server and admin commands."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, replace

from monotrunk.config import Config
from monotrunk.config.locations import make_data_dir, require_own_data_dir
from monotrunk.errors import Unavailable, UserError
from monotrunk.storage.database import Database, open_database
from monotrunk.storage.embedded import use_cluster
from monotrunk.storage.objects import ObjectStore, open_object_store
from monotrunk.storage.objects.patient import PatientStore
from monotrunk.storage.retries import Throttled, persist
from monotrunk.storage.watchdog import keep_watch


@dataclass(frozen=True)
class Resources:
    config: Config
    database: Database
    objects: ObjectStore

    def for_maintenance(self) -> "Resources":
        """For long work, which neither a hiccup nor a time limit meant for requests should end."""
        return Resources(self.config, self.database.for_maintenance(), PatientStore(self.objects))


@contextmanager
def provide_database(config: Config) -> Iterator[Config]:
    """`config` with a `db_url`: its own, or that of the private cluster, kept running meanwhile."""
    make_data_dir(config.base_dir)
    require_own_data_dir(config.base_dir)
    if config.database.db_url:
        yield config
        return
    with use_cluster(config.base_dir / "postgres") as cluster, cluster.kept_running():
        yield replace(config, database=replace(config.database, db_url=cluster.url()))


@asynccontextmanager
async def open_resources(config: Config) -> AsyncIterator[Resources]:
    """Opens both stores and checks that they answer. The database is not yet migrated."""
    with provide_database(config) as config:
        settings = config.database
        assert settings.db_url
        pool_size = settings.min_connection, settings.max_connection
        async with (
            open_database(settings.db_url, *pool_size) as database,
            keep_watch(database.endpoint),
            open_object_store(config) as objects,
        ):
            try:
                await persist(objects.ping, through=Throttled)
            except Unavailable as error:
                raise UserError(f"Cannot start: {error}; check [object_storage].") from error
            yield Resources(config, database, objects)
