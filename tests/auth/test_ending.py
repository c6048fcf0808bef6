"""Revocation and expiry on every node, and what checking tokens costs the database."""

import asyncio
import time
from datetime import UTC, datetime, timedelta

import pytest

from monotrunk.auth.token_cache import TokenCache
from monotrunk.auth.token_secrets import digest, new_secret
from monotrunk.storage.chores import in_background
from monotrunk.storage.database import open_database
from tests.support import PUSH_TOKEN, wait_until
from tests.support.proxy import Proxy
from tests.support.tokens import admin_token, issue, issue_token

PROMISED_SECONDS = 2


@pytest.fixture(scope="module")
def nodes(make_server):
    first = make_server({"git": {"anonymous_access": False}})
    return first, make_server(beside=first)


@pytest.fixture(scope="module")
def admin(nodes):
    return nodes[0].client(admin_token(nodes[0]), "/api/v1")


def statuses(nodes, *secrets):
    """Of a route that relies on the keyring alone."""
    clients = [node.client(secret) for node in nodes for secret in secrets]
    return {client.get("/api/v1/agent-capture/discovery").status_code for client in clients}


def test_offboarding_ends_an_owners_tokens_on_every_node(nodes, admin):
    laptop, desktop, other = (issue(nodes[0], owner=name) for name in ("ann", "ann", "bob"))
    agent = nodes[1].client(laptop).post("/api/v1/tokens", json={"owner": "ann"}).json()["token"]
    assert nodes[0].client(laptop).delete("/api/v1/tokens?owner=ann").status_code == 403
    assert statuses(nodes, laptop, desktop, agent) == {200}
    assert admin.delete("/tokens", params={"owner": "ann"}).status_code == 204
    # The other node may still trust the token, but not for issuing another.
    assert nodes[1].client(laptop).post("/api/v1/tokens", json={"owner": "ann"}).status_code == 401
    time.sleep(PROMISED_SECONDS)
    assert statuses(nodes, laptop, desktop, agent) == {401}
    assert statuses(nodes, other) == {200}
    assert admin.delete("/tokens", params={"owner": "ann"}).status_code == 404
    assert admin.delete("/tokens").status_code == 400


@pytest.mark.anyio
async def test_no_token_escapes_a_revocation_that_it_races(nodes, admin):
    issuer = issue_token(nodes[0], owner="racer")
    async with nodes[1].async_client(issuer["token"], "/api/v1") as client:
        calls = [client.post("/tokens", json={"owner": "racer"}) for _ in range(30)]
        calls.insert(10, client.delete(f"/tokens/{issuer['id']}"))
        answers = await asyncio.gather(*calls)
    assert answers[10].status_code == 204
    assert admin.get("/tokens", params={"owner": "racer"}).json()["items"] == []


def test_a_token_in_use_ends_at_its_expiry(nodes):
    token = issue_token(nodes[0], owner="brief", expires_at="2999-01-01T00:00:00Z")
    end = datetime.now(UTC) + timedelta(seconds=3)
    nodes[0].sql("UPDATE auth_token SET expires_at = $1 WHERE id = $2", end, token["id"])
    assert statuses(nodes, token["token"]) == {200}
    while datetime.now(UTC) < end:
        statuses(nodes, token["token"])
        time.sleep(0.2)
    assert statuses(nodes, token["token"]) == {401}


def test_a_use_is_noted(nodes, admin):
    token = issue_token(nodes[0], owner="user")
    assert token["last_used_at"] is None
    assert statuses(nodes[1:], token["token"]) == {200}
    wait_until(lambda: admin.get("/tokens?owner=user").json()["items"][0]["last_used_at"], 30)


def test_an_outage_is_not_taken_for_a_bad_token(nodes, make_server):
    secret = issue(nodes[0])
    with Proxy.to_database(nodes[0].database_url) as proxy:
        node = make_server({"database": {"db_url": proxy.url}}, beside=nodes[0])
        assert statuses([node], secret) == {200}
        proxy.close()
        time.sleep(PROMISED_SECONDS)
        assert statuses([node], secret) == {503}
        assert statuses([node], PUSH_TOKEN, "mt_malformed") == {401}
        assert node.client(secret).get("/api/v1/status").status_code == 200
        node.kill()


@pytest.mark.anyio
async def test_a_crowd_and_a_flood_of_guesses_share_one_query(nodes):
    known = digest(issue(nodes[0], owner="crowd").encode())
    guesses = [digest(new_secret().encode()) for _ in range(500)]
    async with open_database(nodes[0].database_url, 1, 4) as database:
        fetch, queries = database.fetch, []
        database.fetch = lambda name, *values: queries.append(name) or fetch(name, *values)
        cache = TokenCache(database)
        async with in_background("tokens", cache.run_background):
            callers = await asyncio.gather(*map(cache.find, [known] * 500 + guesses))
    assert [each.name for each in callers] == ["crowd"] * 500 + ["anonymous"] * 500
    assert queries.count("auth/token_find") == 1
    assert list(cache._known) == [known]


def test_a_restored_backup_keeps_live_and_revoked_tokens_apart(nodes, admin, make_server, tmp_path):
    live, dead = issue_token(nodes[0]), issue_token(nodes[0])
    admin.delete(f"/tokens/{dead['id']}").raise_for_status()
    nodes[0].admin("backup", tmp_path / "backup")
    restored = make_server(start=False)
    restored.admin("restore", tmp_path / "backup")
    restored.start()
    assert [statuses([restored], each["token"]) for each in (live, dead)] == [{200}, {401}]
    assert issue_token(restored)["id"] > dead["id"]


@pytest.mark.parametrize("form", ["open", "review"])
def test_a_dead_token_is_refused_where_none_is_needed(make_server, form):
    server = make_server(form=form)
    token = issue_token(server)
    server.client(token["token"]).delete(f"/api/v1/tokens/{token['id']}").raise_for_status()
    for path in ("/api/v1/tree", "/project/info/refs?service=git-upload-pack"):
        for secret in (token["token"], new_secret(), "mt_cut-short"):
            response = server.client(secret).get(path)
            assert (response.status_code, "revoked or expired" in response.text) == (401, True)
        assert server.client("another-secret").get(path).status_code == 200
    entry = {"path": "/project", "name": "d", "is_directory": True}
    assert server.client(token["token"]).post("/api/v1/create-entry", json=entry).status_code == 401
    assert server.client(token["token"]).get("/api/v1/status").status_code == 200
