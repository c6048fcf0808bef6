"""A node that stops without closing its connections, at each point where it can hold a lock."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.capture.support import Producer, capture_config, event
from tests.monorepo.api import Api
from tests.support import wait_until
from tests.support.postgres import run_sql
from tests.support.proxy import Proxy

PROMISED_SECONDS = 15
WAITING = """
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'
"""


class Stall:
    """Silences the first connection to send `marker`, after passing on `kept(data)`.

    It must have sent `after` by then, since a new connection runs transactions of its own.
    """

    def __init__(self, proxy, marker, kept, after):
        self.has_happened = False
        self._marker, self._kept, self._after = marker, kept, after
        self._armed = set()
        proxy.tamper = self._tamper

    def _tamper(self, link, data, is_request):
        if self._after in data:
            self._armed.add(link)
        if self.has_happened or not (is_request and link in self._armed and self._marker in data):
            return data
        self.has_happened = True
        link.flowing.clear()
        return self._kept(data)


@pytest.mark.parametrize("is_pooled", [False, True], ids=["direct", "pgbouncer"])
def test_other_nodes_write_again_and_keep_their_pool(lab, through_pgbouncer, is_pooled):
    direct = lab.new_owned_database()
    url = through_pgbouncer(direct) if is_pooled else direct
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(32))
        proxy = stack.enter_context(Proxy.to_database(url))
        config = capture_config() | {"database": {"db_url": url, "max_connection": 5}}
        live = stack.enter_context(lab.server(config))
        frozen = lab.server({"database": {"db_url": proxy.url}}, beside=live)
        stack.callback(frozen.kill)
        producer, doomed = Producer(live), Producer(frozen)
        producer.http.timeout = doomed.http.timeout = PROMISED_SECONDS
        *held, free = (producer.new_session() for _ in range(4))

        def stall(marker, kept, call, *arguments, after=b""):
            stalled = Stall(proxy, marker, kept, after)
            threads.submit(call, *arguments)
            wait_until(lambda: stalled.has_happened)

        def lose_event(session, marker, kept, after=b""):
            lost = event("0:0", "never stored")
            stall(marker, kept, doomed.at(session.id).events, lost, after=after)

        # Between preparing a statement and running it; in the middle of sending one; idle.
        lose_event(held[0], b"INSERT INTO agent_capture_event", lambda data: data)
        lose_event(held[1], b"never stored", lambda data: data[: data.index(b"never stored")])
        lose_event(held[2], b"COMMIT", lambda data: b"", after=b"never stored")
        stall(b"monorepo_audit", lambda data: data, Api(frozen).create, "/project", "lost")
        frozen.process.send_signal(signal.SIGSTOP)

        writes = [
            threads.submit(session.events, event(f"0:{number}"))
            for number in range(7)
            for session in held
        ]
        api = Api(live, timeout=PROMISED_SECONDS)
        writes.append(threads.submit(api.create, "/project", "kept"))
        wait_until(lambda: len(run_sql(direct, WAITING)) >= 2)
        assert free.events(event("0:0")).status_code == 200
        # The session that was frozen last is still locked, so the pool had room meanwhile.
        assert not any(write.done() for write in writes[2 :: len(held)])

        assert {write.result().status_code for write in writes} == {200}
        assert {"kept", "lost"}.intersection(api.names("/project")) == {"kept"}
        assert [len(session.items("/events")) for session in held] == [7, 7, 7]
