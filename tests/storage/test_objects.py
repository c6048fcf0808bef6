"""One suite for both object stores, then what is particular to each."""

import asyncio
import http.client
import os
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from monotrunk.config import parse_config
from monotrunk.errors import Unavailable
from monotrunk.storage.objects import LocalStore, ObjectMissing, open_object_store
from monotrunk.storage.objects.s3 import PART_SIZE
from tests.support.forms import merged

pytestmark = pytest.mark.anyio

LARGE = random.Random(1).randbytes(2 * PART_SIZE + 5)


@pytest.fixture
def open_store(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("AWS_PROFILE", raising=False)
    return lambda settings: open_object_store(parse_config({"object_storage": settings}, tmp_path))


@pytest.fixture(params=["local", "s3"])
def settings(request):
    return {} if request.param == "local" else request.getfixturevalue("minio").new_bucket()


@pytest.fixture
async def store(open_store, settings):
    async with open_store(settings) as store:
        yield store


async def pieces(data, then=None):
    for start in range(0, len(data), 700_001):
        yield data[start : start + 700_001]
    if then:
        raise then


async def read(store, key):
    async with store.open(key) as chunks:
        return b"".join([chunk async for chunk in chunks])


async def keys(store, prefix=""):
    return sorted([key async for key in store.keys(prefix)])


@pytest.mark.parametrize("size", [0, 1, PART_SIZE, len(LARGE)])
async def test_bytes_come_back_as_they_went_in(store, size):
    await store.put("a/b/c", pieces(LARGE[:size]))
    assert await read(store, "a/b/c") == LARGE[:size]


async def test_a_copy_is_independent_of_its_source(store):
    await store.put("source", pieces(b"first"))
    await store.put("a/copy", pieces(b"to be replaced"))
    for _ in range(2):
        await store.copy("source", "a/copy")
    await store.put("source", pieces(b"second"))
    assert (await read(store, "source"), await read(store, "a/copy")) == (b"second", b"first")


async def test_a_deleted_object_is_missing(store):
    await store.put("a/b", pieces(b"x"))
    for _ in range(2):
        await store.delete("a/b")
    with pytest.raises(ObjectMissing):
        await read(store, "a/b")
    with pytest.raises(ObjectMissing):
        await store.copy("a/b", "c")
    assert await keys(store) == []


async def test_keys_are_listed_by_prefix(store):
    for key in ("a/b/1", "a/bc", "a/c", "ab"):
        await store.put(key, pieces(b"x"))
    assert await keys(store, "a/") == ["a/b/1", "a/bc", "a/c"]
    assert await keys(store, "a/b") == ["a/b/1", "a/bc"]
    assert await keys(store, "none/") == []


@pytest.mark.parametrize("size", [10, len(LARGE)])
async def test_a_failed_upload_changes_nothing(store, settings, size, tmp_path, request):
    await store.put("key", pieces(b"old"))
    # An OSError, to show that the source's faults are not taken for the store's.
    with pytest.raises(ConnectionResetError):
        await store.put("key", pieces(LARGE[:size], then=ConnectionResetError()))
    assert await read(store, "key") == b"old"
    if settings:
        with request.getfixturevalue("minio").client() as client:
            assert "Uploads" not in client.list_multipart_uploads(Bucket=settings["s3"]["bucket"])
    else:
        assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["key"]


async def test_a_download_can_be_abandoned(store):
    await store.put("key", pieces(LARGE))
    async with store.open("key") as chunks:
        assert 0 < len(await anext(chunks)) < len(LARGE)
    assert await read(store, "key") == LARGE


async def test_opening_a_local_store_clears_only_abandoned_uploads(tmp_path):
    store, begun, resume = LocalStore(tmp_path), asyncio.Event(), asyncio.Event()

    async def slow():
        yield b"a"
        begun.set()
        await resume.wait()
        yield b"b"

    upload = asyncio.create_task(store.put("key", slow()))
    await begun.wait()
    LocalStore(tmp_path)
    resume.set()
    await upload
    assert await read(store, "key") == b"ab"

    (tmp_path / ".incoming" / "left-by-a-crash").touch()
    LocalStore(tmp_path)
    assert list((tmp_path / ".incoming").iterdir()) == []


@pytest.mark.parametrize("key", ["../outside", "/absolute", "a//b", ""])
async def test_a_local_key_cannot_leave_the_store(tmp_path, key):
    with pytest.raises(ValueError, match="plain"):
        await LocalStore(tmp_path / "store").put(key, pieces(b"x"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bucket": "absent"}, "does not exist"),
        ({"bucket": "s3://bucket"}, "name is not valid"),
        ({"secret_access_key": "wrong"}, "credentials"),
    ],
)
async def test_a_misconfigured_bucket_names_the_cause(open_store, minio, change, cause):
    async with open_store(merged(minio.new_bucket(), {"s3": change})) as store:
        with pytest.raises(Unavailable, match=cause):
            await store.ping()


async def test_absent_credentials_are_not_taken_for_an_outage(open_store, minio, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("BOTO_CONFIG", os.devnull)
    bucket = {key: minio.new_bucket()["s3"][key] for key in ("bucket", "endpoint_url")}
    async with open_store({"storage_type": "s3", "s3": bucket}) as store:
        with pytest.raises(Unavailable, match="no S3 credentials"):
            await store.ping()


@pytest.fixture
def strict_server(minio):
    """MinIO behind a front that refuses checksum headers, as several S3 servers do."""

    class Front(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def relay(self):
            headers = str(self.headers).lower()
            if any(sign in headers for sign in ("x-amz-checksum-", "x-amz-sdk-check", "aws-chunk")):
                self.send_error(400)
                return
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            upstream = http.client.HTTPConnection(minio.address)
            upstream.request(self.command, self.path, body, self.headers)
            reply = upstream.getresponse()
            content = reply.read()
            upstream.close()
            self.send_response(reply.status)
            self.send_header("etag", reply.getheader("etag", ""))
            self.send_header("content-length", len(content))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_PUT = do_POST = relay

    with ThreadingHTTPServer(("127.0.0.1", 0), Front) as front:
        threading.Thread(target=front.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{front.server_port}"
        front.shutdown()


@pytest.mark.parametrize("size", [10, len(LARGE)])
async def test_uploads_need_no_checksum_support(open_store, minio, strict_server, size):
    settings = merged(minio.new_bucket(), {"s3": {"endpoint_url": strict_server}})
    async with open_store(settings) as store:
        await store.put("key", pieces(LARGE[:size]))
        assert await read(store, "key") == LARGE[:size]
