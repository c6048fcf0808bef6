"""What an idle server should not be holding."""

from contextlib import suppress

import psutil

from tests.support import wait_until


def leftovers(server):
    """Child processes, temporary files, open transactions and half-closed connections."""
    process = psutil.Process(server.process.pid)
    found = [f"child {child.pid}" for child in process.children(recursive=True)]
    scratch = [
        *server.data_dir.glob("cache/tmp/*/*"),
        *server.data_dir.glob("objects/.incoming/*"),
    ]
    found += [str(path) for path in scratch if path.name != "owner"]
    found += server.sql(
        "SELECT state, query FROM pg_stat_activity WHERE application_name = 'monotrunk'"
        " AND datname = current_database() AND state != 'idle'"
    )
    sockets = process.net_connections()
    return found + [each for each in sockets if each.status == psutil.CONN_CLOSE_WAIT]


def wait_for_no_leftovers(*servers):
    for server in servers:
        with suppress(TimeoutError):
            wait_until(lambda: not leftovers(server))  # noqa: B023
            continue
        raise AssertionError(f"left behind: {leftovers(server)}")
