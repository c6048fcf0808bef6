"""Gives Git a login's token: the helper's answers, and its entries in the user's Git settings."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from urllib.parse import unquote, urlsplit

from monotrunk.client import logins
from monotrunk.errors import UserError

HELPER_ARGUMENTS = " -m monotrunk git-credential"
DEFAULT_PORTS = {"http": 80, "https": 443}
NO_SUCH_KEY = (1, 5)
GIT_SECONDS = 30


def install_helper(server: str) -> None:
    remove_helper(server)
    key = f"credential.{server}.helper"
    # An empty value drops the helpers before it, which would answer first and store the token.
    _config("--add", key, "")
    # Git runs helpers inside the clone, whose files Python would import but for -P.
    _config("--add", key, f"!{shlex.quote(sys.executable)} -P{HELPER_ARGUMENTS}")
    if urlsplit(server).path:
        _config("--replace-all", f"credential.{server}.useHttpPath", "true")


def remove_helper(server: str) -> None:
    """Leaves the helpers that the user set for the same URL."""
    key = f"credential.{server}.helper"
    helpers = _config("--null", "--get-all", key, tolerated=NO_SUCH_KEY).split("\0")[:-1]
    theirs: list[str] = []
    for helper in helpers:
        if not helper.endswith(HELPER_ARGUMENTS):
            theirs.append(helper)
        elif theirs[-1:] == [""]:
            theirs.pop()
    if theirs == helpers:
        return
    if urlsplit(server).path:
        _config("--unset-all", f"credential.{server}.useHttpPath", tolerated=NO_SUCH_KEY)
    _config("--unset-all", key)
    for helper in theirs:
        _config("--add", key, helper)


def parse_request(request: bytes) -> dict[str, str]:
    # Only a line feed ends a line: any other character may be part of a hostile URL.
    lines = (line.partition("=") for line in os.fsdecode(request).split("\n"))
    return {name: value for name, _, value in lines}


def server_asked_about(request: Mapping[str, str]) -> str | None:
    """The login with exactly this scheme, host and port, at or above this path."""
    scheme, host = request.get("protocol"), request.get("host", "").lower()
    path = request.get("path", "").split("/")
    if ".." in path:
        return None
    for server in logins.servers():
        url = urlsplit(server)
        hosts = {
            url.netloc,
            url.netloc if url.port else f"{url.netloc}:{DEFAULT_PORTS[url.scheme]}",
        }
        base = unquote(url.path).split("/")[1:]
        if scheme == url.scheme and host in hosts and path[: len(base)] == base:
            return server
    return None


def _config(*arguments: str, tolerated: tuple[int, ...] = ()) -> str:
    command = ["git", "config", "--global", *arguments]
    try:
        done = subprocess.run(command, capture_output=True, timeout=GIT_SECONDS, check=False)
    except FileNotFoundError:
        cause = "git is not installed"
    except subprocess.TimeoutExpired:
        cause = "git did not finish"
    else:
        if done.returncode == 0 or done.returncode in tolerated:
            return os.fsdecode(done.stdout)
        cause = " ".join(done.stderr.decode(errors="replace").split())
    raise UserError(f"Cannot change Git's credential helper ({cause}); mend that, and repeat this.")
