"""`monotrunk token`."""

import json
import uuid
from datetime import UTC, datetime, timedelta

import pytest

from monotrunk.cli.main import main
from monotrunk.client import api
from tests.support.ssh import new_public_key
from tests.support.tokens import admin_token


@pytest.fixture
def admin(account, server):
    account.environment |= {
        "MONOTRUNK_SERVER": server.url,
        "MONOTRUNK_INGEST_TOKEN": admin_token(server),
    }
    return lambda *arguments, **options: account.run("token", *arguments, **options)


@pytest.fixture
def owner():
    return f"a&b {uuid.uuid4().hex}"


def test_create_has_the_admin_commands_options():
    def options(group):
        return {p.opts[0]: (p.multiple, p.type.name) for p in group.commands["create"].params}

    ours, theirs = (
        options(main.commands["token"]),
        options(main.commands["admin"].commands["token"]),
    )
    del theirs["--config"], theirs["--data-dir"]
    del ours["--server"], ours["--token-file"]
    assert theirs == ours


def test_create_prints_only_the_secret_and_warns_on_an_open_server(admin, server, owner):
    options = "--read /doc --write /a --write /b --sessions all --label ci --expires 2d"
    result = admin("create", "--owner", owner, *options.split())
    assert "anonymous_access" in result.stderr
    (secret,) = result.stdout.splitlines()
    me = server.client(secret).get("/api/v1/me").json()
    rights = [me[field] for field in ("owner", "read", "write", "sessions", "label")]
    assert rights == [owner, ["/a", "/b", "/doc"], ["/a", "/b"], "all", "ci"]
    assert round((datetime.fromisoformat(me["expires_at"]) - datetime.now(UTC)) / timedelta(1)) == 2

    result = admin("create", "--owner", owner, "--expires", "2999-01-31T09:00+01:00", "--json")
    assert (json.loads(result.stdout)["read"], result.stderr) == (["/"], "")
    assert json.loads(result.stdout)["expires_at"].startswith("2999-01-31T08:00:00")


def test_list_turns_pages_and_revoke_takes_one_or_all(admin, owner, monkeypatch):
    monkeypatch.setattr(api, "PAGE_SIZE", 2)

    def listed():
        return [each["id"] for each in json.loads(admin("list", "--owner", owner, "--json").stdout)]

    ids = [json.loads(admin("create", "--owner", owner, "--json").stdout)["id"] for _ in range(3)]
    assert listed() == ids
    admin("revoke", ids[0])
    assert listed() == ids[1:]
    admin("revoke", ids[1], "--owner", owner, status=2)
    admin("revoke", status=2)
    admin("revoke", "--owner", owner)
    assert "No tokens" in admin("list", "--owner", owner).stderr
    assert "has no live token" in admin("revoke", "--owner", owner, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "status", "sentence"),
    [
        ("revoke 999999", 1, "There is no token 999999"),
        ("list-keys --token-id 999999", 1, "There is no token 999999"),
        ("remove-key 999999", 1, "has no key 999999"),
        ("revoke x", 2, "from the ID column"),
        (f"remove-key {2**63}", 2, "from the ID column"),
        ("create --expires soon", 2, "give a span"),
        ("create --expires 2020-01-31", 1, "must lie in the future"),
    ],
)
def test_a_mistake_is_named(admin, arguments, status, sentence):
    assert sentence in admin(*arguments.split(), status=status).stderr


def test_a_label_stays_text(admin, owner):
    admin("create", "--owner", owner, "--label", "[bold]a\u202eb", "--write", "/doc")
    _, row = admin("list", "--owner", owner).stdout.splitlines()
    assert row.split()[3:] == ["[bold]a\\u202eb", "/doc", "/doc", "own", "never", "never"]


@pytest.mark.parametrize(
    ("options", "sentence"),
    [("--write /", "403: write"), ("--read doc", "400: read"), ("--admin", "403: admin")],
)
def test_a_refusal_is_one_line_that_names_the_field(admin, issue, owner, options, sentence):
    holder = issue(owner, write=["/doc"])
    result = admin("create", *options.split(), status=1, MONOTRUNK_INGEST_TOKEN=holder)
    (line,) = result.stderr.splitlines()
    assert sentence in line
    assert result.stdout == ""


def test_a_lost_answer_does_not_issue_a_second_token(admin, relay, owner):
    relay.fault = lambda path: "lose reply"
    result = admin("create", "--owner", owner, "--server", relay.url, status=1)
    assert "may have been issued" in result.stderr
    assert len(json.loads(admin("list", "--owner", owner, "--json").stdout)) == 1


def test_keys_are_added_listed_and_removed(admin, tmp_path):
    file, key = tmp_path / "key.pub", new_public_key("dev@laptop")
    file.write_text(f"\ufeff{key}\r\n\r\n")
    added = admin("add-key", str(file)).stdout
    (listed,) = json.loads(admin("list-keys", "--json").stdout)
    assert listed["label"] == "dev@laptop" and listed["fingerprint"] in added
    assert "dev@laptop" in admin("list-keys").stdout
    admin("remove-key", str(listed["id"]))
    assert "No keys" in admin("list-keys").stderr

    for text, complaint in [
        ("-----BEGIN OPENSSH PRIVATE KEY-----\n", "That is a private key"),
        (f"{key}\n{key}\n", "Expected one public key"),
    ]:
        file.write_text(text)
        assert complaint in admin("add-key", str(file), status=1).stderr
