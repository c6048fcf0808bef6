"""The monorepo's webhooks, from a server that has no capture."""

import asyncio
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from monotrunk.config import parse_config
from monotrunk.monorepo.feed.change_list_events import announce
from monotrunk.storage.database import open_database
from monotrunk.webhooks.outbox import Outbox
from tests.support.contract import validator_for
from tests.webhooks.receiver import Receiver
from tests.webhooks.test_delivery import KEY, is_signed, wait_for_empty_outbox

EVENTS = ["repo.push", "cl.opened", "cl.merged"]
GIT_PATHS = {
    "all": ["/"],
    "pay": ["/project/pay/", "/project/pay/api"],
    "two": ["/doc", "/release"],
    "none": [],
}


def config(receiver):
    targets = [
        {"id": name, "url": f"{receiver.url}/{name}", "secret": f"hex:{KEY.hex()}"}
        | {"events": EVENTS, "git_paths": paths}
        for name, paths in GIT_PATHS.items()
    ]
    return {"agent_capture": None, "storage_events": {"enabled": True, "targets": targets}}


@pytest.fixture(scope="module")
def receiver():
    with closing(Receiver().start()) as receiver:
        yield receiver


@pytest.fixture(scope="module")
def server(make_server, receiver):
    return make_server(config(receiver))


def checked(server, entry, delivery):
    """The envelope, which must be signed and be what the contract's entry says."""
    body = server.document["webhooks"][entry]["post"]["requestBody"]
    schema = body["content"]["application/json"]["schema"]
    validator_for(server.document, schema).validate(delivery.envelope)
    assert is_signed(delivery)
    return delivery.envelope


def test_change_list_events_are_sent_if_their_transaction_commits(server, receiver):
    outbox = Outbox(parse_config(server.config))
    fields = {"branch": "topic", "title": "Refund", "owner": "agent", "head": "a" * 40}

    async def queue(database, event, link, path, fails=False, **more):
        change_list = SimpleNamespace(link=link, path=path, **fields)
        with suppress(InterruptedError):
            async with database.transaction() as transaction:
                await announce(outbox, transaction, event, change_list, "lead", **more)
                if fails:
                    raise InterruptedError

    async def queue_all():
        async with open_database(server.database_url, 1, 2) as database:
            await queue(database, "cl.opened", "ABOVE", "/project")
            await queue(database, "cl.opened", "BESIDE", "/project/payroll")
            await queue(database, "cl.opened", "UNDONE", "/doc", fails=True)
            await queue(database, "cl.closed", "UNWANTED", "/doc")
            await queue(database, "cl.merged", "BELOW", "/doc/a", merge_commit="b" * 40)

    asyncio.run(queue_all())
    wait_for_empty_outbox(server)

    sent = {
        (each.path, each.envelope["data"]["link"]): checked(server, "changeListChanged", each)
        for each in receiver.deliveries
        if each.envelope["event_type"].startswith("cl.")
    }
    assert sent.keys() == {
        *(("/all", link) for link in ("ABOVE", "BESIDE", "BELOW")),
        ("/pay", "ABOVE"),
        ("/two", "BELOW"),
    }
    merged = sent["/two", "BELOW"]
    assert (merged["event_type"], merged["scope"]["repo_path"]) == ("cl.merged", "/doc/a")
    assert merged["data"] == fields | {
        "link": "BELOW",
        "path": "/doc/a",
        "actor": "lead",
        "comment_id": None,
        "merge_commit": "b" * 40,
    }
