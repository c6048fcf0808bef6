"""An account with nothing set up: real commands, and Git with a global configuration of its own."""

import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from monotrunk.cli.main import main
from tests.support import Git


class Account:
    def __init__(self, home):
        self.home = home
        self.git = Git(home)
        self.environment = self.git.environment
        self.environment |= {
            "GIT_CONFIG_GLOBAL": str(home / ".gitconfig"),
            "XDG_CONFIG_HOME": str(home / ".config"),
            "PATH": f"{Path(sys.executable).parent}:{self.environment['PATH']}",
            "NO_PROXY": "127.0.0.1",
        }

    def shell(self, script, input="", succeeds=True):
        finished = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.home,
            env=self.environment,
            input=input,
            capture_output=True,
            text=True,
        )
        assert (finished.returncode == 0) == succeeds, finished.stdout + finished.stderr
        return finished

    def run(self, *arguments, input=None, status=0, **environment):
        """`monotrunk`, within this process and in its working directory."""
        unset = {"MONOTRUNK_SERVER": None, "MONOTRUNK_INGEST_TOKEN": None}
        result = CliRunner().invoke(
            main,
            list(map(str, arguments)),
            input=input,
            env=unset | self.environment | environment,
            catch_exceptions=False,
        )
        assert result.exit_code == status, result.output
        return result

    def password_for(self, url):
        """What Git would send there."""
        answer = self.git.run("credential", "fill", input=f"url={url}\n").stdout
        return dict(line.split("=", 1) for line in answer.splitlines()).get("password")

    @property
    def logins(self):
        return list(self.home.glob(".config/monotrunk/logins/*"))
