"""The monorepo's webhooks, from a server that has no capture."""

import asyncio
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest

from monotrunk.config import parse_config
from monotrunk.monorepo.feed.change_list_events import announce
from monotrunk.storage.database import open_database
from monotrunk.webhooks.outbox import Outbox
from tests.monorepo.api import Api, ok
from tests.monorepo.commits import commit, landed, write
from tests.monorepo.repositories import publish
from tests.support import wait_until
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


def wait_until_all_is_sent(server):
    behind = "SELECT 1 FROM monorepo_landing, monorepo_push_relay WHERE id > landing_id"
    wait_until(lambda: not server.sql(behind))
    wait_for_empty_outbox(server)


def pushes(server, receiver, target):
    sent = (each for each in receiver.deliveries if each.envelope["event_type"] == "repo.push")
    envelopes = [checked(server, "repoPushed", each) for each in sent if each.path == f"/{target}"]
    assert all(each["scope"]["repo_path"] == each["data"]["path"] for each in envelopes)
    return in_order(each["data"] for each in envelopes)


def in_order(items):
    return sorted(items, key=lambda item: (item["time"], item["path"], item["ref"]))


def feed(api, path):
    return landed(api.get("/changes", path=path))["items"]


def test_a_target_gets_the_feeds_items_for_its_paths(server, receiver, git):
    api = Api(server)
    publish(git, api, "/project/pay", {"main.py": "1"})
    ok(api.create("/project/payroll", "a"))
    ok(api.provision("/project/pay/api"))
    api.tip("/project/pay/api")
    ok(api.tag("/project/pay/api", "v1"))
    landed(commit(api, write("/doc/a"), write("/release/a")))
    publish(git, api, "/third-party/lib", {"lib.c": ""})
    wait_until_all_is_sent(server)

    assert len(feed(api, "/")) == 7
    assert pushes(server, receiver, "all") == in_order(feed(api, "/"))
    assert pushes(server, receiver, "two") == feed(api, "/doc") + feed(api, "/release")
    assert pushes(server, receiver, "none") == []
    # Its second path sees nothing that the first does not, so nothing comes twice.
    assert len(feed(api, "/project/pay/api")) == 2
    assert pushes(server, receiver, "pay") == feed(api, "/project/pay")


def test_a_landing_is_announced_after_a_crash_but_not_if_it_had_no_target(lab):
    with closing(Receiver().start()) as receiver, lab.server(config(receiver)) as server:
        api = Api(server)
        server.config["storage_events"]["enabled"] = False
        server.restart()
        ok(api.create("/doc", "unwatched"))
        server.config["storage_events"]["enabled"] = True
        server.restart()

        server.sql("ALTER TABLE agent_capture_webhook_outbox ADD CONSTRAINT jam CHECK (FALSE)")
        ok(api.create("/doc", "watched"))
        wait_until(lambda: '"chore":"push webhooks"' in server.log)
        server.kill()
        server.sql("ALTER TABLE agent_capture_webhook_outbox DROP CONSTRAINT jam")
        server.start()
        wait_until_all_is_sent(server)

        told = [item["changed_paths"] for item in pushes(server, receiver, "all")]
        assert told == [["/doc/watched"]]
