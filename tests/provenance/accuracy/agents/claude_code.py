import re
from contextlib import contextmanager

from tests.provenance.accuracy.agents.session import Session, numbered

_HEADER = re.compile(r"@@ -(\d+)\S* \+(\d+)")


class ClaudeCode(Session):
    agent = "claude-code"

    def begin(self):
        # A sub-agent is recorded in its own file, in its parent's `progress` lines, or in both.
        places = self.random.choice(["own", "own", "progress", "own progress"])
        self._places = places.split() if self.parent else ["own"]

    def file_name(self):
        name = f"{self.parent.id}/subagents/agent-{self.id[:8]}" if self.parent else self.id
        return f".claude/projects/project/{name}.jsonl"

    def prompt(self, text):
        self._line("user", {"role": "user", "content": text})

    def read(self, path, text):
        self._answer(self._call("Read", file_path=path), {}, False, numbered(text, "{:6}→{}"))

    def replace(self, edit, fails):
        texts = {"old_string": edit.old, "new_string": edit.new, "replace_all": edit.is_everywhere}
        details = {"originalFile": edit.before, "structuredPatch": _structured(edit)}
        self._answer(self._call("Edit", file_path=edit.path, **texts), details, fails)

    def write(self, edit, fails):
        details = {
            "type": "update" if edit.before else "create",
            "originalFile": edit.before,
            "structuredPatch": _structured(edit) if edit.before else [],
        }
        self._answer(self._call("Write", file_path=edit.path, content=edit.after), details, fails)

    def shell(self, command, fails):
        self._answer(self._call("Bash", command=command), {"interrupted": False}, fails)

    @contextmanager
    def delegate(self, task):
        call_id = self._call("Task", description="Help", prompt=task)
        yield self.child(task)
        self._answer(call_id, {"status": "completed"}, False)

    def _call(self, tool, **arguments):
        call = {
            "type": "tool_use",
            "id": f"toolu_{self.new_id()}",
            "name": tool,
            "input": arguments,
        }
        self._line(
            "assistant", {"role": "assistant", "model": "claude-opus-4-6", "content": [call]}
        )
        return call["id"]

    def _answer(self, call_id, details, fails, output="Done"):
        text = "The user doesn't want to proceed with this tool use." if fails else output
        result = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": fails}
        # A sub-agent's lines often lack the result's details.
        has_details = not fails and (self.is_recent_version or not self.parent)
        extra = {"toolUseResult": details} if has_details else {}
        self._line("user", {"role": "user", "content": [result]}, **extra)

    def _line(self, kind, message, **extra):
        step = {
            "type": kind,
            "message": message,
            "uuid": self.new_id(),
            "timestamp": self.timestamp,
        }
        common = {"sessionId": (self.parent or self).id, "cwd": self.directory}
        mark = {"isSidechain": True, "agentId": self.id[:8]} if self.parent else {}
        if "own" in self._places:
            self.add(step | common | mark | extra)
        if "progress" in self._places:
            data = {"type": "agent_progress", "agentId": self.id[:8], "message": step}
            self.parent.add(
                {"type": "progress", "data": data, "timestamp": self.timestamp} | common
            )


def _structured(edit):
    hunks = []
    for line in edit.hunks:
        if header := _HEADER.match(line):
            hunks.append({"oldStart": int(header[1]), "newStart": int(header[2]), "lines": []})
        else:
            hunks[-1]["lines"].append(line.replace("\t", "  "))
    return hunks
