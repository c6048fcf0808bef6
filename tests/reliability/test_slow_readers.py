"""Clients that read slowly hold no Git process that anyone else is waiting for."""

import os
import random
import signal
import socket
from contextlib import ExitStack

import psutil
import pytest

from tests.monorepo.api import Api, ok
from tests.monorepo.repositories import blob_id, clone, publish
from tests.reliability.leftovers import wait_for_no_leftovers
from tests.reliability.raw_http import begin_post
from tests.support import PUSH_TOKEN, Git

LARGE = random.Random(0).randbytes(12_000_000)


@pytest.fixture(scope="module")
def api(make_server, lab):
    api = Api(make_server({"git": {"max_processes": 2, "compact_after_entries": 100_000}}))
    publish(Git(lab.new_directory()), api, "/project/large", {"large": LARGE, "small": "small\n"})
    return api


def begin_download(api):
    connection = socket.create_connection(("127.0.0.1", api.server.port), 60)
    connection.sendall(f"GET /api/v1/file/blob/{blob_id(LARGE)} HTTP/1.0\r\n\r\n".encode())
    return connection


def begin_clone(api):
    body = f"0032want {api.tip('/project/large')}\n00000009done\n".encode()
    path, media_type = "/project/large/git-upload-pack", "application/x-git-upload-pack-request"
    return begin_post(api.server, path, PUSH_TOKEN, body, len(body), media_type)


def test_pushes_and_clones_go_on_beside_stalled_downloads(api, git):
    place = "/project/other"
    with ExitStack() as stack:
        stalled = []
        for begin in (begin_download, begin_clone, begin_download, begin_clone):
            stalled.append(stack.enter_context(begin(api)))
            assert stalled[-1].recv(12, socket.MSG_WAITALL).endswith(b" 200")
        head = publish(git, api, place, {"a": "a"}).head()
        assert clone(git, api, place).head() == head
        with stalled[0].makefile("rb") as rest:
            assert rest.read().partition(b"\r\n\r\n")[2] == LARGE
    wait_for_no_leftovers(api.server)


def test_small_reads_start_no_process(api):
    def children_so_far():
        with open(f"/proc/{api.server.process.pid}/stat") as status:  # noqa: PTH123
            return status.read().rpartition(")")[2].split()[8]  # Their page faults.

    if not psutil.LINUX:
        pytest.skip("counting another process's children needs Linux")
    ok(api.tag("/", "v1"))
    api.info_refs("/project/large")
    wait_for_no_leftovers(api.server)
    before = children_so_far()
    assert api.text("/project/large/small") == "small\n"
    assert api.text("/project/large/small", refs="v1") == "small\n"
    assert api.get(f"/file/blob/{blob_id(b'small' + bytes([10]))}").text == "small\n"
    assert children_so_far() == before
    assert api.get(f"/file/blob/{blob_id(LARGE)}").content == LARGE
    assert children_so_far() != before


def test_an_answer_that_an_outage_cuts_off_is_logged_as_an_outage(api):
    with begin_clone(api) as connection, connection.makefile("rb") as answer:
        assert answer.readline().split()[1] == b"200"
        for child in psutil.Process(api.server.process.pid).children():
            if "upload-pack" in child.cmdline():
                os.killpg(child.pid, signal.SIGKILL)
        assert not answer.read().endswith(b"\r\n0\r\n\r\n")
    assert "git was killed" in api.server.log
    assert [record for record in api.server.log_records if record["level"] == "error"] == []
