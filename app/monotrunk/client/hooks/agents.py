"""Where each agent looks for the user's hooks, and which of its events end a turn or a session."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from monotrunk.client.hooks.settings import Form, JsonHooks, OpenCodePlugin


@dataclass(frozen=True)
class Agent:
    name: str
    program: str
    folder: Path
    file_name: str
    form: Form
    advice: str = ""

    @property
    def file(self) -> Path:
        return self.folder / self.file_name

    @property
    def is_present(self) -> bool:
        return self.folder.is_dir() or shutil.which(self.program) is not None


def agents() -> list[Agent]:
    home = Path.home()
    copilots_shell = "powershell" if sys.platform == "win32" else "bash"
    return [
        Agent(
            "claude-code",
            "claude",
            _folder("CLAUDE_CONFIG_DIR", home / ".claude"),
            "settings.json",
            JsonHooks(("Stop", "SessionEnd"), grouped=True),
        ),
        Agent(
            "codex",
            "codex",
            _folder("CODEX_HOME", home / ".codex"),
            "hooks.json",
            JsonHooks(("Stop", "SubagentStop", "SessionEnd"), grouped=True),
            advice="Codex runs a new or changed hook only after you trust it: type /hooks there.",
        ),
        Agent(
            "gemini-cli",
            "gemini",
            _folder("GEMINI_CLI_HOME", home) / ".gemini",
            "settings.json",
            JsonHooks(("AfterAgent", "SessionEnd"), grouped=True, allows_comments=True),
        ),
        Agent(
            "copilot-cli",
            "copilot",
            _folder("COPILOT_HOME", home / ".copilot"),
            "hooks/monotrunk.json",
            JsonHooks(("agentStop", "sessionEnd"), versioned=True, command_key=copilots_shell),
        ),
        Agent(
            "opencode",
            "opencode",
            _folder("XDG_CONFIG_HOME", home / ".config") / "opencode",
            "plugins/monotrunk.js",
            OpenCodePlugin(),
        ),
        Agent(
            "cursor",
            "cursor-agent",
            home / ".cursor",
            "hooks.json",
            JsonHooks(("stop", "sessionEnd"), versioned=True, allows_comments=True),
        ),
    ]


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).absolute()
