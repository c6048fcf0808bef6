"""`monotrunk login`, `logout`, and the helper through which Git finds a login."""

import os
import sys
from contextlib import closing

import click

from monotrunk.errors import UserError

MAX_INPUT_BYTES = 1 << 16


@click.command(context_settings={"allow_extra_args": True})
@click.argument("url")
@click.option(
    "--ssh",
    metavar="URL",
    multiple=True,
    help="The server's SSH address as your remotes spell it, so that those clones are known too.",
)
def login(url: str, ssh: tuple[str, ...]) -> None:
    """Keep a token for the server at URL, for Git and for the client commands.

    The token is asked for, or read from standard input.
    """
    from monotrunk.client import connection, git_credentials, logins
    from monotrunk.client.clones import LOOPBACK_NAMES
    from monotrunk.client.ssh_remotes import parse_ssh_remote
    from monotrunk.client.terminal import one_line
    from monotrunk.client.tokens import TokenApi

    address = connection.server_url(url)
    # Click's own refusal of a further argument would print it.
    if click.get_current_context().args or address.userinfo or {"?", "#"} & set(url):
        raise UserError("Give only the server's URL; the token is asked for, or read from a pipe.")
    over_ssh = [found.address for found in map(parse_ssh_remote, ssh) if found]
    if len(over_ssh) < len(ssh):
        raise UserError("--ssh must be a URL such as ssh://git@mono.example.com:2222.")
    server = connection.name_of(address)
    if address.scheme == "http" and address.host not in LOOPBACK_NAMES:
        click.echo(f"Warning: tokens travel to {server} unencrypted.", err=True)
    token = logins.checked_token(_ask_for_token())
    with closing(connection.open_api(TokenApi, address, token, "your input")) as api:
        owner = api.me()["owner"]
    logins.keep(server, token)
    if over_ssh:
        logins.keep_ssh_addresses(server, over_ssh)
    git_credentials.install_helper(server)
    click.echo(f"Logged in to {server} as {one_line(owner)}.")
    for variable in (connection.SERVER_VARIABLE, connection.TOKEN_VARIABLE):
        if os.environ.get(variable, "").rstrip("/") not in ("", server, token):
            click.echo(f"Warning: {variable} is set, and comes before this login.", err=True)


@click.command()
@click.argument("url", required=False)
def logout(url: str | None) -> None:
    """Forget the token kept for a server. It stays valid until it is revoked."""
    from monotrunk.client import connection, git_credentials, logins

    server = connection.name_of(connection.find_server(url))
    was_kept = logins.forget(server)
    git_credentials.remove_helper(server)
    if not was_kept:
        raise UserError(f"You are not logged in to {server}.")
    click.echo(f"Logged out of {server}.")


@click.command("git-credential")
@click.argument("action")
def git_credential(action: str) -> None:
    """Answer Git's request for a password. `login` has Git call this."""
    from monotrunk.client import git_credentials, logins

    if action not in ("get", "erase"):
        return
    request = git_credentials.parse_request(sys.stdin.buffer.read())
    if not (server := git_credentials.server_asked_about(request)):
        return
    token = logins.read_token(logins.file_of(server))
    if action == "get":
        click.echo(f"username=monotrunk\npassword={token}".encode())
    elif request.get("password") == token:
        # It is kept, since a secret is shown only once and the refusal may be a proxy's.
        click.echo(f"Your token was refused; run `monotrunk login {server}` again.", err=True)


def _ask_for_token() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Token", hide_input=True, err=True))
    content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    if len(content) > MAX_INPUT_BYTES:
        raise UserError("Standard input is too long to be a token.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError("The token is not UTF-8 text.") from None
