import json
import os
from contextlib import contextmanager

from tests.provenance.accuracy.agents.session import Session


class Cursor(Session):
    """It records no results, so a call that failed looks like any other."""

    agent = "cursor"
    records_results = False

    def file_name(self):
        folder = f"{self.parent.id}/subagents" if self.parent else self.id
        return f"{self._project}/agent-transcripts/{folder}/{self.id}.jsonl"

    def prompt(self, text):
        text = f"<user_query>\n{text}\n</user_query>"
        if self.is_recent_version:
            text = (
                f"<timestamp>{self.clock.now:%A, %b %-d, %Y, %-I:%M %p} (UTC)</timestamp>\n{text}"
            )
        self._message("user", {"type": "text", "text": text})

    def read(self, path, text):
        self._call("Read", path=path)

    def replace(self, edit, fails):
        texts = {"old_string": edit.old, "new_string": edit.new}
        everywhere = {"replace_all": True} if edit.is_everywhere else {}
        self._call("StrReplace", path=edit.path, **texts, **everywhere)

    def write(self, edit, fails):
        self._call("Write", path=edit.path, contents=edit.after)

    def shell(self, command, fails):
        self._call("Shell", command=command)

    @contextmanager
    def delegate(self, task):
        self._call("Task", description="Help", prompt=task)
        yield self.child(task)

    def store(self, path, records):
        super().store(path, records)
        os.utime(path, (records[-1][0].timestamp(),) * 2)
        if not self.parent:
            os.utime(path.parent, (self.started_at.timestamp(),) * 2)
            trust = json.dumps({"workspacePath": self.directory})
            (path.parents[2] / ".workspace-trusted").write_text(trust)

    @property
    def _project(self):
        return f".cursor/projects/{self.directory.strip('/').replace('/', '-')}"

    def _call(self, tool, **arguments):
        self._message("assistant", {"type": "tool_use", "name": tool, "input": arguments})

    def _message(self, role, block):
        self.add({"role": role, "message": {"content": [block]}})
