"""`monotrunk admin`. Each command imports what it needs when it runs, so `--help` is instant."""

from typing import TYPE_CHECKING

import click

from monotrunk.cli.installation import Installation, pass_installation

if TYPE_CHECKING:
    from monotrunk.storage.resources import Resources


@click.group()
def admin() -> None:
    """Maintain an installation, whether or not its server is running."""


@admin.command()
@click.argument("capture_id", type=click.IntRange(1, 2**63 - 1))
@click.option("--erase", is_flag=True, help="Also delete its content. This cannot be undone.")
@pass_installation
def tombstone(installation: Installation, capture_id: int, erase: bool) -> None:
    """Refuse all further writes to a captured session."""
    from monotrunk.capture import tombstones
    from monotrunk.capture.tenant import Tenant

    async def work(resources: "Resources") -> None:
        tenant = Tenant(resources.config, resources.database, resources.objects)
        if not erase:
            await tombstones.tombstone(tenant, capture_id)
            click.echo(f"Capture {capture_id} is tombstoned.")
            return
        waiting = await tombstones.erase(tenant, capture_id)
        click.echo(f"Capture {capture_id} is tombstoned and erased.")
        if waiting:
            click.echo(
                f"Objects that a backup or an upload is still using: {waiting}. "
                "The server deletes them afterwards, as does repeating this command."
            )

    installation.run(work)
