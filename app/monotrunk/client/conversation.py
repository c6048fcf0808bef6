"""`capture show`: one session as a person would read it."""

import json
import posixpath
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count

from rich.console import Console
from rich.table import Table
from rich.text import Text

from monotrunk.client.api import CaptureApi
from monotrunk.client.families import sub_agents_of, totals
from monotrunk.client.formats import detect
from monotrunk.client.listing import title_of
from monotrunk.client.stored import latest_checkpoint
from monotrunk.client.terminal import local_time, one_line, open_console, printable
from monotrunk.transcripts.lines import Record, Stream, records
from monotrunk.transcripts.reader import Reading, Remark, as_count, as_record, as_text

INDENT = "  "
MAX_TEXT_WIDTH = 100
MAX_STEP_WIDTH = 200
PERSONS_ROLES = ("prompt", "decision", "command")
ORIGIN_LABELS = {"fork": "Fork of", "continuation": "Resumes"}


class Conversation:
    def __init__(self, api: CaptureApi, capture_id: int) -> None:
        self._api = api
        self._id = capture_id
        self._session = api.session(capture_id)
        self._checkpoint = latest_checkpoint(api, capture_id)
        self._metadata = as_record(self._checkpoint and self._checkpoint["metadata"])
        self._directory = ""
        self._sub_agents = sub_agents_of(api, [capture_id])[capture_id]
        self._totals = totals(self._metadata, self._sub_agents)

    def print_json(self) -> None:
        document = {
            "session": {**self._session, "metadata": self._metadata},
            "sub_agents": self._sub_agents,
            "totals": self._totals,
            "conversation": [
                {"role": remark.role, "text": remark.text, "tool": remark.tool}
                for remark in self._remarks()
            ],
            "files": [{"path": path, "ops": ops} for path, ops in self._files().items()],
        }
        print(json.dumps(document, indent=2))

    def print_text(self) -> None:
        console = open_console()
        title = as_text(self._metadata.get("title")) or self._session["client_session_id"]
        console.print(one_line(title), style="bold", no_wrap=True, overflow="ellipsis")
        for label, value in self._facts():
            if value:
                console.print(Text.assemble((f"{label:<9}", "dim"), one_line(value)))

        speaker = None
        for remark in self._remarks():
            if remark.role == "note":
                console.print(f"\n— {one_line(remark.text)} —", style="dim")
                speaker = None
                continue
            if remark.role in PERSONS_ROLES:
                console.print("\nUser", style="bold cyan")
            elif speaker != "agent":
                console.print("\nAgent", style="bold magenta")
            elif remark.role in ("reply", "plan"):
                console.print()
            speaker = "user" if remark.role in PERSONS_ROLES else "agent"
            self._print_remark(console, remark)

        if files := self._files():
            console.print("\nFiles", style="bold")
            table = Table.grid(padding=(0, 0, 0, len(INDENT)), pad_edge=True)
            table.add_column(overflow="fold")
            table.add_column(style="dim")
            for path, ops in files.items():
                table.add_row(one_line(path), ", ".join(ops))
            console.print(table)

        if self._sub_agents:
            console.print("\nSub-agents", style="bold")
            for each in self._sub_agents:
                number = (f"{INDENT}{each['capture_id']}  ", "bold cyan")
                tokens = (f"  {_tokens(as_record(each['metadata']))}".rstrip(), "dim")
                console.print(Text.assemble(number, one_line(title_of(each), 60), tokens))

    def _print_remark(self, console: Console, remark: Remark) -> None:
        if remark.role not in ("tool", "failure"):
            words = f"$ {remark.text}" if remark.role == "command" else remark.text
            width = min(console.width, MAX_TEXT_WIDTH) if console.is_terminal else console.width
            for line in Text(printable(words).strip("\n")).wrap(console, width - len(INDENT)):
                console.print(f"{INDENT}{line.plain}".rstrip(), soft_wrap=True)
            return
        text = remark.text.replace(f"{self._directory}/", "") if self._directory else remark.text
        if remark.role == "failure":
            step = Text(f"{INDENT * 2}failed: {one_line(text, MAX_STEP_WIDTH)}", "red")
        else:
            tool = one_line(remark.tool or "", MAX_STEP_WIDTH)
            step = Text.assemble(
                (f"{INDENT}→ {tool} ", "green"), (one_line(text, MAX_STEP_WIDTH), "dim")
            )
        console.print(step, no_wrap=True, overflow="ellipsis")

    def _facts(self) -> list[tuple[str, str]]:
        session, metadata = self._session, self._metadata
        agent, version, model, branch, parent = (
            as_text(metadata.get(key))
            for key in ("agent", "agent_version", "model", "branch", "parent")
        )
        origin_label = ORIGIN_LABELS.get(as_text(metadata.get("relation")), "Parent")
        return [
            ("Session", f"{self._id} from {session['producer_id']}"),
            ("Started", local_time(session["started_at"] or session["created_at"])),
            ("Repo", session["repo_id"] + (f" on {branch}" if branch else "")),
            ("Agent", f"{agent} {version}".strip() + (f" with {model}" if model else "")),
            (origin_label, parent and self._describe_parent(parent)),
            ("Tokens", _tokens(metadata)),
            ("In all", _tokens(self._totals) if self._sub_agents else ""),
        ]

    def _describe_parent(self, name: str) -> str:
        for other in self._api.repo_sessions(self._session["repo_id"]):
            if other["client_session_id"] == name:
                return f"session {other['capture_id']}"
        return name

    def _remarks(self) -> Iterator[Remark]:
        """From the raw transcript, which unlike the events has no stand-ins."""
        with tempfile.TemporaryFile() as file:

            def rewound() -> AbstractContextManager[Stream]:
                file.seek(0)
                return nullcontext(file)

            if self._checkpoint:
                self._api.read_transcript(self._id, self._checkpoint["checkpoint_id"], file.write)
            if detected := detect(rewound):
                reader_type, identity = detected
                self._directory = identity.directory

                def readings() -> Iterator[Reading]:
                    reader = reader_type()
                    file.seek(0)
                    return map(reader.read, records(file))

                undone = _undone_prompts(readings())
                yield from _marking_undone(readings(), undone)
                return
        # Some other producer's session: all we can tell is each event's kind.
        for event in self._api.events(self._id):
            payload = json.dumps(event["payload"], ensure_ascii=False)
            yield Remark("tool", payload, event["event_kind"])

    def _files(self) -> dict[str, list[str]]:
        """Each path with its distinct operations, for the generation that is shown."""
        generation = self._metadata.get("generation")
        files: dict[str, list[str]] = {}
        for op in self._api.file_ops(self._id):
            if generation is None or op["source_event_uid"].startswith(f"{generation}:"):
                path = posixpath.join(op.get("repo", ""), op["path"])
                ops = files.setdefault(path, [])
                if op["op"] not in ops:
                    ops.append(op["op"])
        return dict(sorted(files.items()))


def _undone_prompts(readings: Iterable[Reading]) -> set[int]:
    """The numbers of the prompts that a later revert took back."""
    standing: list[int] = []
    undone: set[int] = set()
    for reading in readings:
        for _ in range(min(reading.undone_prompts, len(standing))):
            undone.add(standing.pop())
        for remark in reading.remarks:
            if remark.role == "prompt":
                standing.append(len(standing) + len(undone))
    return undone


def _marking_undone(readings: Iterable[Reading], undone: set[int]) -> Iterator[Remark]:
    numbers = count()
    for reading in readings:
        for remark in reading.remarks:
            if remark.role == "prompt" and next(numbers) in undone:
                yield Remark("note", f"Taken back: {remark.text}")
            else:
                yield remark


def _tokens(metadata: Record) -> str:
    read, cached, written = (
        as_count(metadata.get(key))
        for key in ("input_tokens", "cached_input_tokens", "output_tokens")
    )
    return f"{read:,} in ({cached:,} cached), {written:,} out" if read or written else ""
