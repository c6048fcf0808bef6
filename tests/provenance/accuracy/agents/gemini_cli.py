import hashlib
from contextlib import contextmanager

from tests.provenance.accuracy.agents.session import Session


class GeminiCli(Session):
    agent = "gemini-cli"

    def begin(self):
        digest = hashlib.sha256(self.directory.encode()).hexdigest()
        self.add({"sessionId": self.id, "projectHash": digest, "startTime": self.timestamp})
        context = f"<session_context>\n- **Workspace Directories:**\n  - {self.directory}\n"
        self.add({"$set": {"messages": [self._message("user", [{"text": context}])]}})

    def file_name(self):
        name = f"{self.parent.id}/{self.id}" if self.parent else f"session-{self.id}"
        return f".gemini/tmp/project/chats/{name}.jsonl"

    def prompt(self, text):
        self.add(self._message("user", [{"text": text}]))

    def read(self, path, text):
        self._call("read_file", "", False, text, file_path=path)

    def replace(self, edit, fails):
        texts = {"old_string": edit.old, "new_string": edit.new}
        self._call("replace", self._display(edit), fails, file_path=edit.path, **texts)

    def write(self, edit, fails):
        self._call(
            "write_file", self._display(edit), fails, file_path=edit.path, content=edit.after
        )

    def shell(self, command, fails):
        self._call("run_shell_command", "", fails, command=command)

    @contextmanager
    def delegate(self, task):
        yield self.child(task)
        self._call("invoke_agent", "Done", False, agent_name="generalist", prompt=task)

    def _display(self, edit):
        return {"fileDiff": edit.patch} if self.is_recent_version else ""

    def _call(self, tool, display, fails, output="Done", **arguments):
        """The message is written again once its call has ended."""
        self.add(message := self._message("gemini", "") | {"model": "gemini-3-pro"})
        call = {"id": self.new_id(), "name": tool, "args": arguments, "resultDisplay": display}
        call["result"] = [{"functionResponse": {"name": tool, "response": {"output": output}}}]
        self.add(message | {"toolCalls": [call | {"status": "cancelled" if fails else "success"}]})

    def _message(self, kind, content):
        return {"id": self.new_id(), "timestamp": self.timestamp, "type": kind, "content": content}
