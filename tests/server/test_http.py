"""HTTP as clients really speak it, well or badly, to a server whose memory is capped."""

import gzip
import json
import re
import select
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from tests.admin.contents import create_file
from tests.capture.support import Producer, capture_config, event, ok, unique
from tests.reliability.leftovers import wait_for_no_leftovers
from tests.reliability.raw_http import begin_post, status_of
from tests.support import PUSH_TOKEN, wait_until
from tests.support.environment import clean_environment
from tests.support.memory import with_capped_memory

MIB = 1024 * 1024
JSON = "application/json"
STATUS = b"GET /api/v1/status HTTP/1.1\r\nHost: test\r\n"
CREATE = (
    f"POST /api/v1/create-entry HTTP/1.1\r\nHost: test\r\nContent-Type: {JSON}\r\n"
    f"Authorization: Bearer {PUSH_TOKEN}\r\n"
).encode()
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n"


@pytest.fixture(scope="module")
def capped(make_server):
    return with_capped_memory(make_server(capture_config(), afresh=True))


@pytest.fixture
def server(capped):
    yield capped
    assert [record for record in capped.log_records if record["level"] == "error"] == []


@pytest.fixture(scope="module")
def impatient(make_server):
    return make_server({"server": {"body_timeout_seconds": 0.5}})


def connect(server, sent=b""):
    connection = socket.socket()
    connection.settimeout(20)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(sent)
    return connection


def statuses(server, sent):
    """Of every answer, until the server ends the connection."""
    with connect(server, sent) as connection, connection.makefile("rb") as answers:
        return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d+)", answers.read())]


def is_held(server, connection):
    peers = [each.raddr for each in psutil.Process(server.process.pid).net_connections("tcp")]
    return connection.getsockname() in peers


def new_file(name, content=""):
    body = {"is_directory": False, "path": "/doc", "name": name, "content": content}
    return json.dumps(body).encode()


def push_large_file(server, git, is_streamed=False):
    repository, path = git.init("large"), f"/project/{unique()}"
    repository.commit({"text": "0123456789" * MIB})
    repository("push", server.git_url(path), "main")
    raw = f"file/blob/{repository('rev-parse', 'HEAD:text')}"
    route = raw if is_streamed else f"blob?path={path}/text"
    return f"GET /api/v1/{route} HTTP/1.1\r\nHost: test\r\n\r\n".encode()


@pytest.mark.parametrize("framing", [[], ["-H", "Transfer-Encoding: chunked"]])
@pytest.mark.parametrize(
    "upgrade", [["--http2"], ["-H", "Connection: upgrade", "-H", "Upgrade: websocket"]]
)
def test_a_request_for_an_upgrade_keeps_its_body(server, tmp_path, upgrade, framing):
    contents, command = {unique(): "short", unique(): "long\r\n" * 200_000}, []
    for name, content in contents.items():
        (tmp_path / name).write_bytes(new_file(name, content))
        command += ["--next", "-sS", *upgrade, *framing, "--json", f"@{tmp_path / name}"]
        command += ["--oauth2-bearer", PUSH_TOKEN, "-o", "/dev/null", "--max-time", "20"]
        command += ["-w", "%{http_code}:%{num_connects} ", f"{server.url}/api/v1/create-entry"]
    said = subprocess.check_output(["curl", *command[1:]], env=clean_environment(tmp_path))
    assert said.split() == [b"200:1", b"200:0"]
    for name, content in contents.items():
        assert ok(server.client().get(f"/api/v1/blob?path=/doc/{name}"))["data"] == content


def test_pipelined_requests_are_answered_in_order(server):
    body = new_file(unique())
    upgrade = b"Connection: upgrade\r\nUpgrade: h2c\r\n"
    create = CREATE + upgrade + b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
    sent = create * 2 + (STATUS + b"\r\n") * 300 + b"GET /x HTTP/1.0\r\n\r\n"
    assert statuses(server, sent) == [200, 400, *[200] * 300, 404]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (STATUS + b"Connection: close\r\nCookie: " + b"a" * 65_000 + b"\r\n\r\n", 200),
        (STATUS + b"Connection: close\r\nCookie: " + b"a" * 65_536 + b"\r\n\r\n", 431),
        (STATUS + b"Connection: close\r\n" + b"a: b\r\n" * 126 + b"\r\n", 200),
        (STATUS + b"Connection: close\r\n" + b"a: b\r\n" * 127 + b"\r\n", 431),
        (b"GET /" + b"a" * MIB, 431),
        (CREATE + CHUNKED + b"0\r\nTrailer: " + b"a" * MIB, 431),
        (CREATE + CHUNKED + b"0\r\n" + b"a: b\r\n" * 200, 431),
        (CREATE + CHUNKED + b"1;" + b"a" * MIB, 431),
        (CREATE + b"Connection: close\r\nContent-Length: " + b"0" * 5000 + b"2\r\n\r\n{}", 422),
        (CREATE + b"Content-Length: " + b"9" * 5000 + b"\r\n\r\n", 400),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else value,
)
def test_heads_and_trailers_at_and_past_their_limits(server, sent, status):
    assert statuses(server, sent) == [status]


def test_pipelined_requests_wait_in_the_socket(server):
    with connect(server) as connection, pytest.raises(TimeoutError):
        connection.settimeout(0.5)
        for _ in range(100):
            connection.sendall(b"GET /api/openapi.json HTTP/1.1\r\n\r\n" * 30_000)
    assert psutil.Process(server.process.pid).memory_info().rss < 300 * MIB


def test_a_silent_connection_is_closed(impatient):
    assert statuses(impatient, b"") == []


@pytest.mark.parametrize(
    "start", [STATUS + b"Slow: ", CREATE + b"Content-Length: 9999\r\n\r\n"], ids=["head", "body"]
)
def test_a_drip_is_cut_off(impatient, start):
    with connect(impatient, start) as connection:
        for _ in range(200):
            if select.select([connection], [], [], 0.1)[0]:
                break
            connection.sendall(b"a")
        else:
            pytest.fail("the server is still listening")
        assert status_of(connection) == 408


def test_the_rest_of_a_refused_body_is_not_awaited_for_ever(impatient):
    with connect(impatient, b"POST /x HTTP/1.1\r\nContent-Length: 9\r\n\r\n") as connection:
        assert status_of(connection) == 404
        connection.sendall(b"a")
        wait_until(lambda: not is_held(impatient, connection))


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_client_that_never_reads_is_dropped(impatient, git, is_streamed):
    with connect(impatient, push_large_file(impatient, git, is_streamed)) as connection:
        assert status_of(connection) == 200
        wait_until(lambda: not is_held(impatient, connection))
        wait_for_no_leftovers(impatient)


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells what a socket has yet to send")
@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_client_that_reads_slowly_is_kept(impatient, git, is_streamed):
    """The kernel holds megabytes, and takes no more until a third of them have been read."""
    with connect(impatient, push_large_file(impatient, git, is_streamed)) as connection:
        assert status_of(connection) == 200
        for _ in range(100):
            assert connection.recv(8192)
            time.sleep(0.02)
        assert is_held(impatient, connection)
        wait_until(lambda: not is_held(impatient, connection))


def test_unread_answers_do_not_fill_memory(server, git):
    request = push_large_file(server, git)
    with ExitStack() as held:
        seen = {status_of(held.enter_context(connect(server, request))) for _ in range(32)}
        assert seen == {200, 503}
        assert psutil.Process(server.process.pid).memory_info().rss < 300 * MIB
        text = server.client(PUSH_TOKEN).get(request.split()[1].decode())
        assert ok(text)["data"] == "0123456789" * MIB


def test_idle_connections_give_way_within_the_limit_on_open_files(make_server):
    server = make_server(start=False)
    server.command = ("sh", "-c", 'ulimit -n 160 && exec "$@"', "sh", *server.command)
    assert "allows 20 connections" in server.start().log
    with ExitStack() as held:
        silent = [held.enter_context(connect(server)) for _ in range(200)]
        wait_until(lambda: len(select.select(silent, [], [], 0)[0]) >= 180)
        assert b"HTTP/1.1 503" in [each.recv(12) for each in select.select(silent, [], [], 0)[0]]

        def is_served():
            with suppress(OSError):
                return statuses(server, STATUS + b"Connection: close\r\n\r\n") == [200]

        wait_until(is_served)
        create_file(server, "/doc", "meanwhile")


def test_many_inflating_fetches_at_once(server):
    bomb = gzip.compress(b"0005a" * (6 * MIB))
    headers = {"content-encoding": "gzip", "git-protocol": "version=2"}
    client = server.client(headers=headers)
    with ThreadPoolExecutor(40) as pool:
        sent = [pool.submit(client.post, "/doc/git-upload-pack", content=bomb) for _ in range(40)]
        create_file(server, "/doc", unique())
    answers = {
        (each.result().status_code, each.result().headers.get("retry-after")) for each in sent
    }
    assert answers <= {(400, None), (503, "1")}


def test_a_long_listing_request_gets_the_same_answer(server):
    def list_refs(prefixes):
        body = b"0014command=ls-refs\n0001000csymrefs\n" + b"0014ref-prefix HEAD\n" * prefixes
        headers = {"git-protocol": "version=2"}
        url = "/doc/git-upload-pack"
        return (
            server.client()
            .post(url, content=body + b"0016ref-prefix refs/h\n0000", headers=headers)
            .text
        )

    assert "HEAD symref-target:refs/heads/main" in list_refs(1)
    assert list_refs(5000) == list_refs(1)


def test_unfinished_bodies_starve_neither_small_requests_nor_token_holders(server):
    start = b" " * (2 * MIB - 1)
    with ExitStack() as held:
        slow = [
            held.enter_context(begin_post(server, "/api/v1/tags", "", start, 2 * MIB, JSON))
            for _ in range(200)
        ]
        assert status_of(select.select(slow, [], [], 20)[0][0]) == 503
        assert server.client().post("/api/v1/tags", json={"name": "a"}).status_code == 401
        body, as_json = new_file(unique(), "a" * MIB), {"content-type": JSON}
        ok(server.client(PUSH_TOKEN).post("/api/v1/create-entry", content=body, headers=as_json))


def test_large_batches_take_turns(server):
    events = [event(f"0:{offset}", "a" * 900_000) for offset in range(9)]
    body = json.dumps({"batch_id": "one", "events": events}).encode()
    session = Producer(server).new_session()
    with ThreadPoolExecutor(20) as pool:
        sent = [pool.submit(session.post, "/events:batch", content=body) for _ in range(20)]
    assert {each.result().status_code for each in sent} - {503} == {200}


def test_head_is_get_without_the_body(server):
    name, session = unique(), Producer(server).new_session()
    oid = create_file(server, "/doc", name)["new_oid"]
    digest = session.upload(b"transcript")
    ok(session.checkpoint(transcript_digest=digest))
    client, transcript = server.client(), f"/sessions/{session.id}/transcript"
    for http, url in [
        (client, "/api/v1/status"),
        (client, "/api/openapi.json"),
        (client, "/swagger-ui/swagger-ui.css"),
        (client, f"/api/v1/file/blob/{oid}"),
        (client, "/doc/info/refs?service=git-upload-pack"),
        (session.http, transcript),
    ]:
        head, get = http.head(url), http.get(url)
        assert (head.status_code, head.content) == (200, b""), url
        assert head.headers["content-type"] == get.headers["content-type"]
        assert int(head.headers["content-length"]) == len(get.content)
    reads = "SELECT FROM agent_capture_access_audit WHERE capture_id = $1 AND action = $2"
    assert len(server.sql(reads, session.id, "transcript.read")) == 1
    assert client.head("/api/v1/create-entry").status_code == 405


def test_the_listed_differences_in_reading_input(server):
    http, name = server.client(PUSH_TOKEN, headers={"content-type": JSON}), unique()
    repeated = new_file(name, "first")[:-1] + b', "content": "last"}'
    ok(http.post("/api/v1/create-entry", content=repeated))
    assert ok(http.get(f"/api/v1/blob?path=/doc/{name}"))["data"] == "last"

    session = Producer(server).new_session()
    batch = json.dumps({"batch_id": "a", "events": [event("0:0", "first")]})
    ok(session.post("/events:batch", content=batch.replace('"first"', '1, "payload": "last"')))
    assert [each["payload"] for each in session.items("/events")] == ["last"]
    assert session.events(event("0:0"), batch_id="a" * 257).status_code == 400
    assert Producer(server).put(name="a" * 257).status_code == 400

    refused = http.post("/api/v1/create-entry", content=new_file("a\\b"))
    assert refused.status_code == 400
    assert refused.json()["err_message"] == 'name must not contain a path separator: "a\\\\b"'
