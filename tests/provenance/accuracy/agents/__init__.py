"""Writes sessions as each agent does, where it does."""

from tests.provenance.accuracy.agents.claude_code import ClaudeCode
from tests.provenance.accuracy.agents.codex import Codex
from tests.provenance.accuracy.agents.copilot_cli import CopilotCli
from tests.provenance.accuracy.agents.cursor import Cursor
from tests.provenance.accuracy.agents.gemini_cli import GeminiCli
from tests.provenance.accuracy.agents.opencode import OpenCode

AGENTS = (ClaudeCode, Codex, GeminiCli, CopilotCli, OpenCode, Cursor)
