import os

import pytest

from monotrunk.errors import UserError
from monotrunk.git.version import require_recent_git
from tests.support import StartFailed


def git_saying(directory, text):
    (directory / "git").write_text(f"#!/bin/sh\necho '{text}'\n")
    (directory / "git").chmod(0o755)
    return f"{directory}:{os.environ['PATH']}"


def test_the_server_does_not_start_with_an_old_git(make_server, tmp_path):
    server = make_server(start=False)
    server.environment["PATH"] = git_saying(tmp_path, "git version 2.34.1")
    with pytest.raises(StartFailed, match=r"is 2\.34, too old .* 2\.39 or newer"):
        server.start()
    assert "Traceback" not in server.log


def test_versions_are_compared_as_numbers(tmp_path, monkeypatch):
    for recent in ["2.39.3 (Apple Git-146)", "2.100.0", "3.0.0.rc1"]:
        monkeypatch.setenv("PATH", git_saying(tmp_path, f"git version {recent}"))
        require_recent_git()
    for other in ["2.38.5", "2.4.0", "unknown"]:
        monkeypatch.setenv("PATH", git_saying(tmp_path, f"git version {other}"))
        with pytest.raises(UserError, match=r"2\.39 or newer"):
            require_recent_git()
