"""People with clones, and Claude Code sessions that are uploaded as the client would."""

import difflib
import uuid
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

from tests.support import INGEST_TOKEN, wait_until
from tests.transcripts.samples import ClaudeSession

MONDAY = datetime(2026, 1, 5, 9, tzinfo=UTC)
CLONE = "/home/dev/clone"


def at(minutes):
    return MONDAY + timedelta(minutes=minutes)


def function(name):
    """Four lines that nobody else writes."""
    return (
        f"def {name}(amount, rate):\n"
        f"    {name}_total = amount * rate\n"
        f"    log.debug('{name} gave %s', {name}_total)\n"
        f"    return round({name}_total, 2)\n"
    )


class AgentSession:
    def __init__(self, repo, *, parent=None):
        self.repo = repo
        self.records = []
        self.capture_id = None
        self._sent = 0
        if parent:
            self.agent_id = uuid.uuid4().hex[:8]
            self.claude = ClaudeSession(
                CLONE, parent.claude.id, isSidechain=True, agentId=self.agent_id
            )
            self.name = f"{parent.name}:{self.agent_id}"
        else:
            self.claude = ClaudeSession(CLONE)
            self.name = f"claude-code:{self.claude.id}"

    def add(self, minute, *records):
        self.records += [each | {"timestamp": at(minute).isoformat()} for each in records]
        return self

    def prompt(self, minute, text):
        return self.add(minute, self.claude.prompt(text))

    def reply(self, minute, text, **message):
        return self.add(minute, self.claude.reply(text, **message))

    def edit(self, minute, path, new, old="", **answer):
        call_id, path = f"call-{len(self.records)}", f"{CLONE}/{path}"
        lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[3:]
        hunk = {"oldStart": 1, "oldLines": 1, "newStart": 1, "newLines": 1, "lines": lines}
        result = {"toolUseResult": {"filePath": path, "structuredPatch": [hunk]}}
        call = self.claude.call(call_id, "Edit", file_path=path, old_string=old, new_string=new)
        return self.add(minute, call, self.claude.answer(call_id, **answer) | result)

    def upload(self, server, token=INGEST_TOKEN):
        """What has not been sent yet."""
        api = server.client(token, "/api/v1/agent-capture")
        address = f"/repos/{quote(self.repo, safe='')}/sessions/{quote(self.name, safe='')}"
        created = api.put(address, json={"session_kind": "external_capture"}).raise_for_status()
        self.capture_id = created.json()["capture_id"]
        events = [
            {"event_uid": f"0:{number}", "event_kind": "message", "payload": record}
            for number, record in enumerate(self.records)
        ]
        batch = {"batch_id": uuid.uuid4().hex, "events": events[self._sent :]}
        api.post(f"/sessions/{self.capture_id}/events:batch", json=batch).raise_for_status()
        self._sent = len(events)
        return self


class Project:
    """A new directory of the monorepo, and a clone of it."""

    def __init__(self, server, git, parent="/project"):
        self.server = server
        self.path = f"{parent}/{uuid.uuid4().hex[:8]}"
        self.git = git.init(self.path.replace("/", "-")[1:])
        # Equal commits of two tests would be one commit, which keeps its sources wherever it is.
        self.git.environment["GIT_AUTHOR_NAME"] = self.path
        self.api = server.client(INGEST_TOKEN, "/api/v1")

    def session(self, **options):
        return AgentSession(self.path, **options)

    def commit(self, minute, files, message="Change files", authored=None):
        self.git.environment |= {
            "GIT_AUTHOR_DATE": at(minute if authored is None else authored).isoformat(),
            "GIT_COMMITTER_DATE": at(minute).isoformat(),
        }
        return self.git.commit(files, message)

    def push(self, *refspecs):
        self.git("push", self.server.git_url(self.path), *(refspecs or ["HEAD:refs/heads/main"]))

    def land(self, *arguments, **options):
        commit = self.commit(*arguments, **options)
        self.push()
        return commit

    def get(self, route, api=None, **query):
        """Once the index has caught up."""
        settle(self.api)
        return (api or self.api).get(route, params=query).raise_for_status().json()

    def sources(self, file, api=None, **query):
        """One for each line."""
        path = file if file.startswith("/") else f"{self.path}/{file}"
        ranges = self.get("/provenance/blame", api, path=path, **query)["ranges"]
        return [each["source"] for each in ranges for _ in range(each["start"], each["end"] + 1)]

    def prompts(self, file, api=None, **query):
        return [each and each["prompt"]["text"] for each in self.sources(file, api, **query)]


def settle(api):
    wait_until(lambda: not any(api.get("/provenance/status").raise_for_status().json().values()))
