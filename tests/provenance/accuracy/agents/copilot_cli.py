from contextlib import contextmanager

from tests.provenance.accuracy.agents.session import Session, numbered


class CopilotCli(Session):
    agent = "copilot-cli"

    def begin(self):
        if not self.parent:
            context = {"cwd": self.directory}
            self._event(
                "session.start", sessionId=self.id, startTime=self.timestamp, context=context
            )

    def file_name(self):
        return f".copilot/session-state/{self.id}/events.jsonl"

    def prompt(self, text):
        self._event("user.message", content=text)

    def read(self, path, text):
        self._answer(self._call("view", path=path), False, output=numbered(text, "{}. {}"))

    def replace(self, edit, fails):
        call_id = self._call("edit", path=edit.path, old_str=edit.old, new_str=edit.new)
        self._answer(call_id, fails, edit)

    def write(self, edit, fails):
        self._answer(self._call("create", path=edit.path, file_text=edit.after), fails, edit)

    def shell(self, command, fails):
        self._answer(self._call("bash", command=command), fails)

    @contextmanager
    def delegate(self, task):
        call_id = self._call("task", description="Help", prompt=task)
        yield self.child(task)
        self._answer(call_id, False)

    def _call(self, tool, **arguments):
        request = {"toolCallId": self.new_id(), "arguments": arguments}
        self._event("assistant.message", model="gpt-5", toolRequests=[request | {"name": tool}])
        self._event("tool.execution_start", toolName=tool, **request)
        return request["toolCallId"]

    def _answer(self, call_id, fails, edit=None, output="Done"):
        result = {"content": output}
        if edit and self.is_recent_version:
            result["detailedContent"] = f"\ndiff --git a{edit.path} b{edit.path}\n{edit.patch}"
        outcome = {"error": {"message": "Denied"}} if fails else {"result": result}
        self._event("tool.execution_complete", toolCallId=call_id, success=not fails, **outcome)

    def _event(self, kind, **data):
        """A sub-agent's go into its parent's file."""
        event = {"type": kind, "data": data, "id": self.new_id(), "timestamp": self.timestamp}
        (self.parent or self).add(event | ({"agentId": self.id} if self.parent else {}))
