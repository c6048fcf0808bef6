"""Event batches: de-duplication, the order of their checks, and reading them back."""

import json

import pytest

from tests.capture.support import Producer, capture_config, event, ok, refusal

CONFLICT = (409, "conflict")
MIB = 1024 * 1024
ELEVEN = [event(f"1:{offset}") for offset in range(11)]
HUGE = event("2:0", "x" * MIB)


def uids(session, **query):
    return [item["event_uid"] for item in session.items("/events", **query)]


def test_events_come_back_in_transcript_order_however_they_arrived(server, session):
    ok(session.events(event("1:5"), event("0:100"), event(f"{2**63 - 1}:{2**63 - 1}")))
    ok(session.events(event("0:20"), event("00:20"), event("0:3")))
    expected = ["0:3", "0:20", "00:20", "0:100", "1:5", f"{2**63 - 1}:{2**63 - 1}"]
    seen, cursor = [], ""
    while cursor is not None:
        page = ok(session.get("/events", limit=2, cursor=cursor))
        assert page["items"]
        seen += [item["event_uid"] for item in page["items"]]
        cursor = page["next_cursor"]
    assert seen == expected
    streams = server.sql(
        "SELECT stream_kind, generation, byte_offset FROM agent_capture_source_stream"
        " WHERE capture_id = $1 AND generation < 2 ORDER BY generation",
        session.id,
    )
    assert list(map(tuple, streams)) == [("jsonl", 0, 100), ("jsonl", 1, 5)]


def test_a_batch_that_takes_several_statements_is_stored_whole_or_not_at_all(session):
    batch = [event(f"{n % 2}:{100 - n}", f"{n}" + "x" * 600_000) for n in range(9)]
    ok(session.events(batch[-1]))
    assert refusal(session.events(*batch[:-1], batch[-1] | {"payload": 1})) == CONFLICT
    assert uids(session) == ["0:92"]
    ok(session.events(*batch))
    stored = {item["event_uid"]: item["payload"] for item in session.items("/events")}
    assert stored == {each["event_uid"]: each["payload"] for each in batch}


@pytest.fixture
def roomy_session(lab, through_pgbouncer):
    """Takes batches that are long enough for COPY, which must also pass a pooler."""
    database = {"db_url": through_pgbouncer(lab.new_owned_database())}
    with lab.server(capture_config() | {"database": database}) as server:
        yield Producer(server).new_session()


def test_long_runs_of_events_are_stored_once_wherever_they_start(roomy_session):
    def run(offsets, generation=0):
        fields = {"native_id": "é", "lifecycle_seq": 3}
        return [event(f"{generation}:{n}", {"n": n, "t": "é\0\\"}) | fields for n in offsets]

    session = roomy_session
    ok(session.events(*run(range(163, 99, -1))))
    assert refusal(session.events(event("0:163", "other"), *run(range(164, 230)))) == CONFLICT
    for batch in (run(range(163, 230)), run(range(100)), run(range(230, 300)) + run([0], 1)):
        ok(session.events(*batch))
    ok(session.events(*run(range(1, 70), 1)))
    expected = run(range(300)) + run(range(70), 1)
    first = ok(session.get("/events", limit=200))
    stored = first["items"] + session.items("/events", limit=200, cursor=first["next_cursor"])
    assert [{name: item[name] for name in expected[0]} for item in stored] == expected


def test_kinds_are_kept_or_become_unknown(session):
    kinds = ["message", "tool", "tool_call", "tool_result", "thinking", "system", "novel"]
    batch = [
        event(f"0:{n}", n, kind, native_id="n", lifecycle_seq=-n) for n, kind in enumerate(kinds)
    ]
    ok(session.events(*batch))
    batch[-1]["event_kind"] = "unknown"
    items = session.items("/events")
    assert [{name: item[name] for name in batch[0]} for item in items] == batch
    assert uids(session, kind="unknown") == ["0:6"]
    assert session.get("/events", kind="novel").status_code == 400


def test_a_page_ends_once_it_holds_8_mib(session):
    for start in (0, 5):
        ok(session.events(*(event(f"0:{n}", "x" * 1_000_000) for n in range(start, start + 5))))
    page = ok(session.get("/events"))
    assert len(page["items"]) == 9
    assert uids(session, cursor=page["next_cursor"]) == ["0:9"]


def test_a_replay_is_recognized_however_it_is_spelled(session):
    ok(session.events(event("0:0", {"a": "é", "b": 1}), batch_id="b"))
    respelled = rb"""{"events": [{"payload": {"b": 1, "a": "\u00e9"}, "native_id": null,
        "event_kind": "message", "event_uid": "0:0"}], "completeness": null, "batch_id": "b"}"""
    assert ok(session.post("/events:batch", content=respelled)) == {"accepted": True}
    assert uids(session) == ["0:0"]


@pytest.mark.parametrize(
    "change",
    [
        {"events": [event("0:0", "changed", "odd")]},
        {"events": [event("0:0", kind="other")]},
        {"events": [event("0:0", kind="odd", lifecycle_seq=1)]},
        {"completeness": "complete"},
        {"completeness": "bogus"},
        {"events": 5},
        {"surprise": 1},
    ],
)
def test_a_reused_batch_id_conflicts_before_any_field_is_judged(session, change):
    body = {"batch_id": "b", "events": [event("0:0", kind="odd")]}
    ok(session.post("/events:batch", body))
    assert refusal(session.post("/events:batch", body | change)) == CONFLICT


def test_keys_are_per_session_and_operation_and_the_header_is_not_one(agent, session):
    body, headers = {"batch_id": "b", "events": [event("0:0")]}, {"idempotency-key": "k"}
    ok(session.post("/events:batch", body, headers=headers))
    ok(session.post("/events:batch", {"batch_id": "c", "events": [event("0:1")]}, headers=headers))
    ok(session.file_ops(batch_id="b"))
    ok(agent.new_session().events(event("0:0", "other"), batch_id="b"))
    assert uids(session) == ["0:0", "0:1"]


def test_a_known_uid_with_an_equal_payload_keeps_its_first_copy(session):
    ok(session.events(event("0:0", native_id="first"), event("0:0", native_id="second")))
    ok(
        session.events(
            event("0:0", kind="tool", native_id="third"), event("0:1", native_id="first")
        )
    )
    items = session.items("/events")
    assert [(item["event_kind"], item["native_id"]) for item in items] == [("message", "first")] * 2


@pytest.mark.parametrize(
    ("events", "more", "status", "message"),
    [
        ([event("0:0", "changed"), event("0:1", extra=1)], {}, 400, "extra"),
        ([{"event_uid": "0:1", "event_kind": "message"}], {}, 400, "payload"),
        ([event(5)], {}, 400, "event_uid"),
        ([event("0:1", kind="a\0")], {}, 400, "event_kind"),
        ([event("0:1", lifecycle_seq=2**63)], {}, 400, "lifecycle_seq"),
        ([event("0:1", lifecycle_seq=-(2**63) - 1)], {}, 400, "lifecycle_seq"),
        ([event("0:1", lifecycle_seq=True)], {}, 400, "lifecycle_seq"),
        ([event("0:1"), event("0:0", "changed")], {}, 409, "conflict"),
        ([event("0:1"), event("0:1", "changed")], {}, 409, "conflict"),
        ([*ELEVEN, event("0:0", "changed")], {"completeness": "x"}, 409, "conflict"),
        (ELEVEN, {"completeness": "truncated"}, 400, "invalid completeness"),
        ([event("bad"), *ELEVEN], {}, 413, "events batch exceeds max_events_per_batch"),
        ([event("0:0", "changed")] * 10_001, {}, 413, "exceeds max_events_per_batch"),
        ([event("bad"), HUGE], {}, 400, "invalid event_uid"),
        ([HUGE, event("bad")], {}, 413, "event exceeds max_event_bytes"),
    ],
)
def test_checks_run_in_order_and_a_refusal_leaves_nothing(session, events, more, status, message):
    ok(session.events(event("0:0")))
    actual_status, actual_message = refusal(session.events(*events, batch_id="b", **more))
    assert actual_status == status
    assert message in actual_message
    ok(session.events(batch_id="b"))
    assert uids(session) == ["0:0"]


@pytest.mark.parametrize("body", [{}, {"batch_id": ""}, {"batch_id": 5}, {"batch_id": None}])
def test_a_batch_id_is_required(session, body):
    for path in ["/events:batch", "/file-ops:batch"]:
        assert refusal(session.post(path, body)) == (400, "batch_id required")


def test_a_malformed_uid_is_400_whatever_it_says(session):
    malformed = [
        "",
        "0",
        "0:",
        "-1:0",
        "0:0\n",
        "0:0:0",
        "\u0661:0",
        f"0:{2**63}",
        "0:" + "0" * 255,
    ]
    for uid in [*malformed, "ingest receipt fingerprint conflict"]:
        assert refusal(session.events(event(uid))) == (400, "invalid event_uid")


def test_an_event_may_be_exactly_max_event_bytes(session):
    empty = event("0:0", "é", native_id=None, lifecycle_seq=None)
    room = MIB - len(json.dumps(empty, separators=(",", ":"), ensure_ascii=False).encode())
    assert session.events(event("0:0", "é" + "x" * (room + 1))).status_code == 413
    ok(session.events(event("0:0", "é" + "x" * room)))
