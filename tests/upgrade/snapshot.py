"""The files in `release_1/`: installations as the first release left them, and how to open one."""

import asyncio
import hashlib
import json
import tarfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import asyncpg

from tests.support import Git, Server

FOLDER = Path(__file__).parent / "release_1"
NAMES = FOLDER / "names.jsonl"
_LONGEST_KEPT_WHOLE = 20_000


class Snapshot:
    def __init__(self, form):
        self.folder = FOLDER / form
        self.database = self.folder / "database.sql"
        # `data/` (the object store and the cache), `backup/` and `clones/`.
        self.files = self.folder / "files.tar.gz"
        # The configuration, the ids of what was stored, and what the release answered about it.
        self.record = self.folder / "record.json"


@dataclass
class Upgraded:
    """The current code, running on what the first release stored."""

    server: Server
    ids: dict
    answers: list
    webhooks: list
    refs: dict
    clones: Path

    def old_clone(self, path):
        """A clone of `path` that was made from the release, before its last writes."""
        clone = Git(self.clones / clone_name(path))
        clone("remote", "set-url", "origin", self.server.git_url(path))
        return clone


def clone_name(path):
    return f"clone{path.replace('/', '-')}"


def ask(client, method, url, body=None):
    response = client.request(method, url, json=body)
    content = response.content
    if response.headers["content-type"].startswith("application/json"):
        content = response.json()
    elif len(content) > _LONGEST_KEPT_WHOLE or b"\0" in content:
        content = f"sha256:{hashlib.sha256(content).hexdigest()}"
    else:
        content = response.text
    return {"status": response.status_code, "content": content}


@contextmanager
def upgrade(lab, form, *, from_backup, webhook_url=None):
    snapshot = Snapshot(form)
    record = json.loads(snapshot.record.read_text())
    config = record.pop("config")
    for target in config.get("storage_events", {}).get("targets", ()):
        target["url"] = webhook_url
    with lab.server(form=form, start=False) as server:
        server.config = config | {key: server.config[key] for key in ("database", "object_storage")}
        with tarfile.open(snapshot.files) as files:
            kept = [each for each in files if not (from_backup and each.name.startswith("data"))]
            files.extraction_filter = getattr(tarfile, "data_filter", None)  # From Python 3.11.4.
            files.extractall(server.directory, kept)
        if from_backup:
            server.admin("restore", server.directory / "backup")
        else:
            asyncio.run(_load(server.database_url, snapshot.database.read_text(encoding="utf-8")))
        yield Upgraded(server.start(), clones=server.directory / "clones", **record)


async def _load(url, script):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(script)
    finally:
        await connection.close()
