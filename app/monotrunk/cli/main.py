"""The `monotrunk` command.

Command modules import what does the work inside their functions, so that `--help` is instant.
"""

import errno
from typing import Any

import click

from monotrunk.cli.admin import admin
from monotrunk.cli.capture import capture
from monotrunk.cli.config import config
from monotrunk.cli.hooks import install, status, uninstall
from monotrunk.cli.login import git_credential, login, logout
from monotrunk.cli.provenance import blame, search, usage, why
from monotrunk.cli.review import review
from monotrunk.cli.serve import serve
from monotrunk.cli.token import token
from monotrunk.errors import Unavailable, UserError


class _Program(click.Group):
    """Turns the failures that are not our bugs into a sentence and exit status 1."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except Unavailable as error:
            raise click.ClickException(f"Interrupted by an outage ({error}); try again.") from error
        except OSError as error:
            if error.filename is None and error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            action = "write" if error.filename is None else f"use {error.filename}"
            raise click.ClickException(f"Cannot {action}: {error.strerror}.") from error


@click.group(cls=_Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="monotrunk", message="monotrunk %(version)s")
def main() -> None:
    """A self-hosted monorepo that leads from any line of code to the prompt that wrote it.

    `serve`, `config` and `admin` run on the server. The other commands are its clients.
    """


main.add_command(serve)
main.add_command(config)
main.add_command(admin)
main.add_command(capture)
capture.add_command(install)
capture.add_command(uninstall)
capture.add_command(status)
capture.add_command(search)
capture.add_command(usage)
main.add_command(why)
main.add_command(blame)
main.add_command(review)
main.add_command(token)
main.add_command(login)
main.add_command(logout)
main.add_command(git_credential)
