"""From an agent's branch to a merge, with stock Git, the docs' CI and the `review` commands."""

import json
from datetime import UTC, datetime

from click.testing import CliRunner

from monotrunk.cli.main import main
from monotrunk.client.reviews.api import ReviewApi
from tests.monorepo.api import ok
from tests.monorepo.ci_recipe import needs_recipe_tools, running_recipe
from tests.monorepo.repositories import unique
from tests.provenance.team import MONDAY, AgentSession, function
from tests.support import Git, wait_until
from tests.support.environment import clean_environment
from tests.support.tokens import issue
from tests.teamwork.team import propose, push, refused
from tests.webhooks.receiver import Receiver

TEST = "#!/bin/sh\ngrep -q round refund.py\n"
PROMPT = "Round refunds to cents"


def terminal(server, token, home):
    environment = clean_environment(home) | {
        "MONOTRUNK_SERVER": server.url,
        "MONOTRUNK_INGEST_TOKEN": token,
        "NO_PROXY": "127.0.0.1",
    }

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@needs_recipe_tools
def test_from_a_branch_to_a_merge(strict_shop, tmp_path, monkeypatch):
    shop, team, server, pay = (
        strict_shop,
        strict_shop.team,
        strict_shop.team.server,
        strict_shop.pay,
    )
    lead_token = issue(server, owner="lead", write=[shop.path], sessions="all")
    holder = team.using(issue(server, owner="author", write=["/project"]))
    agent_token = holder.post("/tokens", owner="author", write=[pay]).json()["token"]
    lead, agent = (terminal(server, each, tmp_path) for each in (lead_token, agent_token))
    work, ci = shop.clone(member=team.using(agent_token)), Git(tmp_path / "ci")
    variables = {"SERVER": server.url, "DIR": pay, "TOKEN": issue(server, owner="ci", write=[pay])}

    minute = (datetime.now(UTC) - MONDAY).total_seconds() / 60
    session = AgentSession(pay).prompt(minute - 2, PROMPT)
    session.edit(minute - 1, "refund.py", function("refund")).upload(server, agent_token)
    work.commit({"refund.py": function("refund")}, "Add refunds")
    (work.path / "test").touch(0o755)
    head = work.commit({"test": TEST}, "Test refunds")
    assert "git push -o review" in refused(work, "origin", "main")

    with running_recipe(ci, variables):
        wait_until(lambda: ok(team.ci.tag(pay, unique())) and (ci.path / "cursor").exists())
        # A branch that is gone must not stand in the way of the next one's name.
        push(work, "origin", "HEAD~1:refs/heads/refunds/draft")
        wait_until(lambda: (ci.path / "work" / "refund.py").exists())
        push(work, "origin", ":refunds/draft")
        link = propose(work, "refunds", "-o", "title=Refunds")
        wait_until(lambda: team.lead.change_list(link)["checks"][0]["state"] == "success")

    assert f"{link}  Open" in lead("review", "list", "--owner=author")
    shown = lead("review", "show", f"{server.url}/-/reviews/{link}", "--diff")
    assert "Check     tests: success" in shown
    assert "needs 1 more approval from lead" in shown
    assert "+def refund(amount, rate):" in shown
    reading = shop.clone(member=team.using(lead_token))
    reading("switch", "refunds")
    monkeypatch.chdir(reading.path)
    assert PROMPT in lead("why", "refund.py:2")

    lead("review", "comment", link, "Half to even? \x1b]0;x\x07", "--on", "refund.py:4")
    assert "refund.py:4\n    Half to even? \\x1b]0;x\\x07" in agent("review", "show", link)
    agent("review", "close", link)
    assert "reopen it first" in lead("review", "approve", link, status=1)
    agent("review", "reopen", link)
    assert "cannot approve" in agent("review", "approve", link, status=1)
    assert "cannot merge yet" in agent("review", "merge", link, status=1)
    assert "is now at" in lead("review", "approve", link, "--head", "0" * 7, status=1)
    lead("review", "approve", link, "--head", head[:8])
    said = agent("review", "merge", link)

    detail = json.loads(lead("review", "show", link, "--json"))
    assert said == f"Merged {link} as {detail['merge_commit']}.\n"
    assert [each["owner"] for each in detail["approvals"]] == ["lead"]
    above = shop.clone(shop.path, team.using(lead_token))
    monkeypatch.chdir(above.path)
    assert above("log", "-1", "--format=%s") == "Refunds"
    assert PROMPT in lead("why", "pay/refund.py:2")


def test_open_takes_a_path_without_its_first_slash(shop, tmp_path):
    author = terminal(shop.team.server, "author-secret", tmp_path)
    shop.team.author.commit({f"{shop.pay}/a": ""}, path=shop.pay, branch="b").raise_for_status()
    link = author("review", "open", f"{shop.pay[1:]}/", "b").strip()
    assert shop.team.author.change_list(link)["path"] == shop.pay


def test_show_fails_if_the_head_moved_while_it_read(shop, tmp_path, monkeypatch):
    clone, files = shop.clone(), ReviewApi.files
    clone.commit({"a": "a\n"})
    link = propose(clone)

    def after_a_push(*arguments):
        clone.commit({"b": "b\n"})
        propose(clone)
        return files(*arguments)

    monkeypatch.setattr(ReviewApi, "files", after_a_push)
    lead = terminal(shop.team.server, "lead-secret", tmp_path)
    said = lead("review", "show", link, status=1)
    assert f"is now at {clone.head()}" in said


def test_a_webhook_tells_each_step(make_server, team, tmp_path):
    events = ["opened", "commented", "closed", "reopened", "updated", "approved", "merged"]
    receiver = Receiver().start()
    target = {"id": "ci", "url": receiver.url, "secret": "hex:" + "ab" * 32, "git_paths": ["/doc"]}
    config = {
        "git": team.server.config["git"],
        "monorepo": {"protected": [{"path": "/doc"}]},
        "storage_events": {
            "enabled": True,
            "targets": [target | {"events": [f"cl.{each}" for each in events]}],
        },
    }
    try:
        own, on = type(team)(make_server(config)), {"path": "/doc", "branch": "topic"}
        run = terminal(own.server, "author-secret", tmp_path)
        own.author.commit({"/doc/a": "a"}, **on).raise_for_status()
        link = run("review", "open", "/doc", "topic", "--title=Add").strip()
        run("review", "comment", link, "Ready")
        run("review", "close", link)
        ok(own.author.post(f"/cl/{link}/reopen"))
        own.author.commit({"/doc/a": "b"}, **on).raise_for_status()
        merged = own.land(link)
        wait_until(lambda: len(receiver.deliveries) == len(events))
    finally:
        receiver.close()
    told = {each.envelope["event_type"][3:]: each.envelope["data"] for each in receiver.deliveries}
    assert [told[each]["actor"] for each in events] == ["author"] * 5 + ["lead"] * 2
    assert {(each["link"], each["branch"]) for each in told.values()} == {(link, "topic")}
    assert told["merged"]["merge_commit"] == merged
