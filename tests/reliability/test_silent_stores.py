"""A database or an object store that accepts connections, and then says nothing."""

from tests.capture.support import Producer, capture_config, event
from tests.monorepo.api import Api, at_once
from tests.support import wait_until
from tests.support.proxy import Proxy

PATIENCE_SECONDS = 25


def test_requests_end_in_503_and_service_returns(lab, minio):
    with (
        Proxy.to_database(lab.new_database()) as database,
        Proxy.to_http(minio.url) as store,
        lab.server(capture_config() | {"database": {"db_url": database.url}}) as one,
        lab.server(capture_config() | {"object_storage": minio.new_bucket()}, start=False) as two,
    ):
        two.config["object_storage"]["s3"]["endpoint_url"] = store.url
        api = Api(one, timeout=PATIENCE_SECONDS)
        session, uploader = Producer(one).new_session(), Producer(two.start()).new_session()
        session.http.timeout = uploader.http.timeout = PATIENCE_SECONDS
        lease_id = uploader.stage(b"staged")
        assert api.create("/project", "before").status_code == 200
        requests = [
            lambda: api.get("/tree", path="/"),
            lambda: api.create("/project", "during"),
            lambda: session.events(event("0:0")),
            lambda: uploader.post("/blobs/staging", content=b"small"),
            lambda: uploader.post("/blobs/staging", content=bytes(7_000_000)),
            lambda: uploader.finalize(lease_id),
        ]

        database.blackhole()
        store.blackhole()
        try:
            statuses = at_once(lambda request: request().status_code, requests)
        finally:
            database.resume()
            store.resume()

        assert statuses == [503] * len(requests)
        wait_until(lambda: api.create("/project", "after").status_code == 200)
        assert uploader.upload(b"after")
