"""`monotrunk why` and `blame`, and `capture search` and `usage`."""

import re
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from monotrunk.cli.arguments import utf8_text
from monotrunk.cli.connection import (
    Command,
    connected,
    connection_options,
    json_option,
    limit_option,
)

if TYPE_CHECKING:
    from monotrunk.client.provenance.api import ProvenanceApi

# Compilers and grep add a column or a colon.
PLACE = re.compile(r"(.+?):([0-9]{1,18})(?::[0-9]+)?:?", re.DOTALL)
GROUPINGS = ("owner", "agent", "model", "repo", "day", "week")
SEARCHED_ROLES = ("prompt", "reply", "plan", "decision", "command", "tool", "other")


@click.command()
@click.argument("subject", metavar="FILE:LINE|COMMIT", type=utf8_text)
@json_option
@connection_options
def why(subject: str, as_json: bool) -> None:
    """Show the session and the prompt that wrote a line, or the lines of a commit.

    FILE is in a clone, where LINE counts as your editor does, or else a monorepo path.
    """
    from monotrunk.client.provenance.places import local_file
    from monotrunk.client.provenance.why_commit import explain_commit
    from monotrunk.client.provenance.why_line import explain_line

    if place := PLACE.fullmatch(subject):
        file = local_file(place[1])
        with _connected(file) as api:
            explain_line(api, place[1], file, int(place[2]), as_json)
    else:
        with _connected() as api:
            explain_commit(api, subject, as_json)


@click.command()
@click.argument("name", metavar="FILE", type=utf8_text)
@json_option
@connection_options
def blame(name: str, as_json: bool) -> None:
    """Print a file, each line with its commit, agent and session.

    FILE is in a clone, or else a monorepo path.
    """
    from monotrunk.client.provenance.blame import blame_file
    from monotrunk.client.provenance.places import local_file

    file = local_file(name)
    with _connected(file) as api:
        blame_file(api, name, file, as_json)


def _session_filters(command: Command) -> Command:
    def since(text: str) -> str:
        from monotrunk.client.listing import parse_since

        return parse_since(text)

    for name, metavar, kind, meaning in (
        ("--since", "WHEN", since, "Only work since an age (12h, 3d), a date or a time."),
        ("--agent", "AGENT", utf8_text, "Only sessions of this agent, such as claude-code."),
        ("--owner", "NAME", utf8_text, "Only sessions that this owner uploaded."),
        ("--path", "REPO", utf8_text, "Only sessions in this repo or below it."),
    ):
        command = click.option(name, metavar=metavar, type=kind, help=meaning)(command)
    return command


@click.command()
@click.argument("words", metavar="TEXT...", nargs=-1, required=True, type=utf8_text)
@_session_filters
@click.option("--role", type=click.Choice(SEARCHED_ROLES), help="Only turns of this kind.")
@limit_option(20)
@click.option("--cursor", metavar="CURSOR", type=utf8_text, help="Go on from this `next_cursor`.")
@json_option
@connection_options
def search(
    words: tuple[str, ...], limit: int, cursor: str | None, as_json: bool, **filters: str | None
) -> None:
    """Find prompts, replies, commands and paths that hold every word, newest first.

    A word also matches a part of an identifier. Put a phrase in double quotes: '"half to even"'.
    """
    from monotrunk.client.provenance.reports import print_search

    if not "".join(words).strip():
        raise click.UsageError("Give at least one word to search for.")
    with _connected() as api:
        print_search(api, {**filters, "q": " ".join(words)}, limit, cursor, as_json)


@click.command()
@click.option(
    "--by", type=click.Choice(GROUPINGS), default="owner", show_default=True, help="What a row is."
)
@_session_filters
@json_option
@connection_options
def usage(by: str, as_json: bool, **filters: str | None) -> None:
    """Sum up tokens, and the lines that agents wrote and that landed."""
    from monotrunk.client.provenance.reports import print_usage

    with _connected() as api:
        print_usage(api, by, filters, as_json)


def _connected(file: Path | None = None) -> AbstractContextManager["ProvenanceApi"]:
    from monotrunk.client.provenance.api import ProvenanceApi

    return connected(ProvenanceApi, str(file.parent) if file else ".")
