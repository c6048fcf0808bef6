"""Sends the sample as any user would: with `git push` and `monotrunk capture sync`."""

import base64
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import click
import httpx

from monotrunk.client.connection import DEFAULT_SERVER, TOKEN_VARIABLE, name_of, server_url
from monotrunk.client.logins import read_token
from monotrunk.config.locations import default_data_dir
from monotrunk.config.starter import INGEST_TOKEN_FILE, PUSH_TOKEN_FILE
from monotrunk.errors import UserError
from tools.sample import story
from tools.sample.workbench import Workbench

_INDEX_SECONDS = 60


@click.command()
@click.option("--server", default=str(DEFAULT_SERVER), show_default=True, help="A running server.")
@click.option("--path", default="/project/sample", show_default=True, help="A new directory.")
@click.option(
    "--token-file",
    type=click.Path(path_type=Path),
    help="Holds an issued token that may write there.",
)
@click.option(
    "--data-dir",
    type=click.Path(path_type=Path),
    help="Instead, use the two tokens that this server made on its first start.",
)
def main(server: str, path: str, token_file: Path | None, data_dir: Path | None) -> None:
    """Fill a server with a small invented project, and the sessions that wrote it."""
    try:
        url, path = name_of(server_url(server)), f"/{path.strip('/')}"
        # The local server's secrets must not travel to whichever other server is named.
        if not (token_file or data_dir or url == str(DEFAULT_SERVER)):
            raise UserError(f"For {url}, give --token-file or --data-dir.")
        with httpx.Client(base_url=url, timeout=60) as api:
            routes = api.get("/api/openapi.json").raise_for_status().json()["paths"]
            if "/api/v1/provenance/status" not in routes:
                raise UserError("The sample has sessions, so it needs agent_capture.enabled.")
            files = [
                token_file or (data_dir or default_data_dir()) / name
                for name in (PUSH_TOKEN_FILE, INGEST_TOKEN_FILE)
            ]
            push_token, ingest_token = map(read_token, files)
            api.headers["authorization"] = f"Bearer {ingest_token}"
            _lag(api)  # A wrong token is refused before anything is written.
            has_reviews = "/api/v1/cl" in routes
            _fill(url, path, push_token, ingest_token, has_reviews=has_reviews)
            deadline = time.monotonic() + _INDEX_SECONDS
            while _lag(api) and time.monotonic() < deadline:
                time.sleep(0.2)
    except UserError as error:
        raise click.ClickException(str(error)) from None
    except httpx.HTTPError as error:
        cause = str(error).partition("\n")[0]
        raise click.ClickException(
            f"{cause}. Is the server running? tools/run starts one."
        ) from None
    click.echo(f"The sample is at {url}{quote(path)}")
    click.echo(f"Sign in with the token in {files[1]}, and see its prompts at")
    click.echo(f"  {url}{quote(path)}/invoice.py?view=blame")
    if has_reviews:
        click.echo(f"A change list waits at {url}/-/reviews")
    else:
        click.echo("To review its branch, add a [[monorepo.protected]] entry to the configuration.")


def _lag(api: httpx.Client) -> bool:
    answer = api.get("/api/v1/provenance/status")
    if answer.status_code == httpx.codes.UNAUTHORIZED:
        raise UserError("The server wants one token for code and sessions: give --token-file.")
    return any(answer.raise_for_status().json().values())


def _fill(url: str, path: str, push_token: str, ingest_token: str, *, has_reviews: bool) -> None:
    remote = url + quote(path)
    header = f"Authorization: Basic {base64.b64encode(f'git:{push_token}'.encode()).decode()}"
    with tempfile.TemporaryDirectory() as home:
        bench = Workbench(Path(home))
        if bench.git("ls-remote", remote, "main", header=header):
            raise UserError(f"{remote} exists already. For another sample, give a new --path.")
        story.tell(bench)
        bench.git("push", "--quiet", remote, "main", header=header)
        options = ["--push-option=review"] if has_reviews else []
        try:
            bench.git("push", *options, remote, story.BRANCH, header=header)
        except click.ClickException:
            click.echo("Its branch is left out, as the server refused it (see monorepo.branches).")
        sync = ["capture", "sync", "--server", url, "--repo", path, str(bench.transcripts)]
        done = subprocess.run(
            [sys.executable, "-m", "monotrunk", *sync],
            env=os.environ | {TOKEN_VARIABLE: ingest_token},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise UserError(f"The sessions were not uploaded:\n{done.stdout}{done.stderr}".strip())


main(prog_name="tools/demo")
