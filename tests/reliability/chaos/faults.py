"""What goes wrong. Each fault returns once what it broke is running again."""

import shutil
import time
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import psutil

from tests.capture.support import PREFIX, Producer, secret
from tests.reliability.chaos.probe import SERVICE_SECONDS, within
from tests.reliability.raw_http import RECEIVE_PACK, begin_post, push_request, status_of
from tests.support import PUSH_TOKEN, damage
from tests.support.postgres import run_sql

_FREEZE_ATTEMPTS = 30
_SILENT_LOCK_HOLDERS = """
    SELECT 1 FROM pg_stat_activity
    WHERE backend_xid IS NOT NULL AND wait_event_type = 'Client'
        AND state_change < now() - interval '50 ms'
"""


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


def freeze_node(run, node):
    """If it can, at a moment when the node holds a lock."""
    for attempts_left in reversed(range(_FREEZE_ATTEMPTS)):
        time.sleep(run.timing.uniform(0.02, 0.1))
        with _frozen(node):
            time.sleep(0.05)
            holds_a_lock = bool(run_sql(run.database_url, _SILENT_LOCK_HOLDERS))
            if holds_a_lock or not attempts_left:
                run.details["nodes frozen inside a write"] += holds_a_lock
                within(SERVICE_SECONDS, run.probe.write, run.other_than(node))
                return


def damage_cache(run, node):
    run.logs.excuse(node, "a file in the cache directory was damaged", "cache directory: ")
    for kind in run.rng.sample(damage.KINDS, 4):
        # A stranger among the temporary files would be taken for something left behind.
        anywhere = run.rng.random() < 0.3 and kind is not damage.add_a_stranger
        directory = node.data_dir / ("cache" if anywhere else "cache/git")
        if done := damage.damage_a_file(run.timing, directory, kind):
            run.details["files damaged"] += 1
            run.say(f"       {done}")
        time.sleep(run.rng.uniform(0, 0.3))
    for client in run.clients:
        within(60, client.workload.reread, node)


def crash_postgres(run, node):
    run.lab.postgres.stop("immediate")
    time.sleep(run.rng.uniform(0, 0.5))
    run.lab.postgres.start()


def crash_s3(run, node):
    run.minio.kill()
    time.sleep(run.rng.uniform(0, 1.5))
    run.minio.start()


def blackhole_database(run, node):
    """For one node or for both."""
    cut_off = run.rng.choice([[node], run.nodes])
    with _blackholed(run, [run.database_proxies[each] for each in cut_off]):
        if run.is_long(blackhole_database):
            run.logs.excuse(node, "no answer")
            run.probe.expect_no_database_writes(node)
            if len(cut_off) == 1:
                within(SERVICE_SECONDS, run.probe.write, run.other_than(node))


def blackhole_s3(run, node):
    with _blackholed(run, [run.s3_proxy]):
        if run.is_long(blackhole_s3):
            run.logs.excuse(node, "no answer")
            run.probe.expect_no_object_writes(node)


def make_database_read_only(run, node):
    """As in a failover: connections break, and those opened next stay read-only for good."""
    url, name = run.lab.postgres.url(), urlsplit(run.database_url).path[1:]
    run_sql(url, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    try:
        time.sleep(0.2)  # For a connection that was being opened to show up.
        disconnect = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1"
        run_sql(url, disconnect, name)
        within(60, run.probe.list_root, node)
        run.probe.expect_no_database_writes(node)
        time.sleep(run.rng.uniform(0, 1))
    finally:
        run_sql(url, f"ALTER DATABASE {name} RESET default_transaction_read_only")


def partition_node(run, node):
    """From the stores, or from everything. In both directions, or in one."""
    links = run.rng.choice([["stores"], ["stores", "clients"]])
    directions = run.rng.choice([["in", "out"], ["in"], ["out"]])
    run.say(f"       from {' and '.join(links)}, {' and '.join(directions)}")
    run.logs.excuse(node, "no answer")
    with run.network.partitioned(node, links, directions):
        time.sleep(run.rng.uniform(0.2, 1.5))
        if run.is_long(partition_node):
            within(SERVICE_SECONDS, run.probe.write, run.other_than(node))
            if "clients" not in links:
                run.probe.expect_no_database_writes(node)


def fail_over(run, node):
    """The standby is cut off first, so it lacks the commits that the primary has yet to confirm."""
    run.standby.wait_until_synchronous()
    run.standby.fall_behind()
    time.sleep(run.rng.uniform(0.5, 2))
    run.details["commits caught waiting for the standby"] += run.standby.count_waiting_commits()
    run.standby.take_over()
    run.database_url = run.lab.postgres.url(urlsplit(run.database_url).path[1:])
    for proxy in run.database_proxies.values():
        proxy.move_to_database(run.database_url)
    run.standby.build()


def read_slowly(run, node):
    with run.downloads.read_slowly(node, node.config["git"]["max_processes"]):
        within(60, run.probe.push_and_clone, node)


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


@contextmanager
def _frozen(node):
    server = psutil.Process(node.process.pid)
    with ExitStack() as thaw:
        _signal(server.suspend)
        thaw.callback(_signal, server.resume)
        for child in server.children(recursive=True):
            _signal(child.suspend)
            thaw.callback(_signal, child.resume)
        yield


def _signal(send):
    with suppress(psutil.NoSuchProcess):
        send()


@contextmanager
def _blackholed(run, proxies):
    """Afterwards, what was held back either arrives late or is lost."""
    seconds, is_lost = run.rng.uniform(0.2, 1.5), run.rng.random() < 0.5
    for proxy in proxies:
        proxy.blackhole()
    try:
        time.sleep(seconds)
        yield
    finally:
        for proxy in proxies:
            if is_lost:
                proxy.cut()
            proxy.resume()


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
    freeze_node,
    damage_cache,
    crash_postgres,
    crash_s3,
    blackhole_database,
    blackhole_s3,
    make_database_read_only,
    read_slowly,
    disconnect_mid_body,
    stall_mid_body,
    compact,
    back_up,
]
# These change how the whole run is set up: in network namespaces, and with a standby.
CLUSTER_FAULTS = [partition_node, fail_over]
