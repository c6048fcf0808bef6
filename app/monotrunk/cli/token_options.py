"""What `token create` and `admin token create` share: their options and their output."""

import functools
import json
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from monotrunk.cli.arguments import time_from_now, utf8_text
from monotrunk.cli.connection import Command, json_option

if TYPE_CHECKING:
    from monotrunk_models.auth import IssuedToken, SessionAccess, TokenRequest

RequestFor = Callable[[str], "TokenRequest"]

_OPTIONS = [
    click.option(
        "--label",
        metavar="TEXT",
        default="",
        type=utf8_text,
        help="Which of the owner's tokens this is.",
    ),
    click.option("--admin", "is_admin", is_flag=True, help="Everything, and managing tokens."),
    click.option(
        "--read",
        multiple=True,
        type=utf8_text,
        metavar="PATH",
        help="A directory that it may read.  [default: those of --write, else /]",
    ),
    click.option(
        "--write", multiple=True, type=utf8_text, metavar="PATH", help="One that it may also write."
    ),
    click.option(
        "--sessions",
        type=click.Choice(["none", "own", "all"]),
        default="own",
        show_default=True,
        help="Whose sessions it reads.",
    ),
    click.option(
        "--expires",
        type=time_from_now,
        metavar="WHEN",
        help="After a span (12h, 30d), or at a date or a time.  [default: never]",
    ),
    json_option,
]


def token_options(command: Command) -> Command:
    """The command gets `as_json`, and `request_for`, which makes the request for an owner."""

    @functools.wraps(command)
    def with_request(
        *arguments: Any,
        label: str,
        is_admin: bool,
        read: tuple[str, ...],
        write: tuple[str, ...],
        sessions: "SessionAccess",
        expires: datetime | None,
        **options: Any,
    ) -> None:
        def request_for(owner: str) -> "TokenRequest":
            request: TokenRequest = {
                "owner": owner,
                "label": label,
                "admin": is_admin,
                "sessions": sessions,
                "expires_at": expires.isoformat() if expires else None,
            }
            # An empty list would mean none, where an absent one means the default.
            if read:
                request["read"] = list(read)
            if write:
                request["write"] = list(write)
            return request

        command(*arguments, request_for=request_for, **options)

    decorated: Command = with_request
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def print_issued(issued: "IssuedToken", as_json: bool) -> None:
    from monotrunk.client.terminal import one_line

    for warning in issued["warnings"]:
        click.echo(f"Warning: {one_line(warning)}.", err=True)
    click.echo(json.dumps(issued) if as_json else one_line(issued["token"]))
