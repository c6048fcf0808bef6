"""`monotrunk admin`."""

import click


@click.group()
def admin() -> None:
    """Maintain an installation, whether or not its server is running."""
