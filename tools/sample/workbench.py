"""A repository on disk, and transcripts in the agents' own formats of the edits made to it."""

import difflib
import json
import os
import subprocess
import uuid
from abc import ABC, abstractmethod
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import click

# Where the transcripts say that the work was done.
DIRECTORY = "/sample/invoices"
MODEL = "sample-model"


class Workbench:
    def __init__(self, home: Path) -> None:
        self.clone, self.transcripts = home / "clone", home / "transcripts"
        self.clone.mkdir()
        self.transcripts.mkdir()
        self.time = datetime.now(UTC)
        self.git("init", "--quiet", "--initial-branch=main")

    def go_back(self, **span: float) -> None:
        self.time = datetime.now(UTC) - timedelta(**span)

    def tick(self) -> str:
        self.time += timedelta(seconds=11)
        return self.time.isoformat(timespec="seconds")

    def change(self, path: str, old: str, new: str) -> tuple[str, str]:
        """Replaces `old`, or with none appends. Gives the file before and after."""
        file = self.clone / path
        before = file.read_text() if file.exists() else ""
        assert not old or before.count(old) == 1, old
        after = before.replace(old, new) if old else before + new
        file.parent.mkdir(exist_ok=True)
        file.write_text(after)
        return before, after

    def commit(self, message: str) -> None:
        self.time += timedelta(minutes=4)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", message)

    def git(self, *arguments: str, header: str = "") -> str:
        who = {"NAME": "Sample author", "EMAIL": "sample@example.invalid", "DATE": self.tick()}
        environment = {
            # A user's hooks, signing and GIT_DIR are for their own repositories.
            **{k: v for k, v in os.environ.items() if not k.startswith("GIT_") or "SSL" in k},
            **{f"GIT_{role}_{k}": v for role in ("AUTHOR", "COMMITTER") for k, v in who.items()},
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": "http.extraHeader",
            "GIT_CONFIG_VALUE_0": header,
        }
        done = subprocess.run(
            ["git", *arguments], cwd=self.clone, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise click.ClickException(f"git {arguments[0]} failed:\n{done.stderr.strip()}")
        return done.stdout + done.stderr


class SampleSession(ABC):
    def __init__(self, bench: Workbench, name: str) -> None:
        self.bench = bench
        self._file = bench.transcripts / f"{name}.jsonl"
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._records = 0

    def edit(self, path: str, old: str, new: str) -> None:
        before, after = self.bench.change(path, old, new)
        lines = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
        self._record_edit(f"{DIRECTORY}/{path}", before, after, list(lines)[2:])

    @abstractmethod
    def _record_edit(self, path: str, before: str, after: str, patch: list[str]) -> None: ...

    def _write(self, **record: Any) -> None:
        self._records += 1
        with self._file.open("a") as file:
            file.write(json.dumps(record | {"timestamp": self.bench.tick()}) + "\n")


class ClaudeCode(SampleSession):
    def __init__(self, bench: Workbench, title: str, parent: "ClaudeCode | None" = None) -> None:
        self.id: str = parent.id if parent else str(uuid.uuid4())
        self._common: dict[str, Any] = {"sessionId": self.id, "cwd": DIRECTORY, "gitBranch": "main"}
        name = self.id
        if parent:
            self._common |= {"isSidechain": True, "agentId": uuid.uuid4().hex[:16]}
            name = f"{self.id}/subagents/agent-{self._common['agentId']}"
        super().__init__(bench, name)
        self._title = f"Sample: {title}"

    def ask(self, text: str) -> None:
        self._say("user", text)
        if self._records == 1:
            self._write(**self._common, type="custom-title", customTitle=self._title)

    def reply(self, text: str) -> None:
        self._say("assistant", [{"type": "text", "text": text}])

    def run(self, command: str, output: str, *, fails: bool = False) -> None:
        self.answer(self.call("Bash", command=command), output, fails=fails)

    def read(self, path: str) -> None:
        call = self.call("Read", file_path=f"{DIRECTORY}/{path}")
        self.answer(call, (self.bench.clone / path).read_text())

    def call(self, tool: str, **arguments: str) -> str:
        call = f"call-{uuid.uuid4().hex[:12]}"
        self._say("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        return call

    def answer(self, call: str, output: str, *, fails: bool = False, **more: Any) -> None:
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": fails}
        self._say("user", [result], **more)

    def _record_edit(self, path: str, before: str, after: str, patch: list[str]) -> None:
        if not before:
            self.answer(self.call("Write", file_path=path, content=after), "File created.")
            return
        hunks: list[dict[str, Any]] = []
        for line in patch:
            if line.startswith("@@"):
                old, new = ([*map(int, side[1:].split(","))] for side in line.split()[1:3])
                sides = {"oldStart": old[0], "oldLines": old[-1], "newStart": new[0]}
                hunks.append(sides | {"newLines": new[-1], "lines": []})
            else:
                hunks[-1]["lines"].append(line)
        call = self.call("Edit", file_path=path, old_string=before, new_string=after)
        result = {"filePath": path, "structuredPatch": hunks}
        self.answer(call, "File updated.", toolUseResult=result)

    def _say(self, role: str, content: object, **more: Any) -> None:
        message: dict[str, Any] = {"role": role, "content": content}
        if role == "assistant":
            usage = {
                "input_tokens": 2400,
                "cache_read_input_tokens": 9000 + 400 * self._records,
                "output_tokens": len(json.dumps(content)) // 3,
            }
            message |= {"id": uuid.uuid4().hex, "model": MODEL, "usage": usage}
        self._write(**self._common, type=role, message=message, **more)


class Codex(SampleSession):
    def __init__(self, bench: Workbench, title: str) -> None:
        session = str(uuid.uuid4())
        super().__init__(bench, f"rollout-{session}")
        header = {"id": session, "cwd": DIRECTORY, "timestamp": bench.tick()}
        self._write(type="session_meta", payload=header)
        self._write(type="turn_context", payload={"model": MODEL})
        self._event("thread_name_updated", thread_name=f"Sample: {title}")

    def ask(self, text: str) -> None:
        self._event("user_message", message=text)

    def reply(self, text: str) -> None:
        said = {"role": "assistant", "content": [{"type": "output_text", "text": text}]}
        self._write(type="response_item", payload={"type": "message", **said})
        spent = 6000 * self._records
        usage = {"input_tokens": spent, "cached_input_tokens": spent * 2 // 3}
        self._event(
            "token_count", info={"total_token_usage": usage | {"output_tokens": spent // 40}}
        )

    def _record_edit(self, path: str, before: str, after: str, patch: list[str]) -> None:
        call = f"call-{uuid.uuid4().hex[:12]}"
        text = [f"*** Update File: {path}", *patch]
        change = {"type": "update", "unified_diff": "\n".join(patch) + "\n"}
        if not before:
            text = [f"*** Add File: {path}", *patch[1:]]
            change = {"type": "add", "content": after}
        request = {"type": "custom_tool_call", "call_id": call, "name": "apply_patch"}
        whole = "\n".join(["*** Begin Patch", *text, "*** End Patch"])
        self._write(type="response_item", payload=request | {"input": whole})
        self._event("patch_apply_end", call_id=call, success=True, changes={path: change})

    def _event(self, kind: str, **payload: Any) -> None:
        self._write(type="event_msg", payload={"type": kind, **payload})
