"""Tokens, the order of the opening checks, and what one tenant or producer sees of another."""

import pytest

from tests.capture.support import (
    PREFIX,
    Producer,
    capture_config,
    event,
    file_op,
    ok,
    refusal,
    secret,
    unique,
)
from tests.support import PUSH_TOKEN

LEASE = "0b7e6f52-8c1d-4a3e-9f20-5d4c3b2a1e90"
WRITES = [
    "/blobs/staging",
    f"/blobs/{LEASE}/finalize",
    "/events:batch",
    "/file-ops:batch",
    "/file-ops:batches",
    "/checkpoints",
]
READS = ["", "/events", "/file-ops", "/checkpoints", "/transcript", f"/blobs/sha256:{'0' * 64}"]
NOT_FOUND = (404, "not found")


def test_every_route_checks_the_token_before_anything_else(server):
    anonymous = server.client()
    paths = {path: item for path, item in server.document["paths"].items() if PREFIX in path}
    routes = [(method, path) for path, item in paths.items() for method in item]
    assert len(routes) == 20
    for method, path in routes:
        response = anonymous.request(method, path.format_map(_Broken()), content=b"{")
        assert response.status_code == 401
        assert response.json() == {
            "error": {"code": "unauthorized", "message": "invalid ingest token"}
        }


class _Broken(dict):
    def __missing__(self, key):
        return "%ff"


@pytest.mark.parametrize(
    ("authorization", "status"),
    [
        (f"Bearer {secret('agent')}", 200),
        (f"bEARER {secret('agent')}", 200),
        (f"Basic {secret('agent')}", 401),
        (secret("agent"), 401),
        ("Bearer", 401),
        (f"Bearer {secret('agent')}x", 401),
        (f"Bearer {PUSH_TOKEN}", 401),
        (b"Bearer \xff", 401),
    ],
)
def test_only_a_bearer_ingest_token_is_accepted(server, authorization, status):
    response = server.client().get(f"{PREFIX}/discovery", headers={"authorization": authorization})
    assert response.status_code == status
    assert status == 401 or response.json() == {"raw_accepted": True}


def test_limits_are_the_configured_ones(agent):
    assert ok(agent.http.get("/limits")) == {
        "max_blob_bytes": 1000,
        "max_events_per_batch": 10,
        "max_event_bytes": 1024 * 1024,
        "max_batch_bytes": 8 * 1024 * 1024,
        "max_file_blobs_per_session": 2,
    }


@pytest.mark.parametrize("capture_id", ["x", "1.0", "%201", "%ff", "%00", "%D9%A1", str(2**63)])
def test_a_capture_id_must_be_an_int(agent, capture_id):
    assert refusal(agent.at(capture_id).get()) == (400, "invalid capture_id")


@pytest.mark.parametrize("capture_id", [0, -1, 2**63 - 1])
def test_an_unknown_session_is_404_whatever_the_body(agent, capture_id):
    for path in WRITES:
        assert refusal(agent.at(capture_id).post(path, content=b"{" * 70_000)) == NOT_FOUND


def test_another_producers_session_looks_unknown(server, session):
    stranger = Producer(server, "other").at(session.id)
    for path in READS:
        assert refusal(stranger.get(path)) == NOT_FOUND
    for path in WRITES:
        assert refusal(stranger.post(path, {})) == NOT_FOUND


def test_read_all_reads_but_does_not_write(server, session):
    auditor = Producer(server, "auditor").at(session.id)
    assert ok(auditor.get()) == ok(session.get())
    for path in WRITES:
        assert refusal(auditor.post(path, {})) == NOT_FOUND


@pytest.mark.parametrize(
    ("repo", "status"),
    [
        ("/team/app", 200),
        ("/team/app/lib", 200),
        ("/team/tool_s", 200),
        ("/team/toolXs", 404),
        ("/team/apple", 404),
        ("/team", 404),
        ("/", 404),
    ],
)
def test_a_token_covers_whole_components(server, agent, repo, status):
    team = Producer(server, "team")
    assert team.put(repo).status_code == status
    assert team.at(agent.new_session(repo).id).get().status_code == status
    listing = team.http.get(f"/repos/{repo.replace('/', '%2F')}/sessions")
    assert listing.status_code == status


@pytest.mark.parametrize(
    ("name", "repo", "status"),
    [
        ("agent", "/project", 200),
        ("auditor", "/project", 200),
        ("other", "/project", 400),
        ("team", "/team/app", 400),
    ],
)
def test_a_digest_can_be_cited_only_by_who_may_read_it(server, session, name, repo, status):
    digest = session.upload(unique().encode())
    citing = Producer(server, name).new_session(repo)
    ok(citing.events(event("0:0")))
    assert citing.get(f"/blobs/{digest}").status_code == 404
    assert citing.checkpoint(transcript_digest=digest).status_code == status
    assert citing.file_ops(file_op(digest=digest)).status_code == status
    assert citing.get(f"/blobs/{digest}").status_code == (200 if status == 200 else 404)


@pytest.mark.parametrize("setting", ["tenant_id", "deployment_id"])
def test_tenants_and_deployments_share_nothing(lab, server, agent, setting):
    repo, content = f"/{unique()}", unique().encode()
    ours = agent.new_session(repo, "same")
    digest, lease_id = ours.upload(content), ours.stage(b"open")
    ok(ours.events(event("0:0")))
    ok(ours.file_ops(file_op()))
    with lab.server(capture_config(**{setting: "second"}), beside=server) as neighbour:
        auditor = Producer(neighbour, "auditor")
        assert refusal(auditor.at(ours.id).get()) == NOT_FOUND
        assert auditor.search() == auditor.search(file=repo) == []
        assert ok(auditor.http.get(f"/repos{repo}/sessions"))["items"] == []

        theirs = Producer(neighbour).new_session(repo, "same")
        assert theirs.id != ours.id
        assert refusal(theirs.finalize(lease_id)) == NOT_FOUND
        assert theirs.checkpoint(transcript_digest=digest).status_code == 400
        assert "second" in ok(theirs.finalize(theirs.stage(content)))["object_key"].split("/")

        refused = neighbour.admin("tombstone", ours.id, "--erase", check=False)
        assert (refused.returncode, "no capture" in refused.stderr) == (1, True)
    assert ours.get(f"/blobs/{digest}").content == content


@pytest.mark.parametrize("form", ["open", "review"])
def test_the_routes_exist_only_when_capture_is_enabled(lab, form):
    with lab.server(form=form) as server:
        response = server.client(secret("agent")).get(f"{PREFIX}/discovery")
        assert (response.status_code, response.content) == (404, b"")
        assert not [path for path in server.document["paths"] if PREFIX in path]


def test_open_pushes_do_not_open_capture(lab):
    with lab.server(capture_config(enabled=True), form="open") as server:
        assert server.client().get(f"{PREFIX}/discovery").status_code == 401
        ok(Producer(server).http.get("/discovery"))
