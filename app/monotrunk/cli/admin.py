"""`monotrunk admin`. Each command imports what it needs when it runs, so `--help` is instant."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from monotrunk.cli.arguments import session_id, utf8_text
from monotrunk.cli.installation import Installation, pass_installation
from monotrunk.cli.progress import working
from monotrunk.cli.token_options import RequestFor, print_issued, token_options

if TYPE_CHECKING:
    from monotrunk.storage.resources import Resources


@click.group()
def admin() -> None:
    """Maintain an installation, whether or not its server is running."""


@admin.command()
@click.argument("session", metavar="ID", type=session_id)
@click.option("--erase", is_flag=True, help="Also delete it and its sub-agents for good.")
@pass_installation
def tombstone(installation: Installation, session: int | str, erase: bool) -> None:
    """Refuse all further writes to a session.

    ID is its number in `capture list`, or the agent's own id for it.
    """
    from monotrunk.capture.sessions import tombstones
    from monotrunk.capture.tenant import Tenant

    async def work(resources: "Resources") -> None:
        tenant = Tenant(resources.config, resources.database, resources.objects)
        capture_id = (
            session if isinstance(session, int) else await tombstones.find_named(tenant, session)
        )
        if not erase:
            await tombstones.tombstone(tenant, capture_id)
            click.echo(f"Capture {capture_id} is tombstoned.")
            return
        erased = await tombstones.erase_family(tenant, capture_id, "admin")
        for member in erased["capture_ids"]:
            click.echo(f"Capture {member} is tombstoned and erased.")
        if waiting := erased["waiting_objects"]:
            click.echo(
                f"Objects that a backup or an upload is still using: {waiting}. "
                "The server deletes them afterwards, as does repeating this command."
            )

    installation.run(work)


@admin.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
@pass_installation
def backup(installation: Installation, directory: Path) -> None:
    """Copy the database and the objects, as of one moment, into a new DIRECTORY."""
    from monotrunk.admin.archive import Archive
    from monotrunk.admin.backup import back_up

    with working("Backing up") as advance:
        # Not migrated, so that a new release can save the data before it changes any.
        result = installation.run(
            lambda resources: back_up(resources, Archive(directory), advance), migrated=False
        )
    click.echo(f"Backed up {result.tables} tables and {result.objects} objects to {directory}.")
    _fail_on(result.faults, "The backup is usable, but it shares this damage")


@admin.command()
@click.argument("directory", type=click.Path(exists=True, file_okay=False, path_type=Path))
@pass_installation
def restore(installation: Installation, directory: Path) -> None:
    """Fill an installation that has never been started from the backup in DIRECTORY."""
    from monotrunk.admin import restore
    from monotrunk.admin.archive import Archive

    with working("Restoring") as advance:
        manifest = installation.run(
            lambda resources: restore.restore(resources, Archive(directory), advance),
            migrated=False,
        )
    click.echo(f"Restored the backup of {manifest['created_at']}.")


@admin.command()
@pass_installation
def check(installation: Installation) -> None:
    """Verify every pack, ref, path tip, blob and LFS object. Exits with 1 and names each fault."""
    from monotrunk.admin.check import find_faults

    with working("Checking") as advance:
        faults = installation.run(lambda resources: find_faults(resources, advance))
    _fail_on(faults, f"Faults found: {len(faults)}")
    click.echo("No faults found.")


@admin.command()
@pass_installation
def compact(installation: Installation) -> None:
    """Rewrite each repository's storage as one pack. The server also compacts by itself."""
    from monotrunk.admin.maintenance import compact_all

    with working("Compacting", counts_bytes=False):
        count = installation.run(compact_all)
    click.echo(f"Repositories compacted: {count}.")


@admin.command()
@click.argument("path", type=utf8_text)
@pass_installation
def remove_import(installation: Installation, path: str) -> None:
    """Remove the imported repository at PATH, with all its objects."""
    from monotrunk.admin import maintenance

    with working("Removing", counts_bytes=False):
        existed = installation.run(lambda resources: maintenance.remove_import(resources, path))
    click.echo(f"Removed {path}." if existed else f"There is no imported repository at {path}.")


@admin.group()
def token() -> None:
    """Issue tokens without having one."""


@token.command()
@click.option("--owner", metavar="NAME", required=True, type=utf8_text, help="The person or bot.")
@token_options
@pass_installation
def create(installation: Installation, owner: str, request_for: RequestFor, as_json: bool) -> None:
    """Issue a token, and print its secret. --read and --write may be repeated."""
    from monotrunk.auth.tokens import OPERATOR, issue
    from monotrunk.web.errors import ApiError

    request = request_for(owner)
    try:
        issued = installation.run(
            lambda resources: issue(resources.config, resources.database, OPERATOR, request)
        )
    except ApiError as refusal:
        raise click.ClickException(f"{refusal.message}.") from None
    print_issued(issued, as_json)


def _fail_on(faults: list[str], conclusion: str) -> None:
    for fault in faults:
        # A fault may name a path that a client chose.
        click.echo(fault if fault.isprintable() else ascii(fault))
    if faults:
        raise click.ClickException(f"{conclusion}.")
