"""Small sessions of Gemini CLI, Copilot CLI, OpenCode and Cursor."""

import hashlib
import json
import sqlite3

from monotrunk.client.transcript_files import transcripts_in
from monotrunk.transcripts.lines import records
from tests.transcripts.samples import STARTED

PATCH = "*** Begin Patch\n*** Add File: new.py\n+fresh\n*** Delete File: old.py\n*** End Patch"


class Story:
    """All that a reader finds in the only session of a file."""

    def __init__(self, path):
        [self.transcript] = transcripts_in(path)
        self.identity, reader = self.transcript.identity, self.transcript.reader()
        with self.transcript.open() as stream:
            self.readings = [reader.read(record) for record in records(stream)]
        self.summary = reader.summary
        summary = reader.summary
        self.usage = summary.input_tokens, summary.cached_input_tokens, summary.output_tokens
        self.touches = [(t.op, t.path) for each in self.readings for t in each.touches]
        self.edits = [(e.path, e.added) for each in self.readings for e in each.edits]

    def said(self, role):
        return [r.text for each in self.readings for r in each.remarks if r.role == role]


def lines_of(path):
    [transcript] = transcripts_in(path)
    with transcript.open() as stream:
        return stream.read()


def gemini_header(directory, session="g1"):
    digest = hashlib.sha256(str(directory).encode()).hexdigest()
    return {"sessionId": session, "projectHash": digest, "startTime": STARTED}


def gemini(message_id, kind, content, **extra):
    return {"id": message_id, "timestamp": STARTED, "type": kind, "content": content, **extra}


def gemini_call(tool, status="success", display="", **args):
    call_id = f"{tool}-{status}"
    return {"id": call_id, "name": tool, "args": args, "status": status, "resultDisplay": display}


def gemini_story(directory):
    context = f"<session_context>\n- **Workspace Directories:**\n  - {directory}\n"
    tokens = {"input": 100, "cached": 40, "output": 5, "thoughts": 2}
    reply = gemini("b", "gemini", "On it", tokens=tokens, model="gemini-3")
    diff = {"fileDiff": "--- a\n+++ a\n@@ -1 +1,2 @@\n kept\n+added\n"}
    calls = [
        gemini_call("write_file", display=diff, file_path="tax.py", content="kept\nadded\n"),
        gemini_call("replace", "error", "No match", file_path="no.py", new_string="x"),
    ]
    snapshot = [gemini("s", "user", "<state_snapshot>"), gemini("t", "user", "Fix the tax")]
    return [
        gemini_header(directory),
        {"$set": {"messages": [gemini("c", "user", [{"text": context}])]}},
        gemini("a", "user", [{"text": "Fix the tax"}]),
        reply,
        reply | {"toolCalls": calls[:1]},
        reply | {"toolCalls": calls},
        gemini("r", "user", [{"functionResponse": {"id": "write_file-success"}}]),
        gemini("d", "user", "A wrong turn"),
        {"$rewindTo": "d"},
        {"$set": {"messages": snapshot}},
        {"$set": {"messages": snapshot}},
    ]


def copilot(event, agent=None, **data):
    return {"type": event, "data": data, "timestamp": STARTED} | (
        {"agentId": agent} if agent else {}
    )


def copilot_run(call_id, tool, arguments, agent=None, **outcome):
    request = {"toolCallId": call_id, "arguments": arguments}
    return [
        copilot("assistant.message", agent, toolRequests=[request | {"name": tool}]),
        copilot("tool.execution_start", agent, toolName=tool, **request),
        copilot("tool.execution_complete", agent, toolCallId=call_id, **outcome),
    ]


def copilot_exit(read, cached, written):
    usage = {"inputTokens": read, "cacheReadTokens": cached, "outputTokens": written}
    return copilot("session.shutdown", modelMetrics={"gpt-5": {"usage": usage}})


def copilot_story(directory):
    edit = {"path": "tax.py", "old_str": "kept", "new_str": "kept\nadded"}
    return [
        copilot("session.start", sessionId="c1", context={"cwd": str(directory)}),
        copilot("user.message", content="Fix the tax"),
        copilot("assistant.message", content="On it", model="gpt-5", outputTokens=7),
        *copilot_run("1", "edit", edit, success=True),
        *copilot_run("2", "create", {"path": "no.py"}, success=False, error={"message": "Denied"}),
        copilot("user.message", "helper", content="Tidy up"),
        *copilot_run("3", "apply_patch", PATCH, "helper", success=True, model="small"),
        copilot_exit(100, 40, 7),
    ]


def cursor(role, *content):
    blocks = [{"type": "text", "text": each} if isinstance(each, str) else each for each in content]
    return {"role": role, "message": {"content": blocks}}


def cursor_story(directory):
    edit = {"path": f"{directory}/tax.py", "old_string": "kept", "new_string": "kept\nadded"}
    return [
        cursor("user", "<user_info>Linux</user_info>\n<user_query>\nFix the tax\n</user_query>"),
        cursor("assistant", "On it\n\n[REDACTED]"),
        cursor(
            "assistant", "[REDACTED]", {"type": "tool_use", "name": "StrReplace", "input": edit}
        ),
        {"type": "turn_ended", "status": "success"},
    ]


class OpenCodeStore:
    """Stays open with its log unmerged, as a running OpenCode does."""

    def __init__(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path, self._clock = path, 1_767_000_000_000
        self.database = sqlite3.connect(path, isolation_level=None)
        self.database.executescript("""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
            CREATE TABLE session (id PRIMARY KEY, parent_id, directory, version, time_created);
            CREATE TABLE message (id PRIMARY KEY, session_id, time_created, time_updated, data);
            CREATE TABLE part (
                id PRIMARY KEY, session_id, message_id, time_created, time_updated, data
            );
        """)

    def session(self, session, directory, parent=None):
        self._session = session
        row = [session, parent, str(directory), "1.4.0", self._clock]
        self.database.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?)", row)

    def message(self, name, role, **data):
        self._message = self._put("message", name, [], {"role": role, **data})

    def part(self, name, kind, **data):
        self._put("part", name, [self._message], {"type": kind, **data})

    def _put(self, table, name, owners, data):
        self._clock += 1
        row = [f"{self._session}-{name}", self._session, *owners, self._clock, self._clock]
        self.database.execute(
            f"INSERT INTO {table} VALUES ({'?, ' * len(row)}?) ON CONFLICT DO UPDATE"
            " SET data = excluded.data, time_updated = excluded.time_updated",
            [*row, json.dumps(data)],
        )
        return row[0]

    def steps(self):
        """Writes one turn, pausing after each write."""
        edit = {"filePath": "tax.py", "oldString": "kept", "newString": "kept\nadded"}
        done = {"status": "completed", "input": edit, "time": {"start": 1, "end": 2}}
        refusal = "The user rejected this call with the following feedback: Keep the old rate"
        refused = {"status": "error", "input": {"filePath": "no.py"}, "error": refusal}
        tokens = {"input": 50, "output": 5, "reasoning": 2, "cache": {"read": 40, "write": 10}}
        yield self.message("m1", "user")
        yield self.part("p1", "text", text="Fix the tax")
        yield self.part("p2", "text", text="A reminder", synthetic=True)
        yield self.message("m2", "assistant", modelID="gpt-5", time={}, tokens={"input": 0})
        yield self.part("p3", "text", text="On", time={"start": 1})
        yield self.part("p3", "text", text="On it", time={"start": 1, "end": 2})
        yield self.part("p4", "tool", tool="edit", state={"status": "running", "input": edit})
        yield self.part("p5", "tool", tool="write", state=refused)
        yield self.part("p4", "tool", tool="edit", state=done)
        yield self.message("m2", "assistant", modelID="gpt-5", time={"completed": 3}, tokens=tokens)
        done["time"]["compacted"] = 4
        yield self.part("p4", "tool", tool="edit", state=done)
        yield self.message("m1", "user", summary={"diffs": []})

    def story(self, session, directory, parent=None):
        self.session(session, directory, parent)
        list(self.steps())
