"""What the commands on provenance say and lay out in the same way."""

import json
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from monotrunk.client.listing import MODEL_DATE
from monotrunk.client.terminal import counted, local_time, one_line, open_console, printable
from monotrunk_models.history import HistoryCommit
from monotrunk_models.provenance import IndexStatus, LineSource

SHORT_ID = 8
LABEL_WIDTH = 9
MAX_TEXT_WIDTH = 100
MAX_NAME_WIDTH = 60
MAX_SPANS = 8


class Sheet:
    """Paragraphs beside a column of labels."""

    def __init__(self) -> None:
        self.console: Console = open_console()
        self.width = max(20, min(self.console.width, MAX_TEXT_WIDTH) - LABEL_WIDTH)

    def section(self, label: str, rows: Iterable[Text]) -> None:
        for number, row in enumerate(rows):
            if number == 0:
                self.console.print()
            margin = Text.assemble(((label if number == 0 else "").ljust(LABEL_WIDTH), "dim"))
            self.console.print(margin + row if row else "", no_wrap=True, overflow="ellipsis")

    def prose(self, text: str, style: str = "", most: int | None = None) -> list[Text]:
        """Output that goes to a program keeps its lines as they were written."""
        width = self.width if self.console.is_terminal else self.console.width - LABEL_WIDTH
        wrapped = Text(printable(text).strip()).wrap(self.console, width)
        rows = [Text.assemble((row.plain.rstrip(), style)) for row in wrapped]
        if most is not None and len(rows) > most + 1:
            rows[most:] = [Text(f"… {counted(len(rows) - most, 'more line')}", "dim")]
        return rows

    def commit(self, commit: HistoryCommit) -> list[Text]:
        subject = one_line(commit["message"].strip().partition("\n")[0], 200)
        author = commit["author"]
        return [
            Text.assemble((one_line(commit["id"][:SHORT_ID]), "yellow"), "  ", subject),
            Text(one_line(f"{author['name']}, {local_time(author['time'])}"), "dim"),
        ]

    def session(self, source: LineSource, title: str | None) -> list[Text]:
        name = one_line(title or source["session"], 200)
        return [
            Text.assemble((str(source["capture_id"]), "bold cyan"), "  ", name),
            Text(who(source), "dim"),
        ]

    def commands(self, commands: list[tuple[str, str]]) -> None:
        width = max((len(command) for command, _ in commands), default=0)
        rows = (Text.assemble(each.ljust(width + 3), (use, "dim")) for each, use in commands)
        self.section("More", rows)


def who(source: LineSource) -> str:
    owner, agent, model, via = (
        one_line(name or "", MAX_NAME_WIDTH)
        for name in (source["owner"], source["agent"], source["model"], source["via"])
    )
    model = model and f" ({MODEL_DATE.sub('', model)})"
    return f"{owner} with {agent}{model}" + (", through a sub-agent" if via else "")


def prompt_of(source: LineSource) -> str:
    prompt = source["prompt"]
    if not prompt:
        return "(The transcript shows no prompt before this edit.)"
    return prompt["text"] + ("…" if prompt["truncated"] else "")


def prompt_key(source: LineSource) -> tuple[int, int]:
    return source["capture_id"], source["prompt"]["turn"] if source["prompt"] else 0


def spans(ranges: Iterable[tuple[int, int]]) -> str:
    """Takes them in order."""
    joined: list[tuple[int, int]] = []
    for start, end in ranges:
        joined.append((joined.pop()[0] if joined and joined[-1][1] + 1 == start else start, end))
    shown = [f"{start}-{end}" if start < end else str(start) for start, end in joined[:MAX_SPANS]]
    return ",".join(shown) + (",…" if len(joined) > MAX_SPANS else "")


def print_json(document: object) -> None:
    """Non-ASCII is escaped, since that includes control characters."""
    print(json.dumps(document, indent=2))


def warn(index: IndexStatus, truncated: bool = False) -> None:
    console = open_console(stderr=True)
    parts = ((index["sessions_behind"], "session"), (index["landings_behind"], "landing"))
    if behind := " and ".join(counted(count, noun) for count, noun in parts if count):
        console.print(f"The server is still indexing {behind}, so this answer may change.")
    if truncated:
        console.print("The server reached a limit on size or time, and left some lines untraced.")
