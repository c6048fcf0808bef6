"""Decides which repo a session belongs to, and what its files are called there."""

import ntpath
import os
import posixpath
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import httpx

from monotrunk.errors import UserError
from monotrunk.transcripts.reader import Touch

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
WINDOWS_ROOT = re.compile(r"[A-Za-z]:[\\/]|\\\\")
# A Git hook sets these, and they would make every directory look like the hook's repository.
REPOSITORY_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"}


@dataclass(frozen=True, slots=True)
class Checkout:
    repo: str
    anchors: tuple[tuple[str, str], ...]
    """Directories of the agent's machine, each with its path in the repo.

    There are several because a symbolic link gives the same clone more than one spelling.
    """

    @classmethod
    def named(cls, repo: str, directory: str) -> "Checkout":
        return cls(repo, ((directory, ""),) if directory else ())

    def path_of(self, touch: Touch) -> str | None:
        """The path relative to the repo (`.` for its root), or None if it lies outside."""
        absolute = _normalized(touch.directory, touch.path)
        for directory, prefix in self.anchors:
            anchor = _normalized(directory, "").rstrip("/")
            if absolute == anchor or absolute.startswith(anchor + "/"):
                return posixpath.normpath(prefix + absolute[len(anchor) :].lstrip("/"))
        return None


def find_clone(directory: str, server: httpx.URL) -> Checkout | None:
    """The clone of one of the server's paths that `directory` is in, if it is in one."""
    if not Path(directory).is_absolute() or "\0" in directory:
        return None
    repo = next(filter(None, (repo_of_remote(url, server) for url in remote_urls(directory))), None)
    if not repo or not (root := _git(directory, "rev-parse", "--show-toplevel")):
        return None
    prefix = _git(directory, "rev-parse", "--show-prefix")
    anchors = [(root, ""), (directory, prefix)]
    if prefix and f"{directory}/".endswith(f"/{prefix}"):
        anchors.append((f"{directory}/".removesuffix(prefix), ""))
    return Checkout(repo, tuple(anchors))


def remote_urls(directory: str) -> list[str]:
    """`origin` comes first."""
    # Each line is "<name>\t<url> (fetch)", with the user's `insteadOf` rules applied.
    remotes = re.findall(r"^(\S+)\t(.+) \(fetch\)", _git(directory, "remote", "-v"), re.M)
    return [url for _, url in sorted(remotes, key=lambda remote: remote[0] != "origin")]


def repo_of_remote(remote: str, server: httpx.URL) -> str | None:
    try:
        url = httpx.URL(remote)
    except httpx.InvalidURL:
        return None
    same_host = url.host == server.host or {url.host, server.host} <= LOOPBACK_NAMES
    if not same_host or (url.scheme, url.port) != (server.scheme, server.port):
        return None
    base = server.path.rstrip("/")
    path = unquote(url.raw_path.decode()).rstrip("/").removesuffix(".git")
    if path != base and not path.startswith(base + "/"):
        return None
    return path[len(base) :] or "/"


def _normalized(directory: str, path: str) -> str:
    if WINDOWS_ROOT.match(directory):
        return ntpath.normpath(ntpath.join(directory, path)).replace("\\", "/")
    return posixpath.normpath(posixpath.join(directory, path))


def _git(directory: str, *arguments: str) -> str:
    """Git's output, or nothing if the directory is gone or is in no repository."""
    environment = {k: v for k, v in os.environ.items() if k not in REPOSITORY_VARIABLES}
    try:
        done = subprocess.run(
            ["git", "-C", directory, *arguments], capture_output=True, env=environment, check=False
        )
    except FileNotFoundError:
        raise UserError("git is not installed; install it, or name the repo with --repo.") from None
    return os.fsdecode(done.stdout).removesuffix("\n") if done.returncode == 0 else ""
