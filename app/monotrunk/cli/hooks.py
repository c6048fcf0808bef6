"""`monotrunk capture install`, `uninstall` and `status`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from monotrunk.cli.connection import connection_options
from monotrunk.errors import UserError

if TYPE_CHECKING:
    from monotrunk.client.hooks.agents import Agent

AGENTS = ("claude-code", "codex", "gemini-cli", "copilot-cli", "opencode", "cursor")

agent_option = click.option(
    "--agent",
    "names",
    type=click.Choice(AGENTS),
    multiple=True,
    help="Only this agent. May be repeated.",
)


@click.command()
@agent_option
@click.option(
    "--redact/--no-redact", default=True, help="Mask secrets before uploading.  [default: redact]"
)
@connection_options
def install(names: tuple[str, ...], redact: bool) -> None:
    """Have the agents on this machine upload their sessions by themselves."""
    from monotrunk.client.hooks import installer
    from monotrunk.client.hooks.agents import agents

    chosen = [agent for agent in agents() if (agent.name in names if names else agent.is_present)]
    if not chosen:
        raise UserError("No known agent is on this machine; name one with --agent.")
    options = ["--redact" if redact else "--no-redact", *_connection_arguments()]

    def add(agent: "Agent") -> str:
        if installer.install(agent, installer.users_state(), options):
            return f"installed in {agent.file}" + (agent.advice and f". {agent.advice}")
        return f"already installed in {agent.file}"

    if not _report_each(chosen, add):
        sys.exit(1)


@click.command()
@agent_option
def uninstall(names: tuple[str, ...]) -> None:
    """Remove the hooks that `install` added."""
    from monotrunk.client.hooks import installer
    from monotrunk.client.hooks.agents import agents

    def remove(agent: "Agent") -> str:
        had_hook = installer.uninstall(agent, installer.users_state())
        return f"removed from {agent.file}" if had_hook else "not installed"

    if not _report_each((agent for agent in agents() if not names or agent.name in names), remove):
        sys.exit(1)


@click.command()
def status() -> None:
    """Show the hooks that are installed, their last upload and their last error."""
    from monotrunk.client.hooks import installer
    from monotrunk.client.hooks.agents import agents
    from monotrunk.client.hooks.state import FAILED, Outcome
    from monotrunk.client.terminal import counted, local_time

    def told(outcome: Outcome | None) -> str:
        if outcome is None:
            return "none"
        when = local_time(datetime.fromtimestamp(outcome.time, UTC).isoformat())
        return f"{when}, {outcome.agent}: {outcome.text}"

    all_readable = _report_each(agents(), installer.describe)
    state = installer.users_state()
    _say("Last upload", told(state.last("upload")))
    _say("Last error", told(state.last("error")))
    if failed := {request for _, request in state.waiting(FAILED)}:
        _say("Waiting", f"{counted(len(failed), 'upload')}, which a later hook will try again")
    if not all_readable:
        sys.exit(1)


def _connection_arguments() -> Iterator[str]:
    from monotrunk.client.connection import name_of, server_url
    from monotrunk.client.logins import read_token

    given = click.get_current_context().meta
    if server := given.get("connection.server"):
        # Without a password that the URL may hold.
        yield f"--server={name_of(server_url(server))}"
    if token_file := given.get("connection.token_file"):
        read_token(token_file)  # A hook could report a wrong file only to `status`.
        yield f"--token-file={token_file.absolute()}"


def _report_each(agents: Iterable["Agent"], action: Callable[["Agent"], str]) -> bool:
    """Whether all went well. One agent's bad file stops no other."""
    succeeded = True
    for agent in agents:
        try:
            _say(agent.name, action(agent))
        except UserError as error:
            _say(agent.name, str(error), is_error=True)
            succeeded = False
    return succeeded


def _say(label: str, text: str, is_error: bool = False) -> None:
    from monotrunk.client.terminal import one_line

    click.echo(f"{label:<13}{one_line(text)}", err=is_error)
