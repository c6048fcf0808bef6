"""Tells a story to a server, with stock git and `monotrunk capture sync`."""

from click.testing import CliRunner

from monotrunk.cli.main import main
from tests.provenance.accuracy.story import ARCHIVE, PEOPLE, Push
from tests.support.environment import clean_environment
from tests.support.tokens import issue

PROJECT = "/project/shop"


class Delivery:
    def __init__(self, story, server, directory):
        self._story = story
        self._directory = directory
        self._tokens = {name: issue(server, owner=name) for name in (*PEOPLE, ARCHIVE)}

    def send(self, event, server):
        """`server` is any node."""
        if isinstance(event, Push):
            self._story.trunk.git(
                "push", server.git_url(PROJECT), f"{event.commit}:refs/heads/main"
            )
            return
        home = self._directory / event.sender
        if paths := list(dict.fromkeys(event.session.save(home, event.until))):
            sync(server, self._tokens[event.sender], home, PROJECT, paths)


def sync(server, token, home, repo, paths):
    environment = clean_environment(home) | {
        "XDG_CONFIG_HOME": str(home / ".config"),
        "XDG_CACHE_HOME": str(home / ".cache"),
        "MONOTRUNK_SERVER": server.url,
        "MONOTRUNK_INGEST_TOKEN": token,
        "NO_PROXY": "127.0.0.1",
    }
    command = ["capture", "sync", "--repo", repo, *map(str, paths)]
    result = CliRunner().invoke(main, command, env=environment, catch_exceptions=False)
    assert result.exit_code == 0, result.output
