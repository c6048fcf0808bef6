"""Input just past each limit, and far past it, against a server whose memory is capped."""

import random
import zlib

import pytest

from tests.admin.contents import create_file
from tests.capture.support import Producer, capture_config, event, ok
from tests.reliability.leftovers import wait_for_no_leftovers
from tests.reliability.raw_http import RECEIVE_PACK, begin_post, push_request, status_of
from tests.support import PUSH_TOKEN
from tests.support.memory import with_capped_memory

MIB = 1024 * 1024
AS_PUSH = {"content-type": RECEIVE_PACK}
MAX_PUSH_BYTES = 4 * MIB
NO_ID = "0" * 40


@pytest.fixture(scope="module")
def capped(make_server):
    server = make_server(
        capture_config()
        | {
            "server": {"body_timeout_seconds": 2},
            "git": {"max_push_bytes": MAX_PUSH_BYTES},
            "monorepo": {"anonymous_writes_per_minute": 1},
        }
    )
    return with_capped_memory(server)


@pytest.fixture
def server(capped, request):
    """After each test, the same process must still work and be holding nothing."""
    yield capped
    create_file(capped, "/doc", request.node.name.replace("/", "_"))
    wait_for_no_leftovers(capped)
    assert [record for record in capped.log_records if record["level"] == "error"] == []


@pytest.fixture
def http(server):
    return server.client(PUSH_TOKEN)


def create(http, parent, name):
    return http.post(
        "/api/v1/create-entry", json={"is_directory": True, "path": parent, "name": name}
    )


def in_pieces(size):
    """Sent without a length, so that the server has to count."""
    return iter([b" " * MIB] * (size // MIB) + [b" " * (size % MIB)])


def test_bodies_one_byte_too_long(server, http):
    session = Producer(server).new_session()
    as_json = {"content-type": "application/json"}
    for response in [
        http.post("/api/v1/create-entry", content=in_pieces(2 * MIB + 1), headers=as_json),
        http.post("/doc/git-upload-pack", content=in_pieces(32 * MIB + 1)),
        http.post(
            "/project/a/git-receive-pack", content=in_pieces(MAX_PUSH_BYTES + 1), headers=AS_PUSH
        ),
        session.post("/blobs/staging", content=in_pieces(16 * MIB + 1)),
        session.post("/events:batch", content=in_pieces(64 * MIB + 1)),
        session.post("/file-ops:batch", content=in_pieces(MIB + 1)),
        session.events(*(event(f"0:{offset}") for offset in range(501))),
        session.events(event("0:0", "x" * MIB)),
    ]:
        assert response.status_code == 413, response.url


def test_a_length_past_the_limit_is_refused_before_the_body(server):
    path = "/project/a/git-receive-pack"
    with begin_post(server, path, PUSH_TOKEN, b"", 2**40, RECEIVE_PACK) as connection:
        assert status_of(connection) == 413


@pytest.mark.parametrize(
    ("parent", "name", "limit"),
    [
        ("/project", "n" * 256, "255"),
        ("/project" + "/d" * 127, "n", "128"),
        ("/project" + f"/{'d' * 254}" * 7, "n" * 255, "2048"),
    ],
    ids=["name", "depth", "length"],
)
def test_paths_one_step_too_long(http, parent, name, limit):
    refused = create(http, parent, name)
    message = refused.json()["err_message"]
    assert (refused.status_code, message.partition(":")[0]) == (400, "MONO_PATH_INVALID")
    assert limit in message.replace(",", "")


@pytest.fixture(scope="module")
def gzip_bomb():
    """A gibibyte of zeros in one stream, made by repeating a block that stands alone."""
    deflater = zlib.compressobj(wbits=31)
    start, block = (
        deflater.compress(bytes(MIB)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return start + block * 1023


@pytest.mark.parametrize("service", ["git-upload-pack", "git-receive-pack"])
def test_a_gzip_bomb(http, gzip_bomb, service):
    headers = {"content-encoding": "gzip", "content-type": f"application/x-{service}-request"}
    assert http.post(f"/doc/{service}", content=gzip_bomb, headers=headers).status_code == 413


def test_a_truncated_pack(server, http, git):
    repository, url = git.init("cut"), "/project/cut/git-receive-pack"
    commit = repository.commit({"noise": random.Random(0).randbytes(MIB)})
    pack = repository.run("pack-objects", "--revs", "--stdout", input=b"HEAD", text=False).stdout
    for length in [0, 12, len(pack) // 2, len(pack) - 1]:
        body = push_request(NO_ID, commit, pack[:length])
        assert "ng refs/heads/main" in http.post(url, content=body, headers=AS_PUSH).text
    assert git("ls-remote", server.git_url("/project/cut")) == ""
    whole = http.post(url, content=push_request(NO_ID, commit, pack), headers=AS_PUSH)
    assert "ok refs/heads/main" in whole.text


def test_a_stalled_body(server):
    with begin_post(server, "/api/v1/tags", PUSH_TOKEN, b"{", 2, "application/json") as connection:
        assert status_of(connection) == 408


def test_one_anonymous_path_tip_too_many(server, http):
    statuses = []
    for name in ["first", "second"]:
        ok(create(http, "/release", name))
        refs = server.client().get(f"/release/{name}/info/refs?service=git-upload-pack")
        statuses.append(refs.status_code)
    assert statuses == [200, 429]
