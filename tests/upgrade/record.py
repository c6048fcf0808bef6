"""Rewrites `release_1/` by running the first release, which it takes from Git history."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing

from monotrunk.storage.postgres_binaries import find_binaries
from tests.capture.support import capture_config, secret
from tests.support import Git, open_lab
from tests.support.environment import clean_environment
from tests.upgrade import contents, names
from tests.upgrade.snapshot import FOLDER, NAMES, Snapshot, ask
from tests.webhooks.receiver import Receiver

RELEASE = "6cbec29"
# What only psql or one version of PostgreSQL understands, and pg_dump's remarks.
_NOT_PORTABLE = re.compile(r"^(--( |$)|\\(un)?restrict |SET transaction_timeout).*\n", re.MULTILINE)


def main():
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir()
    # The receiver never starts, so every webhook stays queued.
    with open_lab() as lab, closing(Receiver()) as receiver:
        release = lab.new_directory()
        archive = subprocess.check_output(["git", "archive", RELEASE])
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        environment = {"PYTHONPATH": f"{release / 'app'}:{release / 'generated'}"}

        describing = [sys.executable, "-P", names.__file__]
        isolated = clean_environment(release) | environment
        NAMES.write_bytes(subprocess.check_output(describing, env=isolated))
        trunk = capture_config() | _webhooks(receiver)
        _record(lab, environment, "token", trunk, contents.fill_trunk)
        _record(lab, environment, "review", {}, contents.fill_review)


def _webhooks(receiver):
    target = {
        "id": "old",
        "url": receiver.url,
        "secret": f"hex:{bytes(range(32)).hex()}",
        "events": ["agent_capture.events.committed", "agent_capture.checkpoint.committed"],
        "agent_tenants": ["default"],
        "agent_repo_paths": ["/"],
    }
    return {"storage_events": {"enabled": True, "targets": [target]}}


def _record(lab, environment, form, config, fill):
    server, git = lab.server(config, form=form, start=False), Git(lab.new_directory())
    server.environment |= environment
    server.command = (sys.executable, "-P", "-m", "monotrunk")
    with server.start():
        assert server.sql("SELECT max(version) FROM storage_migration")[0][0] == 4
        ids, paths, questions = fill(server, git)
        refs = {path: git("ls-remote", server.git_url(path)).splitlines() for path in paths}
        git.clone(server.git_url("/"), "fills-the-cache")
        answers = []
        for question in questions:
            token = secret("agent") if "/agent-capture/" in question[1] else None
            answer = ask(server.client(token), *question)
            answers.append({"question": question, "token": token, "answer": answer})
    # A webhook that has been tried is given up after a day, and the snapshot gets older than that.
    server.sql("UPDATE agent_capture_webhook_outbox SET attempts = 0, next_attempt_at = now()")
    queued = server.sql("SELECT body::text FROM agent_capture_webhook_outbox ORDER BY id")
    server.admin("backup", server.directory / "backup")

    snapshot = Snapshot(form)
    snapshot.folder.mkdir()
    stores = ("database", "object_storage")
    record = {
        "config": {key: value for key, value in server.config.items() if key not in stores},
        "ids": ids,
        "refs": refs,
        "webhooks": [body for (body,) in queued],
        "answers": answers,
    }
    snapshot.record.write_text(json.dumps(record, indent=1) + "\n")
    snapshot.database.write_text(_dump(server.database_url), encoding="utf-8")
    with tarfile.open(snapshot.files, "w:gz") as files:
        for name in ("data/objects", "data/cache", "backup", "clones"):
            if (server.directory / name).exists():
                files.add(server.directory / name, name, filter=_without_owner)


def _dump(url):
    options = ("--inserts", "--no-owner", "--no-privileges", "--encoding=UTF8")
    program = find_binaries().directory / "pg_dump"
    dump = subprocess.check_output([program, *options, url], encoding="utf-8")
    return _NOT_PORTABLE.sub("", dump)


def _without_owner(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


if __name__ == "__main__":
    main()
