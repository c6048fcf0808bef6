"""Someone at a shell, with a home directory of their own and the server's address and token."""

import json
import subprocess
import uuid

from click.testing import CliRunner

from monotrunk.cli.main import main
from tests.support import INGEST_TOKEN
from tests.support.environment import clean_environment
from tests.support.server import MONOTRUNK


class User:
    def __init__(self, server, home):
        self.server = server
        self.home = home
        self.repo = f"/project/{uuid.uuid4().hex[:8]}"
        self.api = server.client(INGEST_TOKEN, "/api/v1/agent-capture")
        self.environment = clean_environment(home) | {
            "CLAUDE_CONFIG_DIR": str(home / "claude"),
            "CODEX_HOME": str(home / "codex"),
            # Empty, because a run inside this process would otherwise inherit the developer's.
            **dict.fromkeys(
                ("COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_DATA_HOME", "OPENCODE_DB"), ""
            ),
            "XDG_CONFIG_HOME": str(home / ".config"),
            "XDG_CACHE_HOME": str(home / ".cache"),
            "MONOTRUNK_SERVER": server.url,
            "MONOTRUNK_INGEST_TOKEN": INGEST_TOKEN,
            "NO_PROXY": "127.0.0.1",
        }

    def write(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    def run(self, *arguments, status=0, **environment):
        result = CliRunner().invoke(
            main,
            ["capture", *map(str, arguments)],
            env=self.environment | environment,
            catch_exceptions=False,
        )
        assert result.exit_code == status, result.output
        return result

    def spawn(self, *arguments, **options):
        command = [*MONOTRUNK, "capture", *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, **options)

    def sync(self, *arguments, **options):
        return self.run("sync", "--repo", self.repo, *arguments, **options)

    def sessions(self, repo=None):
        return json.loads(self.run("list", "--json", "--path", repo or self.repo).stdout)

    def only_session(self, repo=None):
        (session,) = self.sessions(repo)
        return session["capture_id"]

    def items(self, capture_id, name):
        items, query = [], {"limit": 200}
        while True:
            page = self.api.get(f"/sessions/{capture_id}/{name}", params=query).json()
            items += page["items"]
            if not page["next_cursor"]:
                return items
            query["cursor"] = page["next_cursor"]

    def events(self, capture_id):
        items = self.items(capture_id, "events")
        return [(item["event_uid"], item["event_kind"], item["payload"]) for item in items]

    def file_ops(self, capture_id):
        items = self.items(capture_id, "file-ops")
        return [(item["source_event_uid"], item["op"], item["path"]) for item in items]

    def transcript(self, capture_id):
        return self.run("transcript", capture_id).stdout_bytes

    def everything(self, capture_id):
        return self.events(capture_id), self.file_ops(capture_id), self.transcript(capture_id)
