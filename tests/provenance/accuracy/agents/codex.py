import json
from contextlib import contextmanager
from os.path import relpath

from tests.provenance.accuracy.agents.session import Session


class Codex(Session):
    agent = "codex"

    def begin(self):
        spawn = {"subagent": {"thread_spawn": {"parent_thread_id": self.parent and self.parent.id}}}
        header = {"id": self.id, "timestamp": self.timestamp, "cwd": self.directory}
        self._line("session_meta", **header, source=spawn if self.parent else "cli")

    def file_name(self):
        return f".codex/sessions/rollout-{self.id}.jsonl"

    def prompt(self, text):
        self._line("turn_context", cwd=self.directory, model="gpt-5.5")
        content = [{"type": "input_text", "text": text}]
        self._line("response_item", type="message", role="user", content=content)
        self._line("event_msg", type="user_message", message=text)

    def read(self, path, text):
        self.shell(f"sed -n '1,900p' {relpath(path, self.directory)}", False, text)

    def replace(self, edit, fails):
        body = ["@@" if line.startswith("@@") else line for line in edit.hunks]
        change = {"type": "update", "unified_diff": "\n".join([*edit.hunks, ""])}
        self._patch("Update", edit, body, change, fails)

    def write(self, edit, fails):
        body = [f"+{line}" for line in edit.after.splitlines()]
        self._patch("Add", edit, body, {"type": "add", "content": edit.after}, fails)

    def shell(self, command, fails, output=""):
        call_id = self._call("exec_command", cmd=command, workdir=self.directory)
        self._answer(call_id, f"Process exited with code {int(fails)}\nOutput:\n{output}")

    @contextmanager
    def delegate(self, task):
        call_id = self._call("spawn_agent", message=task)
        yield self.child(task)
        self._answer(call_id, "Done")

    def _patch(self, action, edit, body, change, fails):
        call_id, section = self.new_id(), f"*** {action} File: {relpath(edit.path, self.directory)}"
        patch = "\n".join(["*** Begin Patch", section, *body, "*** End Patch"])
        call = {"call_id": call_id, "name": "apply_patch", "input": patch}
        self._line("response_item", type="custom_tool_call", **call)
        if self.is_recent_version and not fails:
            report = {"call_id": call_id, "success": True, "changes": {edit.path: change}}
            self._line("event_msg", type="patch_apply_end", **report)
        output = "patch rejected by user" if fails else "Success. Updated the following files:"
        self._line("response_item", type="custom_tool_call_output", call_id=call_id, output=output)

    def _call(self, tool, **arguments):
        call = {"call_id": self.new_id(), "name": tool, "arguments": json.dumps(arguments)}
        self._line("response_item", type="function_call", **call)
        return call["call_id"]

    def _answer(self, call_id, output):
        self._line("response_item", type="function_call_output", call_id=call_id, output=output)

    def _line(self, kind, **payload):
        self.add({"timestamp": self.timestamp, "type": kind, "payload": payload})
