"""Two nodes on one database and one bucket."""

import random
import shutil
import socket

import pytest

from tests.admin.contents import NOISE, create_file
from tests.capture.support import Producer, capture_config, event, ok
from tests.reliability.leftovers import leftovers, wait_for_no_leftovers
from tests.support import PUSH_TOKEN, open_lab, wait_until
from tests.support.proxy import Proxy


@pytest.fixture(scope="module")
def site(needs_minio):
    """A lab of its own, since its database is going to be stopped."""
    with open_lab(shortcuts=True) as lab:
        minio = lab.new_minio()
        first = lab.server(capture_config() | {"object_storage": minio.new_bucket()})
        yield lab, minio, (first, lab.server(beside=first))


def test_a_write_on_one_node_is_visible_at_once_on_the_other(site, git):
    *_, nodes = site
    repository = git.init("shared")
    capture_id = Producer(nodes[0]).new_session().id
    for turn in range(6):
        here, there, name = nodes[turn % 2], nodes[1 - turn % 2], f"turn{turn}"
        reader = there.client(prefix="/api/v1")

        create_file(here, "/doc", name)
        assert ok(reader.get("/blob", params={"path": f"/doc/{name}"}))["data"] == name

        commit = repository.commit(
            {name: name, "noise": random.Random(turn // 3).randbytes(400_000)}
        )
        for path in ["/project/shared", "/third-party/shared"]:
            repository("push", here.git_url(path), "main")
            assert ok(reader.get("/blob", params={"path": f"{path}/{name}"}))["data"] == name
            assert git.clone(there.git_url(path), name).head() == commit
            shutil.rmtree(git.path / name)

        writing, reading = (Producer(node).at(capture_id) for node in (here, there))
        ok(writing.events(event(f"0:{turn}", name)))
        assert reading.items("/events")[-1]["payload"] == name
        digest = ok(reading.finalize(writing.stage(name.encode())))["digest"]
        assert writing.get(f"/blobs/{digest}").text == name


def assert_unavailable(*responses):
    for response in responses:
        assert (response.status_code, "retry-after" in response.headers) == (503, True)


def test_a_database_outage_is_503_until_it_ends(site, git):
    lab, _, (node, _) = site
    http, session = node.client(PUSH_TOKEN), Producer(node).new_session()
    entry = {"is_directory": True, "path": "/project", "name": "after-the-database"}
    lab.postgres.stop("immediate")
    try:
        assert_unavailable(
            http.get("/api/v1/ready"),
            http.get("/api/v1/tree"),
            http.post("/api/v1/create-entry", json=entry),
            http.get("/project/info/refs?service=git-upload-pack"),
            session.events(event("0:0")),
            session.post("/blobs/staging", content=b"x"),
        )
        ok(session.http.get("/discovery"))
    finally:
        lab.postgres.start()
    wait_until(lambda: http.post("/api/v1/create-entry", json=entry).is_success)
    wait_until(lambda: session.events(event("0:0")).is_success)
    git.clone(node.git_url("/project/after-the-database"), "clone")
    wait_for_no_leftovers(node)


def test_a_bucket_outage_is_503_only_for_what_needs_the_bucket(site, git):
    _, minio, (node, _) = site
    session, repository = Producer(node).new_session(), git.init("large")
    digest, lease_id = session.upload(b"stored"), session.stage(b"staged")
    repository.commit({"noise": NOISE})
    push = ("push", node.git_url("/project/large"), "main")
    git.clone(node.git_url("/"), "warms-the-cache")
    minio.kill()
    try:
        assert_unavailable(
            node.client().get("/api/v1/ready"),
            session.post("/blobs/staging", content=b"x"),
            session.finalize(lease_id),
            session.get(f"/blobs/{digest}"),
        )
        assert "503" in repository.run(*push).stderr
        ok(session.events(event("0:0")))
        create_file(node, "/doc", "during-the-bucket-outage")
        git.clone(node.git_url("/doc"), "doc")
    finally:
        minio.start()
    ok(session.finalize(lease_id))
    repository(*push)
    wait_for_no_leftovers(node)


def test_a_clone_that_is_dropped_leaves_nothing_behind(site, git):
    *_, (node, _) = site
    repository = git.init("big")
    commit = repository.commit({"noise": random.Random(1).randbytes(12_000_000)})
    repository("push", node.git_url("/project/big"), "main")
    body = f"0032want {commit}\n00000009done\n"
    with socket.socket() as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        connection.connect(("127.0.0.1", node.port))
        head = (
            f"POST /project/big/git-upload-pack HTTP/1.1\r\nHost: x\r\nContent-Length: {len(body)}"
        )
        connection.sendall(f"{head}\r\n\r\n{body}".encode())
        assert connection.recv(12) == b"HTTP/1.1 200"
        assert any(str(each).startswith("child") for each in leftovers(node))
    wait_for_no_leftovers(node)


def test_a_merge_is_carried_to_a_tip_that_another_node_has_just_moved(site, git):
    lab, _, (other, _) = site
    # As the query for the tips at and above `/project` has its parameters.
    asking, moves = b"\0\0\0\1/\0\0\0\x08/project\0\0\0\x0frefs/heads/main", []

    def move_the_root_first(link, data, is_request):
        if asking in data and not moves:
            moves.append(create_file(other, "/doc", "meanwhile"))
        return data

    with (
        Proxy.to_database(other.database_url) as proxy,
        lab.server({"database": {"db_url": proxy.url}}, beside=other) as node,
    ):
        repository, url = git.init("forked"), node.git_url("/project/forked")
        fork = repository.commit({"a": "1"})
        repository.commit({"a": "2"})
        repository("push", url, "main")
        repository("switch", "--create", "side", fork)
        repository.commit({"b": "1"})
        repository("switch", "main")
        repository("merge", "side")
        proxy.tamper = move_the_root_first
        repository("push", url, "main")
    assert moves
    root = git.clone(other.git_url("/"), "root")
    assert {"doc/meanwhile", "project/forked/b"} <= set(root("ls-files").split())
