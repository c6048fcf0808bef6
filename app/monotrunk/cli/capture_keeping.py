"""`monotrunk capture erase` and `resume`, and how every command takes a session's id."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from monotrunk.cli.arguments import session_id
from monotrunk.cli.connection import connected, connection_options
from monotrunk.errors import UserError

if TYPE_CHECKING:
    from monotrunk.client.api import CaptureApi

session_argument = click.argument("session", metavar="ID", type=session_id)


@contextmanager
def connected_to_session(session: int | str) -> Iterator[tuple["CaptureApi", int]]:
    from monotrunk.client.api import CaptureApi, Conflicting, Refused
    from monotrunk.client.finding import capture_id_of, no_such_session

    with connected(CaptureApi) as api:
        capture_id = capture_id_of(api, session)
        try:
            yield api, capture_id
        except Conflicting:
            raise UserError(f"Session {capture_id} has no raw transcript.") from None
        except Refused as refusal:
            if refusal.status != 404:
                raise
            raise no_such_session(capture_id) from None


@click.command()
@session_argument
@connection_options
def erase(session: int | str) -> None:
    """Delete a session and its sub-agents from the server. This cannot be undone."""
    with connected_to_session(session) as (api, capture_id):
        erased = api.erase(capture_id)
    sub_agents = ", ".join(map(str, erased["capture_ids"][1:]))
    click.echo(f"Erased session {capture_id}{sub_agents and f' and its sub-agents {sub_agents}'}.")
    if waiting := erased["waiting_objects"]:
        click.echo(
            f"Objects that a backup or an upload is still using: {waiting}. "
            "The server deletes them afterwards."
        )


@click.command()
@session_argument
@connection_options
def resume(session: int | str) -> None:
    """Fetch a Claude Code or Codex session, and print the command that continues it here."""
    from monotrunk.client import resuming
    from monotrunk.client.terminal import one_line

    with connected_to_session(session) as (api, capture_id):
        resumable = resuming.resume(api, capture_id, Path.cwd())
    state = "is already in" if resumable.was_there else "is now in"
    place = one_line(str(resumable.path))
    click.echo(f"Session {capture_id} {state} {place}. Continue it in this directory:", err=True)
    click.echo(resumable.command)
