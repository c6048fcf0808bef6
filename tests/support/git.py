"""The real Git client, cut off from the developer's configuration."""

import subprocess
from pathlib import Path

from tests.support.environment import clean_environment

# Git's own has a dozen sample hooks, which every new repository would copy.
_TEMPLATE = Path(__file__).with_name("git_template")
_SETTINGS = {
    "user.name": "Test",
    "user.email": "test@example.invalid",
    "init.defaultBranch": "main",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "core.fsync": "none",
}


class Git:
    """Runs Git in one directory: `git("log", "--oneline")` is the output, stripped."""

    settings = _SETTINGS

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.environment = clean_environment(self.path) | {
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_GLOBAL": "/dev/null",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_TEMPLATE_DIR": str(_TEMPLATE),
            "GIT_CEILING_DIRECTORIES": str(self.path.parent),
            "GIT_CONFIG_COUNT": str(len(self.settings)),
        }
        for index, (key, value) in enumerate(self.settings.items()):
            self.environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}

    def __call__(self, *arguments, **options):
        finished = self.run(*arguments, **options)
        assert finished.returncode == 0, f"git {arguments} failed: {finished.stderr}"
        return finished.stdout.strip()

    def run(self, *arguments, input=None, env=None, text=True, timeout=300):
        """The finished process, successful or not."""
        return subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.path,
            env=self.environment | (env or {}),
            input=input,
            capture_output=True,
            timeout=timeout,
            **({"encoding": "utf-8", "errors": "surrogateescape"} if text else {}),
        )

    def init(self, name):
        """A new repository in the sub-directory `name`."""
        self("init", "--quiet", name)
        return type(self)(self.path / name)

    def clone(self, url, name, *options):
        """A clone in the sub-directory `name`."""
        self("clone", "--quiet", *options, url, name)
        return type(self)(self.path / name)

    def commit(self, files, message="Change files"):
        """Writes `files` (text, bytes, or None to delete) and returns the new commit's id."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        self("add", "--all")
        self("commit", "--quiet", "--allow-empty", "--message", message)
        return self.head()

    def head(self):
        return self("rev-parse", "HEAD")
