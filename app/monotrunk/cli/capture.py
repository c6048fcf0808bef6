"""`monotrunk capture`. The client is imported on use, which keeps `--help` instant."""

import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from monotrunk.cli.arguments import utf8_text
from monotrunk.cli.capture_keeping import connected_to_session, erase, resume, session_argument
from monotrunk.cli.connection import connected, connection_options, json_option
from monotrunk.errors import UserError

if TYPE_CHECKING:
    from monotrunk.client.api import CaptureApi


@click.group()
@connection_options
def capture() -> None:
    """Upload coding agents' transcripts, and read them back.

    An ID is a session's number in `list`, or the agent's own id for it.
    """


@capture.command()
@click.argument(
    "paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path)
)
@click.option("--repo", metavar="REPO", help="File every PATH under this repo, wherever it ran.")
@click.option("--watch", is_flag=True, help="Keep uploading as transcripts grow.")
@click.option("--dry-run", is_flag=True, help="Say what would be sent, and send nothing.")
@click.option(
    "--show-skipped", "--verbose", "-v", is_flag=True, help="Name what is skipped, and say why."
)
@click.option(
    "--redact/--no-redact",
    default=None,
    help="Mask secrets before they leave this machine. The default is what the server asks for.",
)
@connection_options
def sync(
    paths: tuple[Path, ...],
    repo: str | None,
    watch: bool,
    dry_run: bool,
    show_skipped: bool,
    redact: bool | None,
) -> None:
    """Upload what is new in coding agents' transcripts.

    A PATH is a transcript or a folder of them; with none, the agents' own folders are read.
    Without --repo, only sessions that worked in a clone from this server are uploaded.
    """
    from monotrunk.client.sync import Sync

    if repo is not None and not paths:
        raise UserError("--repo needs a PATH, or it would upload every session on this machine.")
    if repo is not None and not repo.strip(". "):
        raise UserError("--repo takes a path on the server, such as /project/pay.")
    with _connected() as api:
        run = Sync(api, paths, repo, dry_run, redact=redact, show_skipped=show_skipped)
        if watch:
            with suppress(KeyboardInterrupt):
                run.watch()
        elif not run.once():
            sys.exit(1)


@capture.command("list")
@click.option(
    "--path", metavar="REPO", type=utf8_text, help="Only sessions in this repo or below it."
)
@click.option(
    "--file",
    metavar="PATH",
    type=utf8_text,
    help="Only sessions that touched this path, in a clone here or in the monorepo.",
)
@click.option(
    "--owner", metavar="NAME", type=utf8_text, help="Only sessions that this owner uploaded."
)
@click.option("--writers", is_flag=True, help="Only sessions that changed it, or any file.")
@click.option(
    "--since", metavar="WHEN", help="Only those active since an age (12h, 3d), a date or a time."
)
@json_option
@connection_options
def list_sessions(
    path: str | None,
    file: str | None,
    owner: str | None,
    writers: bool,
    since: str | None,
    as_json: bool,
) -> None:
    """List sessions, newest first."""
    from monotrunk.client.families import with_families
    from monotrunk.client.finding import search
    from monotrunk.client.listing import parse_since, print_json_array, print_sessions

    since = None if since is None else parse_since(since)
    with _connected() as api:
        found = search(
            api,
            file,
            path=path,
            producer=owner,
            active_since=since,
            writers="true" if writers else None,
        )
        (print_json_array if as_json else print_sessions)(with_families(api, found))


@capture.command()
@session_argument
@json_option
@connection_options
def show(session: int | str, as_json: bool) -> None:
    """Print a session's prompts, replies, tool calls and files."""
    from monotrunk.client.conversation import Conversation

    with connected_to_session(session) as (api, capture_id):
        conversation = Conversation(api, capture_id)
        if as_json:
            conversation.print_json()
        else:
            conversation.print_text()


@capture.command()
@session_argument
@connection_options
def transcript(session: int | str) -> None:
    """Write a session's raw transcript to standard output."""
    from monotrunk.client.terminal import raw_output

    with connected_to_session(session) as (api, capture_id):
        api.read_transcript(capture_id, None, raw_output())


capture.add_command(erase)
capture.add_command(resume)


def _connected() -> AbstractContextManager["CaptureApi"]:
    from monotrunk.client.api import CaptureApi

    return connected(CaptureApi)
