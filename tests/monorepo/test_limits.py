"""Sizes, stalls, rates and queues: past a limit comes a refusal, and nothing is lost."""

import gzip
import random
import socket
from concurrent.futures import as_completed
from contextlib import contextmanager

import httpx
import pytest

from tests.monorepo.api import Api, at_once, ok, refusal
from tests.monorepo.locks import writes_held
from tests.monorepo.repositories import blob_id, clone, local, publish, refused_push, unique
from tests.monorepo.wire import MAIN, NO_ID, pack_of, post_service, push_body
from tests.support import PUSH_TOKEN
from tests.support.memory import with_capped_memory

MAX_PUSH_BYTES = 300_000


@pytest.fixture(scope="module")
def api(make_server):
    config = {
        "server": {"body_timeout_seconds": 1},
        "git": {"max_push_bytes": MAX_PUSH_BYTES, "max_processes": 2},
        "monorepo": {"max_queued_writes": 4},
    }
    return Api(with_capped_memory(make_server(config)))


@contextmanager
def unfinished_post(api, target, content_type, start):
    """A connection on which a request's body has begun and will not go on."""
    head = (
        f"POST {target} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {PUSH_TOKEN}\r\n"
        f"content-type: {content_type}\r\ncontent-length: {len(start) + 100}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", api.server.port), timeout=60) as connection:
        connection.sendall(head.encode() + start)
        with connection.makefile("rb") as answer:
            yield answer


def half_a_push(git):
    repository = local(git, {"a": "a"})
    return push_body([(NO_ID, repository.head(), MAIN)], pack_of(repository, "HEAD")[:-30])


def test_a_stalled_body_times_out(api, git, place):
    push, fetch = (f"application/x-git-{verb}-pack-request" for verb in ("receive", "upload"))
    with (
        unfinished_post(api, "/api/v1/create-entry", "application/json", b"{") as create,
        unfinished_post(api, f"{place}/git-receive-pack", push, half_a_push(git)) as pushing,
        unfinished_post(api, "/doc/git-upload-pack", fetch, b"00") as fetching,
    ):
        for answer in (create, pushing, fetching):
            assert answer.readline().startswith(b"HTTP/1.1 408")
    assert api.refs(place) == {}


def test_abandoned_downloads_give_their_git_processes_back(api, git, import_path):
    content = b"more than the sockets can buffer" * 1024 * 1024
    publish(git, api, import_path, {"large": content})
    address = f"{api.server.url}/api/v1/file/blob/{blob_id(content)}?path={import_path}"
    for _ in range(3):
        # Not the checking client, which would read the answer to its end.
        with httpx.stream("GET", address, trust_env=False, verify=False, timeout=60) as response:
            assert next(response.iter_raw()).startswith(b"m")
    assert set(at_once(lambda _: clone(git, api, "/doc").head(), range(6))) == {api.tip("/doc")}


def test_a_push_past_the_limit(api, git, place):
    repository = local(git, {"noise": random.Random(2).randbytes(MAX_PUSH_BYTES + 1)})
    assert "413" in refused_push(repository, api.url(place), "main")
    body = push_body([(NO_ID, repository.head(), MAIN)], pack_of(repository, "HEAD"))
    response = post_service(api, place, "git-receive-pack", iter([body]))
    assert response.status_code == 413
    assert str(MAX_PUSH_BYTES) in response.text.replace(",", "")
    assert api.refs(place) == {}


def test_a_fetch_request_that_inflates_past_the_limit(api):
    body = gzip.compress(b"0" * (32 * 1024 * 1024 + 1), 1)
    response = post_service(api, "/doc", "git-upload-pack", body, **{"content-encoding": "gzip"})
    assert response.status_code == 413


def test_a_full_write_queue_turns_the_rest_away(api, git, place, import_path):
    publish(git, api, import_path, {"a": "a"})
    with writes_held(api.server) as line:
        writes = [line.join(api.create, place, "0")]
        writes += [line.threads.submit(api.create, place, str(n)) for n in range(1, 12)]
        turned_away = next(as_completed(writes)).result()
        assert refusal(turned_away) == (503, "Service unavailable")
        assert "retry-after" in turned_away.headers
        assert refusal(api.remove_import(import_path)) == (500, "Internal server error")
        assert "project" in api.names("/")
    landed = [str(n) for n, write in enumerate(writes) if write.result().is_success]
    assert len(landed) >= 4
    assert api.names(place) == sorted(landed)
    assert ok(api.remove_import(import_path))["outcome"] == "removed"


def test_permanent_state_without_a_token_is_rate_limited(make_server, place):
    api = Api(make_server({"monorepo": {"anonymous_writes_per_minute": 2}}, form="review"))
    stranger = api.using(None)
    ok(api.merge(ok(api.mkdir(place, "a"))["cl_link"]))
    ok(stranger.tag("/", unique()))
    ok(stranger.create(place, "b"))

    for response in (
        stranger.tag("/", unique()),
        stranger.create(place, "c", mode="force_create"),
        stranger.info_refs(place),
    ):
        assert response.status_code == 429
        assert "retry-after" in response.headers
        assert "per_minute" in response.text
    ok(api.tag("/", unique()))
    assert api.tip(place) == stranger.tip(place)
