"""What goes wrong. Each fault returns once what it broke is running again."""

import shutil
import time

from tests.capture.support import PREFIX, Producer, secret
from tests.reliability.raw_http import RECEIVE_PACK, begin_post, push_request, status_of
from tests.support import PUSH_TOKEN


def kill_node(run, node):
    node.kill()
    node.start()


def stop_node(run, node):
    assert node.stop() == 0
    node.start()


def delete_cache(run, node):
    node.kill()
    shutil.rmtree(node.data_dir / "cache")
    node.start()


def crash_postgres(run, node):
    run.lab.postgres.stop("immediate")
    time.sleep(run.rng.uniform(0, 0.5))
    run.lab.postgres.start()


def crash_s3(run, node):
    run.minio.kill()
    time.sleep(run.rng.uniform(0, 1.5))
    run.minio.start()


def disconnect_mid_body(run, node):
    for connection in _half_sent_requests(run, node):
        connection.close()


def stall_mid_body(run, node):
    for connection in _half_sent_requests(run, node):
        with connection:
            assert status_of(connection) == 408


def compact(run, node):
    node.admin("compact")


def back_up(run, node):
    acknowledged = run.acknowledged_so_far()
    directory = run.lab.new_directory()
    node.admin("backup", directory)
    if run.last_backup:
        shutil.rmtree(run.last_backup[0])
    run.last_backup = directory, acknowledged


def _half_sent_requests(run, node):
    session = f"{PREFIX}/sessions/{Producer(node).new_session().id}"
    push = push_request("0" * 40, "1" * 40, b"PACK\0\0\0\2\0\0\0\1")
    return [
        begin_post(node, path, token, start, len(start) + 1000, content_type)
        for path, token, start, content_type in [
            ("/project/cut-off/git-receive-pack", PUSH_TOKEN, push, RECEIVE_PACK),
            ("/api/v1/create-entry", PUSH_TOKEN, b'{"name":', "application/json"),
            (f"{session}/events:batch", secret("agent"), b'{"events":[', "application/json"),
            (f"{session}/blobs/staging", secret("agent"), bytes(100_000), "text/plain"),
        ]
    ]


FAULTS = [
    kill_node,
    stop_node,
    delete_cache,
    crash_postgres,
    crash_s3,
    disconnect_mid_body,
    stall_mid_body,
    compact,
    back_up,
]
