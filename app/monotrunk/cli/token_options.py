"""The options that describe a new token, with and without a running server."""

import click

from monotrunk.cli.arguments import time_from_now, utf8_text
from monotrunk.cli.connection import Command

_OPTIONS = [
    click.option(
        "--label", default="", type=utf8_text, help="Which of the owner's tokens this is."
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
    click.option("--expires", type=time_from_now, metavar="SPAN", help="Such as 90m, 12h or 30d."),
]


def token_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
