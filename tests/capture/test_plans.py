"""Searches must not get dearer as unrelated sessions pile up."""

import json
from datetime import UTC, datetime

import pytest

from monotrunk.storage.database import query_text
from tests.capture.support import Producer, capture_config, event, file_op, ok

# A scan of the unrelated sessions or of their file operations reads several hundred.
MOST_PAGES = 60


@pytest.fixture(scope="module")
def crowded(make_server):
    server = make_server(capture_config())
    wanted = Producer(server).new_session("/wanted/app", started_at="2030-01-01T00:00:00Z")
    ok(wanted.events(event("0:0")))
    ok(wanted.file_ops(file_op("src/a.py")))
    server.sql("""
        WITH sessions AS (
            INSERT INTO agent_capture_session
                (deployment_id, tenant_id, repo_id, producer_id, session_kind, client_session_id)
            SELECT 'default', 'default', '/other/' || n, 'other', 'external_capture', n
            FROM generate_series(1, 20000) AS n
            RETURNING id, repo_id
        ), events AS (
            INSERT INTO agent_capture_event (capture_id, event_uid, generation, byte_offset,
                event_kind, payload_fingerprint, payload_bytes, payload)
            SELECT id, '0:0', 0, 0, 'message', '', 1, '0' FROM sessions
        )
        INSERT INTO agent_capture_file_op (capture_id, source_event_uid, op, path, monorepo_path)
        SELECT id, '0:0', 'write', 'a.py', repo_id || '/a.py/' FROM sessions
    """)
    server.sql("ANALYZE")
    return server


@pytest.mark.parametrize(
    ("path", "producer", "since", "file", "rows"),
    [
        ("/", None, None, None, 5),
        ("/wanted/", None, None, None, 1),
        ("/", "agent", None, None, 1),
        ("/", None, datetime(2030, 1, 1, tzinfo=UTC), None, 1),
        ("/", None, None, "/wanted/app/src/", 1),
        ("/", "other", None, "/other/7/a.py/", 1),
    ],
)
def test_a_search_reads_few_pages(crowded, path, producer, since, file, rows):
    name = "capture/session_search_by_file" if file else "capture/session_search"
    arguments = ["default", "default", [path], path, producer, since, 2**63 - 1, 5, None]
    assert_cheap(crowded, name, [*arguments, None, None, *([file, None] if file else [])], rows)


@pytest.mark.parametrize(
    ("active_since", "name"), [(datetime(2030, 1, 1, tzinfo=UTC), None), (None, "77")]
)
def test_so_does_one_by_activity_or_name(crowded, active_since, name):
    arguments = ["default", "default", ["/"], "/", None, None, 2**63 - 1, 5, None]
    assert_cheap(crowded, "capture/session_search", [*arguments, active_since, name], 1)


def test_so_does_looking_for_sub_agents(crowded):
    arguments = ["default", "default", [1, 2], ["/"], None, None, False, 0, 5]
    assert_cheap(crowded, "capture/session_list_sub_agents", arguments, 0)


def assert_cheap(server, name, arguments, rows):
    explain = f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON)\n{query_text(name)}"
    [(report,)] = server.sql(explain, *arguments)
    plan = json.loads(report)[0]["Plan"]
    assert plan["Actual Rows"] == rows
    assert plan["Shared Hit Blocks"] + plan["Shared Read Blocks"] < MOST_PAGES
