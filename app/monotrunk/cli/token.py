"""`monotrunk token`. The client is imported on use, which keeps `--help` instant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, BinaryIO

import click

from monotrunk.cli.arguments import row_id, utf8_text
from monotrunk.cli.connection import Command, connected, connection_options, json_option
from monotrunk.cli.token_options import RequestFor, print_issued, token_options
from monotrunk.errors import UserError

if TYPE_CHECKING:
    from monotrunk.client.tokens import TokenApi


def _owner_option(meaning: str) -> Callable[[Command], Command]:
    return click.option("--owner", metavar="NAME", type=utf8_text, help=meaning)


@click.group()
@connection_options
def token() -> None:
    """Issue, list and revoke tokens on a running server, and give them SSH keys."""


@token.command()
@_owner_option("The person or bot.  [default: your own]")
@token_options
@connection_options
def create(owner: str | None, request_for: RequestFor, as_json: bool) -> None:
    """Issue a token, and print its secret. --read and --write may be repeated."""
    with _connected() as api:
        issued = api.create(request_for(api.me()["owner"] if owner is None else owner))
    print_issued(issued, as_json)


@token.command("list")
@_owner_option("Only this owner's.")
@json_option
@connection_options
def list_tokens(owner: str | None, as_json: bool) -> None:
    """List live tokens, oldest first: your owner's, or all for an admin."""
    from monotrunk.client.listing import print_json_array
    from monotrunk.client.token_listing import print_tokens

    with _connected() as api:
        (print_json_array if as_json else print_tokens)(api.tokens(owner))


@token.command()
@click.argument("token_id", metavar="[ID]", required=False, type=row_id)
@_owner_option("Revoke all of this owner's tokens instead.")
@connection_options
def revoke(token_id: int | None, owner: str | None) -> None:
    """Revoke a token, with those that end with it, or offboard an owner."""
    if token_id is not None and owner is None:
        with _connected(_no_token(token_id)) as api:
            api.revoke(token_id)
        click.echo(f"Revoked token {token_id}.")
    elif owner is not None and token_id is None:
        with _connected("That owner has no live token; `monotrunk token list` shows all.") as api:
            api.offboard(owner)
        click.echo(f"Revoked every issued token of {owner}.")
    else:
        raise click.UsageError("Give either a token's ID or --owner.")


_token_id_option = click.option(
    "--token-id",
    metavar="ID",
    type=row_id,
    help="The token that has the key.  [default: the one in use]",
)


@token.command("add-key")
@click.argument("file", type=click.File("rb"))
@_token_id_option
@connection_options
def add_key(file: BinaryIO, token_id: int | None) -> None:
    """Let the public key in FILE stand for a token over SSH."""
    from monotrunk.client.public_keys import read_public_key
    from monotrunk.client.terminal import one_line

    line = read_public_key(file)
    with _connected(_no_token(token_id)) as api:
        key = api.add_key(token_id or api.own_id(), line)
    click.echo(
        one_line(f"Added key {key['id']} ({key['fingerprint']}) to token {key['token_id']}.")
    )


@token.command("list-keys")
@_token_id_option
@json_option
@connection_options
def list_keys(token_id: int | None, as_json: bool) -> None:
    """List a token's SSH keys, oldest first."""
    from monotrunk.client.listing import print_json_array
    from monotrunk.client.token_listing import print_keys

    with _connected(_no_token(token_id)) as api:
        (print_json_array if as_json else print_keys)(api.keys(token_id or api.own_id()))


@token.command("remove-key")
@click.argument("key_id", metavar="ID", type=row_id)
@_token_id_option
@connection_options
def remove_key(key_id: int, token_id: int | None) -> None:
    """Take an SSH key from a token."""
    unknown = f"That token has no key {key_id}; `monotrunk token list-keys` shows its keys."
    with _connected(unknown) as api:
        api.remove_key(token_id or api.own_id(), key_id)
    click.echo(f"Removed key {key_id}.")


def _no_token(token_id: int | None) -> str | None:
    if token_id is None:
        return None
    return f"There is no token {token_id} that you may see; `monotrunk token list` shows those."


@contextmanager
def _connected(if_unknown: str | None = None) -> Iterator["TokenApi"]:
    """`if_unknown` is said in place of the server's bare 404."""
    from monotrunk.client.api import Refused
    from monotrunk.client.tokens import TokenApi

    with connected(TokenApi) as api:
        try:
            yield api
        except Refused as refusal:
            if refusal.status == 404 and if_unknown:
                raise UserError(if_unknown) from None
            raise
