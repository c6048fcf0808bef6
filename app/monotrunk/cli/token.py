"""`monotrunk token`. The client is imported on use, which keeps `--help` instant."""

import json
from contextlib import AbstractContextManager
from datetime import datetime
from typing import TYPE_CHECKING, BinaryIO

import click

from monotrunk.cli.arguments import utf8_text
from monotrunk.cli.connection import connected, connection_options, json_option
from monotrunk.cli.token_options import token_options

if TYPE_CHECKING:
    from monotrunk.client.tokens import TokenApi
    from monotrunk_models.auth import SessionAccess, TokenRequest

_ID = click.IntRange(1, 2**63 - 1)


@click.group()
@connection_options
def token() -> None:
    """Issue, list and revoke tokens on a running server, and give them SSH keys."""


@token.command()
@click.option("--owner", type=utf8_text, help="The person or bot.  [default: your own]")
@token_options
@json_option
@connection_options
def create(
    owner: str | None,
    label: str,
    is_admin: bool,
    read: tuple[str, ...],
    write: tuple[str, ...],
    sessions: "SessionAccess",
    expires: datetime | None,
    as_json: bool,
) -> None:
    """Issue a token, and print its secret. --read and --write may be repeated."""
    from monotrunk.client.terminal import one_line

    with _connected() as api:
        request: TokenRequest = {
            "owner": api.me()["owner"] if owner is None else owner,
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
        issued = api.create(request)
    for warning in issued["warnings"]:
        click.echo(f"Warning: {one_line(warning)}.", err=True)
    click.echo(json.dumps(issued) if as_json else one_line(issued["token"]))


@token.command("list")
@click.option("--owner", type=utf8_text, help="Only this owner's.")
@json_option
@connection_options
def list_tokens(owner: str | None, as_json: bool) -> None:
    """List live tokens, oldest first: your owner's, or all for an admin."""
    from monotrunk.client.listing import print_json_array
    from monotrunk.client.token_listing import print_tokens

    with _connected() as api:
        (print_json_array if as_json else print_tokens)(api.tokens(owner))


@token.command()
@click.argument("token_id", metavar="[ID]", required=False, type=_ID)
@click.option("--owner", type=utf8_text, help="Revoke all of this owner's tokens instead.")
@connection_options
def revoke(token_id: int | None, owner: str | None) -> None:
    """Revoke a token, with those that end with it, or offboard an owner."""
    if token_id is not None and owner is None:
        with _connected() as api:
            api.revoke(token_id)
        click.echo(f"Revoked token {token_id}.")
    elif owner is not None and token_id is None:
        with _connected() as api:
            api.offboard(owner)
        click.echo(f"Revoked every issued token of {owner}.")
    else:
        raise click.UsageError("Give either a token's ID or --owner.")


_token_id_option = click.option(
    "--token-id", type=_ID, help="The token that has the key.  [default: the one in use]"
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
    with _connected() as api:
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

    with _connected() as api:
        (print_json_array if as_json else print_keys)(api.keys(token_id or api.own_id()))


@token.command("remove-key")
@click.argument("key_id", metavar="ID", type=_ID)
@_token_id_option
@connection_options
def remove_key(key_id: int, token_id: int | None) -> None:
    """Take an SSH key from a token."""
    with _connected() as api:
        api.remove_key(token_id or api.own_id(), key_id)
    click.echo(f"Removed key {key_id}.")


def _connected() -> AbstractContextManager["TokenApi"]:
    from monotrunk.client.tokens import TokenApi

    return connected(TokenApi)
