"""`token list` and `token list-keys`, as tables."""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from monotrunk.client.terminal import local_time, one_line, open_console
from monotrunk_models.auth import SshKey, Token

HEADINGS = ("ID", "OWNER", "LABEL", "READ", "WRITE", "SESSIONS", "EXPIRES", "LAST USED")
_KEY_HEADINGS = ("ID", "FINGERPRINT", "LABEL", "ADDED")


def print_tokens(tokens: Iterable[Token]) -> None:
    _print(HEADINGS, map(_cells, tokens), "No tokens; `monotrunk token create` issues one.")


def print_keys(keys: Iterable[SshKey]) -> None:
    rows = (
        (str(key["id"]), key["fingerprint"], key["label"], local_time(key["created_at"]))
        for key in keys
    )
    _print(_KEY_HEADINGS, rows, "No keys; `monotrunk token add-key FILE` adds one.")


def _print(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]], if_empty: str) -> None:
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column(headings[0], style="bold cyan", justify="right", no_wrap=True)
    for heading in headings[1:]:
        # A scope that was cut short would read as a wider one.
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(one_line(cell) or "-") for cell in row))
    if table.row_count:
        open_console().print(table)
    else:
        open_console(stderr=True).print(if_empty)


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
