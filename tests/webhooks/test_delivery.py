"""Webhooks, against a real receiver."""

import hmac
import socket
import threading
from contextlib import closing
from pathlib import Path

import pytest

from monotrunk.webhooks.delivery import sign
from tests.capture.support import Producer, capture_config, event, file_op, ok
from tests.support import wait_until
from tests.support.contract import validator_for
from tests.webhooks.receiver import Receiver

KEY = bytes(range(32))
EVENTS, CHECKPOINT = "agent_capture.events.committed", "agent_capture.checkpoint.committed"


def target(receiver, name, **overrides):
    return {
        "id": name,
        "url": f"{receiver.url}/{name}",
        "secret": f"hex:{KEY.hex()}",
        "events": [EVENTS, CHECKPOINT],
        "agent_tenants": ["default"],
        "agent_repo_paths": ["/"],
    } | overrides


def config(*targets, **settings):
    return capture_config() | {"storage_events": {"enabled": True, "targets": targets} | settings}


def is_signed(delivery):
    signed = delivery.headers["X-Mega2-Timestamp"].encode() + b"." + delivery.body
    return (
        delivery.headers["X-Mega2-Signature"]
        == f"sha256={hmac.digest(KEY, signed, 'sha256').hex()}"
    )


def wait_for_empty_outbox(server):
    waiting = "SELECT 1 FROM agent_capture_webhook_outbox WHERE failed_at IS NULL"
    wait_until(lambda: not server.sql(waiting))


@pytest.fixture(scope="module")
def receiver():
    with closing(Receiver().start()) as receiver:
        yield receiver


@pytest.fixture(scope="module")
def server(make_server, receiver):
    return make_server(
        config(
            target(receiver, "all"),
            target(receiver, "team", events=[CHECKPOINT], agent_repo_paths=["/team/app"]),
            target(receiver, "elsewhere", agent_tenants=["second"]),
            max_in_flight=2,
            request_timeout_seconds=10,
        )
    )


@pytest.fixture
def agent(server):
    return Producer(server)


@pytest.fixture
def session(agent):
    return agent.new_session()


def test_the_signature_matches_the_published_vector():
    body = (
        b'{"schema_version":1,"event_id":"3f2b8c1e-5a47-4d09-9b6e-7c1d2e8f4a50",'
        b'"event_type":"agent_capture.checkpoint.committed","occurred_at":1700000000,'
        b'"source":"agent_capture","scope":{"tenant_id":"default","repo_path":"/team/app",'
        b'"oci_repository":null},"data":{"capture_id":"7","checkpoint_id":"cp-1",'
        b'"completeness":"incomplete","raw_committed":true}}'
    )
    expected = "sha256=9a69ffca96b6b7795abf467b116754f39afac91fa618fdf91b05ee76aff95090"
    assert sign(b"\x01" * 32, 1700000000, body) == expected


def test_only_new_events_and_checkpoints_are_announced(server, receiver, session):
    digest = session.upload(b"raw")
    for _ in range(2):
        ok(session.events(event("3:0"), event("1:0"), event("1:9"), batch_id="b"))
        ok(session.events(event("1:0")))
        ok(session.file_ops(file_op(uid="1:0")))
        ok(session.checkpoint("raw", transcript_digest=digest))
        ok(session.checkpoint("redacted", redacted_digest="x"))
    assert session.events(event("5:0"), event("1:0", "changed")).status_code == 409
    wait_for_empty_outbox(server)

    deliveries = receiver.received("/all", session)
    schema = validator_for(server.document, {"$ref": "#/components/schemas/WebhookEnvelope"})
    for delivery in deliveries:
        schema.validate(delivery.envelope)
        assert is_signed(delivery)
        assert delivery.headers["Content-Type"] == "application/json"
        assert delivery.headers["X-Mega2-Event-Id"] == delivery.envelope["event_id"]
        assert delivery.envelope["scope"]["repo_path"] == "/project"

    [(receipt_id,)] = server.sql(
        "SELECT id::text FROM agent_capture_ingest_receipt"
        " WHERE capture_id = $1 AND idempotency_key = 'b'",
        session.id,
    )
    common = {"capture_id": str(session.id), "completeness": "incomplete"}
    batch = common | {"receipt_id": receipt_id, "stream_kind": "external_capture"}
    expected = [
        (EVENTS, batch | {"generation": 1, "new_event_count": 2}),
        (EVENTS, batch | {"generation": 3, "new_event_count": 1}),
        (CHECKPOINT, common | {"checkpoint_id": "raw", "raw_committed": True}),
        (CHECKPOINT, common | {"checkpoint_id": "redacted", "raw_committed": False}),
    ]
    sent = [(each.envelope["event_type"], each.envelope["data"]) for each in deliveries]
    assert len(sent) == len(expected)
    assert all(item in sent for item in expected)


@pytest.mark.parametrize(
    ("repo", "count"), [("/team/app", 1), ("/team/app/lib", 1), ("/team/apple", 0), ("/", 0)]
)
def test_a_target_gets_what_it_subscribed_to(server, receiver, agent, repo, count):
    session = agent.new_session(repo)
    ok(session.events(event("0:0")))
    ok(session.checkpoint(redacted_digest="x"))
    wait_for_empty_outbox(server)
    everything, team = receiver.received("/all", session), receiver.received("/team", session)
    assert (len(everything), len(team), receiver.received("/elsewhere", session)) == (2, count, [])
    assert {each.body for each in team} <= {each.body for each in everything}


def test_anything_but_2xx_is_retried_unchanged(server, receiver, session, monkeypatch):
    statuses = iter([307, 200])
    monkeypatch.setattr(receiver, "decide", lambda _: next(statuses))
    ok(session.events(event("0:0")))
    wait_for_empty_outbox(server)
    first, second = receiver.received("/all", session)
    assert first.body == second.body
    assert receiver.received("/redirected", session) == []
    assert any(record.get("outcome") == "3xx" for record in server.log_records)
    assert receiver.url not in server.log
    assert KEY.hex() not in server.log


def test_a_stuck_target_is_bounded_and_delays_no_other(server, receiver, agent, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(
        receiver, "decide", lambda delivery: (delivery.path == "/team" or released.wait()) and 200
    )
    session = agent.new_session("/team/app")
    try:
        for _ in range(5):
            ok(session.checkpoint(redacted_digest="x"))
        wait_until(lambda: len(receiver.received("/team", session)) == 5)
        assert wait_until(lambda: len(receiver.received("/all", session)) == 2)
    finally:
        released.set()
    wait_for_empty_outbox(server)
    assert len(receiver.received("/all", session)) == 5


def test_a_webhook_outlives_a_dead_receiver_and_a_killed_server(lab):
    with closing(Receiver()) as receiver, lab.server(config(target(receiver, "all"))) as server:
        session = Producer(server).new_session()
        ok(session.checkpoint("old", redacted_digest="x"))
        ok(session.checkpoint("recent", redacted_digest="x"))
        wait_until(lambda: server.log.count('"outcome":"unreachable"') >= 2)
        server.kill()
        server.sql(
            "UPDATE agent_capture_webhook_outbox"
            " SET created_at = now() - interval '25 hours', next_attempt_at = 'infinity',"
            " attempts = 2"
            " WHERE body -> 'data' ->> 'checkpoint_id' = 'old'"
        )
        receiver.start()
        server.start()
        ok(session.checkpoint("recent", redacted_digest="x"))
        wait_for_empty_outbox(server)

        [delivery] = receiver.deliveries
        assert delivery.envelope["data"]["checkpoint_id"] == "recent"
        assert is_signed(delivery)
        assert len(server.sql("SELECT failed_at FROM agent_capture_webhook_outbox")) == 1
        wait_until(lambda: "gave up on webhooks" in server.log)


def test_an_old_webhook_is_not_given_up_during_its_first_attempt(lab):
    with closing(Receiver()) as receiver, lab.server(config(target(receiver, "all"))) as server:
        ok(Producer(server).new_session().checkpoint(redacted_digest="x"))
        server.kill()
        server.sql(
            "UPDATE agent_capture_webhook_outbox"
            " SET created_at = now() - interval '25 hours', next_attempt_at = now(), attempts = 0"
        )
        give_up = (Path(__file__).parents[2] / "sql/webhooks/outbox_give_up.sql").read_text()
        [scope] = server.sql("SELECT deployment_id, tenant_id FROM agent_capture_webhook_outbox")
        given_up = []
        receiver.decide = lambda _: given_up.append(server.sql(give_up, *scope, ["all"])) or 200
        receiver.start()
        wait_for_empty_outbox(server.start())
        assert given_up == [[]]


def test_shutdown_waits_for_a_delivery_under_way(lab):
    with closing(Receiver().start()) as receiver:
        server = lab.server(config(target(receiver, "all"), request_timeout_seconds=10))

        def answer_once_the_server_stops_listening(_):
            server.process.terminate()
            wait_until(lambda: not _is_listening(server))
            return 200

        receiver.decide = answer_once_the_server_stops_listening
        ok(Producer(server).new_session().checkpoint(redacted_digest="x"))
        assert server.process.wait(60) == 0
        assert server.sql("SELECT 1 FROM agent_capture_webhook_outbox") == []


def _is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0
