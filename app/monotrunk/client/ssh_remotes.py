"""Git's two spellings of an SSH remote."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_HOST = r"(?:[^@/]*@)?(?P<host>\[[^]/]+\]|[^:@/\s]+)"
_URL = re.compile(rf"(?:ssh|git\+ssh|ssh\+git)://{_HOST}(?::(?P<port>[0-9]{{1,5}}))?(?P<path>/.*)?")
_LIKE_SCP = re.compile(rf"{_HOST}:(?!//)(?P<path>.*)")


class SshRemote(NamedTuple):
    address: str  # The host or its alias, and the port.
    repo: str


def parse_ssh_remote(remote: str) -> SshRemote | None:
    if found := _URL.fullmatch(remote):
        port, path = int(found["port"] or 22), unquote(found["path"] or "")
    elif found := _LIKE_SCP.fullmatch(remote):
        port, path = 22, found["path"]
    else:
        return None
    repo = "/" + path.removeprefix("/").rstrip("/").removesuffix(".git")
    return SshRemote(f"{found['host'].lower()}:{port}", repo)
