"""`monotrunk config`."""

import click

from monotrunk.cli.installation import Installation, pass_installation


@click.group()
def config() -> None:
    """Write or check the configuration file."""


@config.command()
@pass_installation
def init(installation: Installation) -> None:
    """Write a starter configuration, with fresh tokens."""
    installation.write_starter()
    click.echo(f"Wrote {installation.config_file}")
    click.echo(f"Its tokens are in {installation.load().base_dir / 'secrets'}")


@config.command()
@pass_installation
def validate(installation: Installation) -> None:
    """Check the configuration and list its faults."""
    for warning in installation.load().warnings:
        click.echo(f"Warning: {warning}", err=True)
    click.echo(f"{installation.config_file} is valid.")
