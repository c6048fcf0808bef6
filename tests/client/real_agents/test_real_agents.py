"""Real agent programs edit a file in a worktree, and only the installed hook uploads.

MONOTRUNK_TEST_AGENTS names a folder that holds `claude` and `codex`.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.real_agents.drive import PROMPT
from tests.client.real_agents.mock_model import CONTENT, REPLY
from tests.support.environment import clean_environment

# Its own process ids too, so that nothing outlives the test.
ISOLATED = ("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")


@pytest.mark.parametrize(("agent", "name"), [("claude-code", "claude"), ("codex", "codex")])
def test_a_session_in_a_worktree_arrives_through_the_hook(agent, name, tmp_path):
    program = shutil.which(name, path=os.environ.get("MONOTRUNK_TEST_AGENTS", ""))
    if not program:
        pytest.skip(f"MONOTRUNK_TEST_AGENTS names no folder that holds {name}")
    if not all(map(shutil.which, ("unshare", "ip"))) or subprocess.call([*ISOLATED, "true"]):
        pytest.skip("a network namespace cannot be made here")
    drive = (sys.executable, "-m", "tests.client.real_agents.drive")
    finished = subprocess.run(
        [*ISOLATED, *drive, agent, Path(program).absolute()],
        cwd=Path(__file__).parents[3],
        env=clean_environment(tmp_path),
        capture_output=True,
        text=True,
        timeout=280,
    )
    print(finished.stdout, finished.stderr)
    assert finished.returncode == 0
    report = json.loads(finished.stdout)
    assert report["edited"] == CONTENT
    assert "Last error   none" in report["status"]
    assert "up to date" in report["left"]
    assert "would send" not in report["left"]
    (shown,) = report["shown"]
    assert PROMPT in shown
    assert REPLY in shown
