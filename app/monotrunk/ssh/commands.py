"""The three commands that a client may run. None of it reaches a shell."""

import re
import shlex
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from monotrunk.monorepo.errors import bad_request
from monotrunk.ssh.lfs_authenticate import authenticate
from monotrunk.ssh.receive_pack import receive_pack
from monotrunk.ssh.upload_pack import upload_pack
from monotrunk.ssh.visit import SshVisit

_MAX_CHARACTERS = 16 * 1024
_GIT = re.compile(r"git[- ](upload|receive)-pack (.*)", re.DOTALL)
_LFS = re.compile(r"git-lfs-authenticate (.*) (download|upload)", re.DOTALL)


class SshCommand(NamedTuple):
    name: str
    address: str
    run: Callable[[SshVisit, str], Awaitable[None]]


def parse_command(text: str) -> SshCommand:
    if len(text) <= _MAX_CHARACTERS and (found := _GIT.fullmatch(text)):
        run = upload_pack if found[1] == "upload" else receive_pack
        return SshCommand(f"git-{found[1]}-pack", _address(found[2]), run)
    if len(text) <= _MAX_CHARACTERS and (found := _LFS.fullmatch(text)):
        lfs = partial(authenticate, is_upload=found[2] == "upload")
        return SshCommand("git-lfs-authenticate", _address(found[1]), lfs)
    return SshCommand("unknown", "", _refuse)


def _address(argument: str) -> str:
    """Git quotes it, and git-lfs does not. In `git@host:project/a` it has no first slash."""
    if argument.startswith("'"):
        try:
            (argument,) = shlex.split(argument)
        except ValueError:
            raise bad_request("the command must name one path") from None
    return "/" + argument.removeprefix("/")


async def _refuse(visit: SshVisit, address: str) -> None:
    raise bad_request(
        f"you are {visit.caller.name}, but there is no shell here: "
        "only git-upload-pack, git-receive-pack and git-lfs-authenticate"
    )
