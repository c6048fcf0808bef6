"""Runs one agent program, a mock model and a server, and prints what reached the server.

`python -m tests.client.real_agents.drive AGENT PROGRAM`, in a network namespace of its own.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import tomli_w

from tests.client.real_agents.mock_model import mock_model
from tests.support import Git, open_lab, wait_until
from tests.support.server import MONOTRUNK

REPO = "/project/pay"
PROMPT = "Put the tax rate in rate.py"
PATIENCE = 120


class Person:
    """Nothing is inherited, so no key, proxy or setting of the developer's reaches an agent."""

    def __init__(self, home):
        self.home = self.directory = home
        tools = {str(Path(found).parent) for found in map(shutil.which, ("git", "node")) if found}
        self.environment = {"HOME": str(home), "PATH": os.pathsep.join([*tools, os.defpath])}

    def run(self, *command, input="", **variables):
        finished = subprocess.run(
            command,
            env=self.environment | variables,
            cwd=self.directory,
            input=input,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        print(finished.stderr, file=sys.stderr)
        return finished.stdout


def claude_code(person, program, model):
    person.run(
        *(program, "--print", PROMPT, "--permission-mode=acceptEdits"),
        ANTHROPIC_BASE_URL=model,
        ANTHROPIC_API_KEY="dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
    )


def codex(person, program, model):
    config = {
        "model": "gpt-5.5",
        "model_provider": "mock",
        "model_providers": {"mock": {"name": "mock", "base_url": f"{model}/v1"}},
        "check_for_update_on_startup": False,
        "analytics": {"enabled": False},
        "features": {"plugins": False},
    }
    file = person.home / ".codex/config.toml"
    file.write_text(tomli_w.dumps(config))
    # What the person's approval in /hooks records.
    hooks = _codex_hooks(person, program)
    trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
    file.write_text(tomli_w.dumps(config | {"hooks": {"state": trusted}}))
    person.run(program, "exec", "--sandbox=workspace-write", PROMPT)


def _codex_hooks(person, program):
    requests = (
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(person.directory)]}},
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    place = {"env": person.environment, "cwd": person.directory}
    with subprocess.Popen([program, "app-server"], **pipes, **place) as app:
        print(*map(json.dumps, requests), sep="\n", file=app.stdin, flush=True)
        answer = next(each for each in map(json.loads, app.stdout) if each.get("id") == 2)
    return answer["result"]["data"][0]["hooks"]


DRIVERS = {"claude-code": claude_code, "codex": codex}


def main(agent, program):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "there is a way out"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with open_lab() as lab, lab.server() as server:
        clone = Git(lab.new_directory()).init("pay")
        clone.commit({"README": "Pay\n"})
        clone("push", "--quiet", server.git_url(REPO), "main")
        clone("remote", "add", "origin", server.git_url(REPO, token=None))
        worktree = clone.path / ".claude/worktrees/topic"
        clone("worktree", "add", "--quiet", worktree)

        person = Person(lab.new_directory())
        issued = server.admin("token", "create", "--owner=dev", f"--write={REPO}")
        person.run(*MONOTRUNK, "login", server.url, input=issued.stdout)
        person.run(*MONOTRUNK, "capture", "install", f"--agent={agent}")
        person.directory = worktree
        with mock_model(worktree / "rate.py") as model:
            DRIVERS[agent](person, program, model)

        assert any(person.home.glob(".local/state/monotrunk/hooks/queue-*")), "no hook fired"
        wait_until(lambda: not any(person.home.rglob("queue-*/*.new")), PATIENCE)
        capture = (*MONOTRUNK, "capture")
        found = json.loads(person.run(*capture, "list", "--json", f"--file={REPO}/rate.py"))
        ids = [str(session["capture_id"]) for session in found]
        report = {
            "version": person.run(program, "--version").strip(),
            "edited": (worktree / "rate.py").read_text(),
            "status": person.run(*capture, "status"),
            "left": person.run(*capture, "sync", "--redact", "--dry-run"),
            "shown": [person.run(*capture, "show", each) for each in ids],
        }
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
