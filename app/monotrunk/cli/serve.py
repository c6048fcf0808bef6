"""`monotrunk serve`."""

from functools import partial
from typing import TYPE_CHECKING

import click

from monotrunk.cli.installation import Installation, pass_installation

if TYPE_CHECKING:
    from monotrunk.config import Config
    from monotrunk.server.listeners import Listeners


@click.command()
@pass_installation
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Address to listen on.",
)
@click.option(
    "--port",
    metavar="PORT",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="Port to listen on; 0 picks a free one.",
)
@click.option(
    "--ssh-port",
    metavar="PORT",
    type=click.IntRange(0, 65535),
    help="Also serve Git over SSH, on this port; 0 picks a free one.",
)
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(min=1),
    default=1,
    show_default=True,
    help="Processes that answer requests.",
)
def serve(
    installation: Installation, host: str, port: int, ssh_port: int | None, workers: int
) -> None:
    """Run the server. The first start sets everything up."""
    from monotrunk.server.node import run_node

    if installation.named_file is None and not installation.config_file.exists():
        installation.write_starter()
    config = installation.load()
    run_node(config, host, port, ssh_port, workers, partial(_welcome, installation, config))


def _welcome(installation: Installation, config: "Config", listeners: "Listeners") -> None:
    from monotrunk.config.starter import INGEST_TOKEN_FILE, PUSH_TOKEN_FILE

    url = listeners.http_url
    places = {"Configuration": installation.config_file, "Data": config.base_dir}
    for label, name in (("Push token", PUSH_TOKEN_FILE), ("Ingest token", INGEST_TOKEN_FILE)):
        if (config.base_dir / name).exists():
            places[label] = config.base_dir / name
    lines = [f"monotrunk is ready at {url}"]
    lines += (f"  {label + ':':15}{place}" for label, place in places.items())
    if listeners.ssh_url:
        lines.append(f"  {'SSH:':15}{listeners.ssh_url}")
    lines += [f"  {'Pages:':15}{url}/", f"  {'API:':15}{url}/swagger-ui", ""]
    roots = config.monorepo.root_dirs
    root = "project" if "project" in roots else roots[-1]
    lines += ["Try:", f"  git clone {url}/{root}"]
    if config.git.push_auth == "token":
        lines.append("When Git asks, give any user name, and a push token as the password.")
    click.echo("\n".join(lines))
