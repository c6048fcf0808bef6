import json
import sqlite3
from contextlib import closing, contextmanager

from tests.provenance.accuracy.agents.session import Session, numbered

_TABLES = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS session (
        id PRIMARY KEY, parent_id, directory, version, time_created
    );
    CREATE TABLE IF NOT EXISTS message (
        id PRIMARY KEY, session_id, time_created, time_updated, data
    );
    CREATE TABLE IF NOT EXISTS part (
        id PRIMARY KEY, session_id, message_id, time_created, time_updated, data
    );
"""


class OpenCode(Session):
    agent = "opencode"

    def begin(self):
        parent = self.parent and self.parent.id
        self.add(("session", self.id, parent, self.directory, "1.19.6", self._milliseconds))

    def file_name(self):
        """A database for each, so that it can be sent late by itself."""
        return f".local/share/opencode/opencode-{(self.parent or self).id}.db"

    def prompt(self, text):
        self._message({"role": "user"}, {"type": "text", "text": text})

    def read(self, path, text):
        self._call("read", {}, False, numbered(text, "{}: {}"), filePath=path)

    def replace(self, edit, fails):
        whole = {"filediff": {"before": edit.before, "after": edit.after}}
        metadata = {"diff": edit.patch} if self.is_recent_version else whole
        texts = {"oldString": edit.old, "newString": edit.new, "replaceAll": edit.is_everywhere}
        self._call("edit", metadata, fails, filePath=edit.path, **texts)

    def write(self, edit, fails):
        metadata = {"exists": bool(edit.before)}
        self._call("write", metadata, fails, filePath=edit.path, content=edit.after)

    def shell(self, command, fails):
        self._call("bash", {"exit": 0}, fails, command=command)

    @contextmanager
    def delegate(self, task):
        self._call("task", {}, False, description="Help", prompt=task)
        yield self.child(task)

    def store(self, path, records):
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_TABLES)
            for _, (table, *row) in records:
                marks = ", ".join("?" * len(row))
                database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", row)

    @property
    def _milliseconds(self):
        return int(self.clock.now.timestamp() * 1000)

    def _call(self, tool, metadata, fails, output="Done", **arguments):
        done = {"status": "completed", "output": output, "metadata": metadata}
        state = {"status": "error", "error": "The user rejected this call"} if fails else done
        part = {"type": "tool", "tool": tool, "callID": self.new_id()}
        message = {"role": "assistant", "modelID": "gpt-5"}
        self._message(message, part | {"state": state | {"input": arguments}})

    def _message(self, message, part):
        now = self._milliseconds
        name, message["time"] = f"{now}-{self.id}", {"created": now, "completed": now}
        self.add(("message", f"msg_{name}", self.id, now, now, json.dumps(message)))
        self.add(("part", f"prt_{name}", self.id, f"msg_{name}", now, now, json.dumps(part)))
