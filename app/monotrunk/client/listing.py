"""`capture list`: sessions as a table or as JSON."""

import json
import re
import sys
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from rich.table import Table
from rich.text import Text

from monotrunk.client.families import ListedSession
from monotrunk.client.terminal import local_time, one_line, open_console
from monotrunk.errors import UserError
from monotrunk.transcripts.reader import as_record, as_text
from monotrunk_models.capture import SessionSummary

AGE = re.compile(r"(\d+)([mhdw])")
AGE_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
MODEL_DATE = re.compile(r"-\d{8}$")
HEADINGS = ("ID", "STARTED", "AGENT", "MODEL", "REPO")
GAP = 2
MIN_TITLE_WIDTH = 24
PARENT_TITLE_WIDTH = 50  # Leaves room for the totals that follow.


def parse_since(since: str) -> str:
    """An age such as `3d`, a date or a time (local unless it has an offset), as RFC 3339."""
    try:
        if age := AGE.fullmatch(since):
            return (datetime.now(UTC) - timedelta(**{AGE_UNITS[age[2]]: int(age[1])})).isoformat()
        return datetime.fromisoformat(since).astimezone(UTC).isoformat()
    except (ValueError, OverflowError):
        raise UserError(
            "--since takes an age (90m, 12h, 3d, 2w), a date (2026-01-31) "
            "or a time (2026-01-31T09:00Z)."
        ) from None


def print_json_array(items: Iterable[object]) -> None:
    """Writes as it goes. Non-ASCII is escaped, since that includes control characters."""
    separator = "["
    for item in items:
        sys.stdout.write(f"{separator}\n{json.dumps(item)}")
        separator = ","
    sys.stdout.write("[]\n" if separator == "[" else "\n]\n")


def print_sessions(sessions: Iterable[ListedSession]) -> None:
    console = open_console()
    rows = [_row(session) for session in sessions]
    if not rows:
        open_console(stderr=True).print("No sessions match; `monotrunk capture sync` uploads some.")
        return

    widths = [max(len(row[i]) for row in [HEADINGS, *rows]) + GAP for i in range(len(HEADINGS))]
    title_width = console.width - sum(widths)
    if title_width < MIN_TITLE_WIDTH:
        # Too narrow for the column that matters most, so it gets a line of its own.
        for capture_id, *facts, title in rows:
            console.print(
                Text.assemble((capture_id.ljust(widths[0]), "bold cyan"), title),
                no_wrap=True,
                overflow="ellipsis",
            )
            console.print(" " * widths[0] + "  ".join(facts), style="dim", soft_wrap=True)
        return

    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(HEADINGS[0], style="bold cyan", justify="right")
    for heading in HEADINGS[1:]:
        table.add_column(heading, no_wrap=True)
    table.add_column("TITLE", no_wrap=True, max_width=min(title_width, 100))
    for row in rows:
        table.add_row(*map(Text, row))
    console.print(table)


def title_of(session: SessionSummary) -> str:
    return _label(session, "title") or session["client_session_id"]


def _label(session: SessionSummary, key: str) -> str:
    """A server of the first release gives it only in the metadata."""
    return as_text(session.get(key)) or as_text(as_record(session["metadata"]).get(key))


def _row(session: ListedSession) -> list[str]:
    metadata = as_record(session["metadata"])
    title = title_of(session)
    if count := len(session["sub_agents"]):
        tokens = session["totals"]["input_tokens"] + session["totals"]["output_tokens"]
        family = f"+{count} sub-agent{'s' * (count > 1)}, {tokens:,} tokens in all"
        title = f"{one_line(title, PARENT_TITLE_WIDTH)} [{family}]"
    cells = (
        str(session["capture_id"]),
        local_time(session["started_at"] or session["created_at"]),
        _label(session, "agent") or "-",
        MODEL_DATE.sub("", as_text(metadata.get("model"))) or "-",
        session["repo_id"],
        f"↳ {title}" if metadata.get("parent") else title,
    )
    return [one_line(cell, 200) for cell in cells]
