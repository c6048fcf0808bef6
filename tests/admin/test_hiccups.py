"""Long commands outlast a store that stumbles, and time limits that are meant for requests."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import asyncpg
import pytest

from tests.admin.contents import fill
from tests.capture.support import capture_config
from tests.support import Git, wait_until
from tests.support.proxy import Proxy

LIMITS = dict.fromkeys(
    ["statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout"], "200ms"
)
_BODY = b"<Error><Code>SlowDown</Code></Error>"
SLOW_DOWN = b"HTTP/1.1 503 Slow Down\r\nContent-Length: %d\r\n\r\n%b" % (len(_BODY), _BODY)
WAITED_LONG = """
    SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'
        AND query_start < now() - interval '400 ms'
"""


class Stumbles:
    """Throttles the first two requests of each method, and cuts the first large download."""

    def __init__(self):
        self.left = {b"HEAD": 2, b"GET": 2, b"PUT": 2, b"DELETE": 2}
        self.has_cut = False

    def __call__(self, link, data, is_request):
        if is_request:
            method = data.partition(b" ")[0]
            if self.left.get(method):
                self.left[method] -= 1
                link.client.sendall(SLOW_DOWN.removesuffix(_BODY if method == b"HEAD" else b""))
                link.cut()
        elif len(data) > 10_000 and not self.has_cut:
            self.has_cut = True
            link.client.sendall(data[:5_000])
            link.cut()
        return data


class CutOnce:
    def __init__(self, marker):
        self.marker = marker

    def __call__(self, link, data, is_request):
        if is_request and self.marker and self.marker in data:
            self.marker = None
            link.cut()
        return data


@pytest.fixture(scope="module")
def installation(lab, minio):
    """Makes a stopped installation whose role has time limits, and its two proxies."""
    with ExitStack() as stack:

        def make():
            database = stack.enter_context(Proxy.to_database(lab.new_owned_database(**LIMITS)))
            store, bucket = stack.enter_context(Proxy.to_http(minio.url)), minio.new_bucket()
            bucket["s3"]["endpoint_url"] = store.url
            stores = {"database": {"db_url": database.url}, "object_storage": bucket}
            return lab.server(capture_config() | stores, start=False), database, store

        yield make


@pytest.fixture(scope="module")
def source(lab, installation):
    server, database, store = installation()
    unlimited = {"database": {"db_url": f"{database.url}&statement_timeout=0"}}
    with lab.server(unlimited, beside=server) as filler:
        fill(filler, Git(lab.new_directory()))
    return server, database, store


@contextmanager
def locked(server, statement):
    with asyncio.Runner() as loop:
        connection = loop.run(asyncpg.connect(server.database_url))
        try:
            unlimited = "SET idle_in_transaction_session_timeout = 0"
            loop.run(connection.execute(f"{unlimited}; BEGIN; {statement}"))
            yield
        finally:
            connection.terminate()
            loop.run(asyncio.sleep(0))


def outlast_limits(server, statement, *command):
    with ThreadPoolExecutor() as threads:
        with locked(server, statement):
            running = threads.submit(server.admin, *command)
            wait_until(lambda: running.done() or server.sql(WAITED_LONG))
        return running.result()


def test_a_backup_and_its_restore_carry_on(source, installation, tmp_path):
    server, database, store = source
    store.tamper, database.tamper = Stumbles(), CutOnce(b'COPY "monorepo_audit"')
    outlast_limits(server, "LOCK TABLE git_ref", "backup", tmp_path)
    assert store.tamper.has_cut
    assert (store.tamper.left[b"GET"], database.tamper.marker) == (0, None)

    target, database, store = installation()
    store.tamper, database.tamper = Stumbles(), CutOnce(b'COPY "monorepo_audit"')
    migrating = "SELECT pg_advisory_xact_lock(hashtextextended('monotrunk migrations', 0))"
    outlast_limits(target, migrating, "restore", tmp_path)
    assert (sum(store.tamper.left.values()), database.tamper.marker) == (0, None)
    target.admin("check")


def test_a_check_and_the_migration_before_it_carry_on(source):
    server, database, store = source
    store.tamper, database.tamper = Stumbles(), CutOnce(b"FROM agent_capture_blob")
    outlast_limits(server, "LOCK TABLE storage_migration", "check")
    assert store.tamper.has_cut
    assert database.tamper.marker is None
    outlast_limits(server, "LOCK TABLE git_ref", "check")
