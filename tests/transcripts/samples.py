"""Small transcripts in each agent's format, built record by record."""

import json
import uuid

STARTED = "2026-01-02T03:04:05.678Z"


def jsonl(*records):
    """Records as lines. One that is already bytes is taken as it stands."""
    return b"".join(
        (record if isinstance(record, bytes) else json.dumps(record).encode()) + b"\n"
        for record in records
    )


class ClaudeSession:
    def __init__(self, directory="/home/dev/pay", session_id=None, **common):
        self.id = session_id or str(uuid.uuid4())
        self.directory = str(directory)
        self._common = {
            "sessionId": self.id,
            "cwd": self.directory,
            "timestamp": STARTED,
            "version": "2.1.143",
            "gitBranch": "main",
            **common,
        }

    def prompt(self, content, **extra):
        return {**self._common, "type": "user", "message": {"content": content}, **extra}

    def assistant(self, block, **message):
        message = {"model": "claude-sonnet-4-6", "content": [block], **message}
        return {**self._common, "type": "assistant", "message": message}

    def reply(self, text, **message):
        return self.assistant({"type": "text", "text": text}, **message)

    def call(self, call_id, tool, **arguments):
        return self.assistant({"type": "tool_use", "id": call_id, "name": tool, "input": arguments})

    def answer(self, call_id, content="done", **extra):
        block = {"type": "tool_result", "tool_use_id": call_id, "content": content, **extra}
        return self.prompt([block])

    def use(self, tool, path):
        call_id = f"{tool}:{path}"
        return [
            self.call(call_id, tool, file_path=f"{self.directory}/{path}"),
            self.answer(call_id),
        ]

    def story(self):
        return [
            {"type": "permission-mode", "permissionMode": "default"},
            self.prompt("Round the tax to cents"),
            *self.use("Read", "tax.py"),
            *self.use("Edit", "tax.py"),
            self.reply("The tax is now rounded."),
        ]


def codex(record_type, **payload):
    return {"timestamp": STARTED, "type": record_type, "payload": payload}


def codex_header(directory="/home/dev/pay", **extra):
    header = {"id": str(uuid.uuid4()), "timestamp": STARTED, "cli_version": "0.130.0", **extra}
    return codex("session_meta", cwd=str(directory), **header)


def codex_patch(call_id, *lines, tool="apply_patch"):
    patch = "\n".join(["*** Begin Patch", *lines, "*** End Patch"])
    text = f"await tools.apply_patch({json.dumps(patch)})" if tool == "exec" else patch
    return codex("response_item", type="custom_tool_call", call_id=call_id, name=tool, input=text)


def codex_output(call_id, output="Success. Updated the following files:"):
    return codex("response_item", type="custom_tool_call_output", call_id=call_id, output=output)


def codex_changes(call_id, changes, success=True):
    return codex(
        "event_msg", type="patch_apply_end", call_id=call_id, success=success, changes=changes
    )


def codex_turn(turn_id, prompt, total_tokens):
    usage = {"input_tokens": total_tokens, "output_tokens": total_tokens // 10}
    reply = [{"type": "output_text", "text": "Done."}]
    return [
        codex("event_msg", type="task_started", turn_id=turn_id),
        codex("turn_context", turn_id=turn_id, model="gpt-5.5"),
        codex("response_item", type="message", role="user", content=[{"text": prompt}]),
        codex("event_msg", type="user_message", message=prompt),
        codex("event_msg", type="agent_message", message="Done."),
        codex("response_item", type="message", role="assistant", content=reply),
        codex("event_msg", type="token_count", info={"total_token_usage": usage}),
    ]


def codex_usage(total, last):
    info = {
        "total_token_usage": {"input_tokens": total},
        "last_token_usage": {"input_tokens": last},
    }
    return codex("event_msg", type="token_count", info=info)
