"""The router, the keyring and each feature's admission, joined as the server joins them."""

import asyncio
import base64
import tomllib
from functools import partial

import httpx
import pytest

from monotrunk.auth.handlers.identity import caller_of, identify
from monotrunk.auth.keyring import Keyring
from monotrunk.auth.token_cache import TokenCache
from monotrunk.config.loading import parse_config
from monotrunk.monorepo.access import Access
from monotrunk.web.contract import load_contract
from monotrunk.web.errors import ApiError
from monotrunk.web.responses import json_response
from monotrunk.web.router import Api, Router

SETTINGS = """
[monorepo]
push_policy = "trunk"
[git]
push_auth = "token"
push_tokens = [{name = "pusher", token = "push-secret", paths = ["/project/a"]}]
[agent_capture]
enabled = true
ingest_tokens = [{name = "agent", token = "ingest-secret"}]
"""
SECURED, OPEN = "/api/v1/tree", "/api/v1/status"


def keyring(config):
    return Keyring(config, TokenCache(database=None))  # No issued token is offered here.


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    return parse_config(tomllib.loads(SETTINGS), tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="module")
def contract():
    return load_contract(frozenset({"trunk", "anonymous-reads"}))


@pytest.fixture
def get(config, contract):
    async def get(handler, path, **headers):
        api = Api({operation.id: handler for operation in contract.operations})
        router = Router(contract, [api], partial(identify, keyring(config)), body_timeout=5)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(router)) as client:
            return await client.get(f"http://127.0.0.1{path}", headers=headers)

    return lambda *arguments, **headers: asyncio.run(get(*arguments, **headers))


async def careless(_):
    return json_response("private")


async def name_caller(request):
    return json_response(caller_of(request).name)


def basic(password):
    return "Basic " + base64.b64encode(f"anyone:{password}".encode()).decode()


def test_a_secured_operation_that_never_asked_who_is_calling_fails(get, caplog):
    response = get(careless, SECURED, authorization="Bearer push-secret")
    assert (response.status_code, response.text) == (500, "Internal server error")
    assert [each.operation for each in caplog.records if each.levelname == "ERROR"] == ["getTree"]


def test_an_open_operation_need_not_ask(get):
    assert get(careless, OPEN).status_code == 200


def test_a_refusal_may_come_before_asking(get):
    async def refuse(_):
        return json_response("malformed", 400)

    assert get(refuse, SECURED).status_code == 400


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("Bearer push-secret", "pusher"),
        (basic("push-secret"), "pusher"),
        ("bearer  ingest-secret", "agent"),
        (basic("ingest-secret"), "anonymous"),
        ("Bearer unknown", "anonymous"),
        ("Basic not-base64", "anonymous"),
        ("Token push-secret", "anonymous"),
        ("", "anonymous"),
    ],
)
def test_the_header_decides_the_caller(get, header, name):
    assert get(name_caller, SECURED, authorization=header).json() == name


def test_a_caller_admitted_to_read_keeps_its_scope_for_a_later_write(config):
    access = Access(config)
    reader = access.reader(asyncio.run(keyring(config).identify(b"push-secret", is_bearer=True)))
    assert reader.covers("/doc")
    writer = access.writer(reader)
    assert writer.covers("project/a/") and writer.covers("/project/a/b")
    assert not any(map(writer.covers, ["/doc", "/project/ab", "/project", "/", ""]))


def test_an_ingest_token_is_nobody_to_the_monorepo(config):
    access = Access(config)
    agent = asyncio.run(keyring(config).identify(b"ingest-secret", is_bearer=True))
    assert not access.reader(agent).has_token
    with pytest.raises(ApiError) as refusal:
        access.writer(agent)
    assert refusal.value.status == 401
