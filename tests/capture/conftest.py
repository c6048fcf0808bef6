from contextlib import closing

import pytest

from tests.capture.stores import LocalObjects, S3Objects
from tests.capture.support import Producer, capture_config


@pytest.fixture(scope="package")
def server(lab):
    """Shared by the tests that need no server of their own. Its quotas are easy to reach."""
    quotas = {
        "max_blob_bytes": 1000,
        "max_file_blobs_per_session": 2,
        "max_events_per_batch": 10,
        "max_event_bytes": 1024 * 1024,
        "max_batch_bytes": 8 * 1024 * 1024,
    }
    with lab.server(capture_config(**quotas)) as server:
        yield server


@pytest.fixture
def agent(server):
    return Producer(server)


@pytest.fixture
def session(agent):
    return agent.new_session()


@pytest.fixture(scope="package")
def on_disk(lab):
    objects = LocalObjects(lab.new_directory())
    with lab.server(capture_config() | {"object_storage": objects.settings}, workers=2) as server:
        yield server, objects


@pytest.fixture(scope="package")
def on_s3(lab, minio):
    with (
        closing(S3Objects(minio)) as objects,
        lab.server(capture_config() | {"object_storage": objects.settings}, workers=2) as server,
    ):
        yield server, objects


@pytest.fixture(scope="package", params=["on_disk", "on_s3"])
def on_each_store(request):
    """A server with two workers, and its object store."""
    return request.getfixturevalue(request.param)
