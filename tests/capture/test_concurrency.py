"""Identical requests at the same moment, on a server with two workers."""

import asyncio

import pytest

from tests.capture.support import (
    PREFIX,
    Producer,
    event,
    file_op,
    ok,
    secret,
    session_url,
    unique,
)

pytestmark = pytest.mark.anyio
CROWD = 32


async def crowd(server, method, url, bodies):
    async with server.async_client(secret("agent"), PREFIX) as http:
        return await asyncio.gather(*(http.request(method, url, json=body) for body in bodies))


async def one_answer(server, method, url, body):
    answers = [ok(response) for response in await crowd(server, method, url, [body] * CROWD)]
    assert answers == answers[:1] * CROWD
    return answers[0]


async def test_each_write_route_stores_one_result(on_each_store):
    server, _ = on_each_store
    repo, content = unique(), unique().encode()
    put = {"session_kind": "external_capture"}
    created = await one_answer(server, "PUT", session_url(repo, "s"), put)
    agent = Producer(server)
    session, url = agent.at(created["capture_id"]), f"/sessions/{created['capture_id']}"

    staged = await crowd(server, "POST", f"{url}/blobs/staging", ["same"] * CROWD)
    assert len({ok(response)["lease_id"] for response in staged}) == CROWD

    finalize = f"{url}/blobs/{session.stage(content)}/finalize"
    digest = (await one_answer(server, "POST", finalize, {"generation": 0}))["digest"]
    for path, body in [
        ("events:batch", {"batch_id": "b", "events": [event("0:0")]}),
        ("file-ops:batch", {"batch_id": "b", "ops": [file_op(digest=digest)]}),
        ("checkpoints", {"checkpoint_id": "c", "transcript_digest": digest}),
    ]:
        await one_answer(server, "POST", f"{url}/{path}", body)

    assert agent.search(path=repo) == [session.id]
    assert [len(session.items(path)) for path in ["/events", "/file-ops", "/checkpoints"]] == [
        1
    ] * 3
    assert session.get("/transcript").content == content
    for table, rows in [("ingest_receipt", 5), ("blob_ref", 3), ("stream_blob", 1)]:
        count = f"SELECT count(*) FROM agent_capture_{table} WHERE capture_id = $1"
        assert server.sql(count, session.id)[0][0] == rows


async def test_many_sessions_committing_the_same_content_make_one_blob(on_each_store):
    server, _ = on_each_store
    agent, content = Producer(server), unique().encode()
    sessions = [agent.new_session() for _ in range(8)]
    urls = [f"/sessions/{each.id}/blobs/{each.stage(content)}/finalize" for each in sessions]
    async with server.async_client(secret("agent"), PREFIX) as http:
        [digest] = {ok(each)["digest"] for each in await asyncio.gather(*map(http.post, urls))}
    assert {each.get(f"/blobs/{digest}").content for each in sessions} == {content}


async def test_rival_batches_have_one_winner(on_disk):
    server, _ = on_disk
    session = Producer(server).new_session()
    bodies = [{"batch_id": f"b{n}", "events": [event("0:0", n)]} for n in range(CROWD)]
    responses = await crowd(server, "POST", f"/sessions/{session.id}/events:batch", bodies)
    statuses = [response.status_code for response in responses]
    assert sorted(statuses) == [200] + [409] * (CROWD - 1)
    assert [item["payload"] for item in session.items("/events")] == [statuses.index(200)]
