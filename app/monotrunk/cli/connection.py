"""The options that the client commands share."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from monotrunk.client.api import ServerApi

Api = TypeVar("Api", bound="ServerApi")
Command = Callable[..., None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def limit_option(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--limit",
        metavar="N",
        type=click.IntRange(1),
        default=default,
        show_default=True,
        help="List at most so many.",
    )


def connection_options(command: Command) -> Command:
    """Accepted both before and after the subcommand's name."""

    def remember(context: click.Context, option: click.Parameter, value: object) -> None:
        if value is not None:
            context.meta[f"connection.{option.name}"] = value

    server = click.option(
        "--server",
        metavar="URL",
        expose_value=False,
        callback=remember,
        help="The server.  [default: $MONOTRUNK_SERVER, else this clone's, "
        "else the one you logged in to, else http://127.0.0.1:8000]",
    )
    token_file = click.option(
        "--token-file",
        type=click.Path(dir_okay=False, path_type=Path),
        expose_value=False,
        callback=remember,
        help="A file holding the token.  [default: $MONOTRUNK_INGEST_TOKEN, else the one in "
        "this clone's remote, else your login, else the local server's own]",
    )
    return server(token_file(command))


@contextmanager
def connected(kind: type[Api], directory: str = ".") -> Iterator[Api]:
    from monotrunk.client.connection import connect_to

    given = click.get_current_context().meta
    server, token_file = given.get("connection.server"), given.get("connection.token_file")
    with closing(connect_to(kind, server, token_file, directory)) as api:
        yield api
