"""`token list`: tokens as a table."""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from monotrunk.client.terminal import local_time, one_line, open_console
from monotrunk_models.auth import Token

HEADINGS = ("ID", "OWNER", "LABEL", "READ", "WRITE", "SESSIONS", "EXPIRES", "LAST USED")


def print_tokens(tokens: Iterable[Token]) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(HEADINGS[0], style="bold cyan", justify="right", no_wrap=True)
    for heading in HEADINGS[1:]:
        # A scope that was cut short would read as a wider one.
        table.add_column(heading, overflow="fold")
    for token in tokens:
        table.add_row(*(Text(one_line(cell) or "-") for cell in _cells(token)))
    if table.row_count:
        open_console().print(table)
    else:
        open_console(stderr=True).print("No tokens; `monotrunk token create` issues one.")


def _cells(token: Token) -> tuple[str, ...]:
    rights = (", ".join(token["read"]), ", ".join(token["write"]), token["sessions"])
    times = (token["expires_at"], token["last_used_at"])
    return (
        str(token["id"]),
        token["owner"],
        token["label"],
        *(("admin",) * len(rights) if token["admin"] else rights),
        *(local_time(time) if time else "never" for time in times),
    )
