"""A format written for the first release, and dropped into an installation's `client/formats/`."""

import shutil
import subprocess
import sys
from pathlib import Path

import monotrunk
from tests.transcripts.samples import jsonl

DIARY = """
from pathlib import Path

from monotrunk.client.lines import Record
from monotrunk.client.reader import Identity, Reader, Reading, Remark, Touch, as_text

class Diary(Reader):
    agent = "diary"

    @staticmethod
    def default_folders():
        return [Path.home() / ".diary"]

    @staticmethod
    def identify(opening, file_name):
        name = next(iter(opening), {}).get("diary")
        return Identity(name, None, "/work", None) if name else None

    def read(self, record: Record):
        text = as_text(record.get("text"))
        touch = Touch("write", "notes.txt", "/work")
        return Reading("message", remarks=[Remark("prompt", text)], touches=[touch])

READER = Diary
"""
VARIANT = """
from .claude_code import ClaudeCode

class READER(ClaudeCode):
    agent = "a-variant"
"""


def run_with(user, name, source):
    """Makes the user's Python a copy of the package with one module more, and returns a runner."""
    package = shutil.copytree(Path(monotrunk.__file__).parent, user.home / "site" / "monotrunk")
    (package / "client" / "formats" / f"{name}.py").write_text(source)
    environment = user.environment | {"PYTHONPATH": str(package.parent)}
    return lambda *arguments: subprocess.check_output(
        [sys.executable, *map(str, arguments)], env=environment, text=True
    )


def test_its_sessions_are_uploaded_and_shown(user):
    python = run_with(user, "diary", DIARY)
    diary = user.write("diary.jsonl", jsonl({"diary": "monday", "text": "Dear diary"}))
    python("-m", "monotrunk", "capture", "sync", "--repo", user.repo, diary)
    [session] = user.sessions()
    assert session["client_session_id"] == "diary:monday"
    assert [op[1:] for op in user.file_ops(session["capture_id"])] == [("write", "notes.txt")]
    assert "Dear diary" in python("-m", "monotrunk", "capture", "show", session["capture_id"])


def test_it_may_build_on_a_shipped_format_and_is_tried_in_order_of_name(user):
    python = run_with(user, "a_variant", VARIANT)
    script = "from monotrunk.client.formats import readers; print(*(r.agent for r in readers()))"
    assert python("-c", script).split()[:2] == ["a-variant", "claude-code"]
