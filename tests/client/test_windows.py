"""The client commands, in a Python that lacks what Python lacks on Windows."""

import json
import subprocess
import sys

from tests.support import INGEST_TOKEN
from tests.transcripts.samples import ClaudeSession, jsonl

WITHOUT_UNIX = """
import os, signal, socket, subprocess, sys
for module in "fcntl grp pwd pty resource syslog termios tty uvloop".split():
    sys.modules[module] = None
absent = {
    os: "geteuid getuid getgid getegid fork setsid killpg getpgid chown fchown fchmod uname "
        "O_NOFOLLOW O_NONBLOCK O_DIRECTORY O_CLOEXEC pread pwrite statvfs nice",
    signal: "SIGHUP SIGKILL SIGPIPE SIGALRM SIGUSR1 SIGQUIT alarm",
    socket: "AF_UNIX",
}
for module, names in absent.items():
    for name in names.split():
        delattr(module, name)
# Each platform has a class of its own in platformdirs, and Unix's needs what was just taken away.
import pathlib, types
folders = sys.modules["platformdirs"] = types.ModuleType("platformdirs")
def folder(kind):
    if kind.startswith("__"):
        raise AttributeError(kind)
    return lambda name, **_: pathlib.Path(os.environ["HOME"], kind, name)
folders.__getattr__ = folder
from monotrunk.cli.main import main
main()
"""


def test_the_client_commands_run_without_unix(user, git):
    environment = {k: v for k, v in user.environment.items() if k != "MONOTRUNK_INGEST_TOKEN"}

    def run(*arguments, status=0, input=""):
        command = [sys.executable, "-c", WITHOUT_UNIX, *map(str, arguments)]
        done = subprocess.run(
            command, env=environment, cwd=user.home, input=input, capture_output=True, text=True
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done.stdout + done.stderr

    clone = git.init("clone")
    clone("remote", "add", "origin", user.server.git_url(user.repo))
    content = jsonl(*ClaudeSession(clone.path).story())
    user.write("claude/projects/p/a.jsonl", content)

    assert "No token for" in run("capture", "list", status=1)
    assert "Logged in" in run("login", user.server.url, input=INGEST_TOKEN)
    request = f"protocol=http\nhost={user.server.url.removeprefix('http://')}\n"
    assert INGEST_TOKEN in run("git-credential", "get", input=request)
    assert "synced" in run("capture", "sync")
    (session,) = json.loads(run("capture", "list", "--json", "--file", f"{user.repo}/tax.py"))
    assert "The tax is now rounded." in run("capture", "show", session["capture_id"])
    assert run("capture", "transcript", session["capture_id"]) == content.decode()
    assert "Logged out" in run("logout")
