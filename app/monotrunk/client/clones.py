"""The clones and worktrees on this machine's disk, and which repos of a server they hold."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import httpx

from monotrunk.client import logins
from monotrunk.client.ssh_remotes import parse_ssh_remote
from monotrunk.errors import UserError
from monotrunk.transcripts.places import Location, Place, absolute, location_in, relative_to

LOOPBACK_NAMES = {"localhost", "127.0.0.1", "::1"}
# A Git hook sets these, and they would make every directory look like the hook's repository.
REPOSITORY_VARIABLES = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR"}
GIT_SECONDS = 30
MAX_NEIGHBOURS = 1000
MAX_EMAIL_CHARACTERS = 254
# Where agents put worktrees outside a clone. `name` is the clone's folder, `home` the folder that
# may hold the clone, and `id` OpenCode's name for it.
DETACHED_WORKTREES = [
    re.compile(f"{pattern}(?=/|\\Z)")
    for pattern in (
        r".*?/\.codex/worktrees/[^/]+/(?P<name>[^/]+)",
        r".*?/(?:\.cursor/|\.claude-)worktrees/(?P<name>[^/]+)/[^/]+",
        r"(?P<home>.*?)/copilot-worktrees/(?P<name>[^/]+)/[^/]+",
        r"(?P<home>.*?)/(?P<name>[^/]+)[.-]worktrees/[^/]+",
        r".*?/opencode/worktree/(?P<id>[^/]+)/[^/]+",
    )
]


class GitRefused(Exception):
    """The message is Git's."""


@dataclass(frozen=True, slots=True)
class Found:
    """The repository that holds a path."""

    place: Place
    fault: str = ""
    """Why Git would not say where it is from."""
    repository: Path | None = None


class Clones:
    """Remembers what it has seen, so make one for each pass over the transcripts."""

    def __init__(self, server: httpx.URL, hints: Iterable[str] = ()) -> None:
        """`hints` are directories whose clones may have owned a worktree that is gone."""
        self.server = server
        self._hints = [*hints]
        self._origin = cache(self._ask_for_origin)
        self._email = cache(_configured_email)
        self._records = cache(_recorded_worktrees)
        self._neighbours = lru_cache(256)(_stores_around)
        self._in_directory = lru_cache(4096)(self._find_directory)

    def find(self, path: str) -> Found | None:
        """Takes a result of `absolute`. The path need not exist any longer."""
        if not Path(path).is_absolute():
            return None
        is_file = os.path.isfile(path)  # noqa: PTH113
        return self._in_directory(Path(path).parent.as_posix() if is_file else path)

    def email_in(self, found: Found) -> str:
        """The address that commits made there carry, if one is configured."""
        return self._email(found.repository) if found.repository else ""

    def _find_directory(self, directory: str) -> Found | None:
        existing = _nearest_existing(Path(directory))
        real = existing.resolve()
        root = _root_above(real)
        is_gone = existing != Path(directory)
        if is_gone and (former := self._former_worktree(directory, existing, root)):
            return former
        if root is None:
            return None
        # A symbolic link gives the clone another spelling, which holds only from the link down.
        anchor, below = existing, real.relative_to(root)
        while below.parts and anchor.parent.resolve() == root / below.parent:
            anchor, below = anchor.parent, below.parent
        return self._found(anchor.as_posix(), root, below.as_posix())

    def _former_worktree(self, directory: str, existing: Path, root: Path | None) -> Found | None:
        # Most paths that are gone are deleted files, and those need no search of the neighbours.
        stores = {_store_of(root)} if root else set()
        stores |= self._hinted_stores | (set() if root else self._neighbours(existing))
        real = existing.resolve() / Path(directory).relative_to(existing)
        for worktree, spelling in zip(
            (real, *real.parents), _upwards(Path(directory)), strict=False
        ):
            if spelling == existing:
                break
            for store in stores:
                if worktree in self._records(store):
                    return self._found(spelling.as_posix(), store)
        if root == existing.resolve():
            return None
        for layout in DETACHED_WORKTREES:
            if (match := layout.match(directory)) and relative_to(existing.as_posix(), match[0]):
                owners = self._owners(match.groupdict(), stores)
                # Two repositories of one name leave it open, and a guess could be a leak.
                if len({self._origin(owner) for owner in owners}) == 1:
                    return self._found(match[0], owners[0])
        return None

    def _owners(self, layout: dict[str, str], stores: set[Path]) -> list[Path]:
        if "id" in layout:
            return [each for each in stores if _text(each / "opencode").startswith(layout["id"])]
        if "home" in layout and _is_root(beside := Path(f"{layout['home']}/{layout['name']}")):
            return [beside]
        return [each for each in stores if each.parent.name == layout["name"]]

    @cached_property
    def _hinted_stores(self) -> set[Path]:
        directories = {Path(hint) for hint in self._hints if Path(hint).is_absolute()}
        roots = {_root_above(_nearest_existing(each).resolve()) for each in directories}
        return {_store_of(root) for root in roots if root}

    def _found(self, directory: str, repository: Path, path: str = ".") -> Found:
        repo, fault = self._origin(repository)
        return Found(Place(directory, Location(repo, path) if repo else None), fault, repository)

    def _ask_for_origin(self, repository: Path) -> tuple[str | None, str]:
        try:
            urls = _remote_urls(repository)
        except GitRefused as refusal:
            return None, str(refusal)
        return next(filter(None, (repo_of_remote(url, self.server) for url in urls)), None), ""


def monorepo_path_of(local_path: str | Path, server: httpx.URL) -> str | None:
    """None if the path, which need not exist, is in no clone or worktree of this server."""
    here = str(Path.cwd())
    path = absolute(here, str(local_path))
    if not path or not (found := Clones(server, [here]).find(path)):
        return None
    if found.fault:
        raise UserError(f"Cannot tell which repo {found.place.directory} holds: {found.fault}.")
    location = location_in(found.place, path)
    return location.monorepo_path if location else None


def remote_urls(directory: str) -> list[str]:
    """`origin` comes first. There are none where Git finds no repository that it will read."""
    try:
        return _remote_urls(Path(directory))
    except GitRefused:
        return []


def repo_of_remote(remote: str, server: httpx.URL) -> str | None:
    if over_ssh := parse_ssh_remote(remote):
        known = logins.ssh_addresses(str(server.copy_with(userinfo=b"")).rstrip("/"))
        return over_ssh.repo if over_ssh.address in known else None
    try:
        url = httpx.URL(remote)
    except (httpx.InvalidURL, UnicodeError):
        return None
    same_host = url.host == server.host or {url.host, server.host} <= LOOPBACK_NAMES
    if not same_host or (url.scheme, url.port) != (server.scheme, server.port):
        return None
    base = server.path.rstrip("/")
    path = unquote(url.raw_path.decode()).rstrip("/").removesuffix(".git")
    if path != base and not path.startswith(base + "/"):
        return None
    return path[len(base) :] or "/"


def _remote_urls(directory: Path) -> list[str]:
    # Each line is "<name>\t<url> (fetch)", with the user's `insteadOf` rules applied.
    remotes = re.findall(r"^(\S+)\t(.+) \(fetch\)", _git(directory, "remote", "-v"), re.M)
    return [url for _, url in sorted(remotes, key=lambda remote: remote[0] != "origin")]


def _configured_email(repository: Path) -> str:
    try:
        email = _git(repository, "config", "user.email").strip()
    except GitRefused:
        return ""
    return email if email.isprintable() and len(email) <= MAX_EMAIL_CHARACTERS else ""


def _git(directory: Path, *arguments: str) -> str:
    environment = {k: v for k, v in os.environ.items() if k not in REPOSITORY_VARIABLES}
    # From inside `.git`, Git would apply its rules for bare repositories.
    outside = directory.parent if directory.name == ".git" else directory
    command = ["git", "-C", str(outside), *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, env=environment, timeout=GIT_SECONDS, check=False
        )
    except FileNotFoundError:
        raise UserError("git is not installed; install it, or name the repo with --repo.") from None
    except subprocess.TimeoutExpired:
        raise GitRefused("git did not finish") from None
    if done.returncode:
        message = " ".join(os.fsdecode(done.stderr).split())
        raise GitRefused(message.removeprefix("fatal: ").rstrip(".") or "git failed")
    return os.fsdecode(done.stdout)


def _upwards(path: Path) -> Iterator[Path]:
    yield path
    yield from path.parents


def _nearest_existing(path: Path) -> Path:
    # Unlike Path's own tests, those of os.path take a name that is too long or closed as absent.
    return next(filter(os.path.isdir, _upwards(path)), Path(path.anchor))


def _root_above(directory: Path) -> Path | None:
    return next(filter(_is_root, _upwards(directory)), None)


def _is_root(directory: Path) -> bool:
    """Sandboxes leave empty `.git` folders behind, which Git passes over too."""
    return any(map(os.path.isfile, (directory / ".git" / "HEAD", directory / ".git")))


def _store_of(root: Path) -> Path:
    """The `.git` folder that a clone shares with its worktrees."""
    own = root / ".git"
    if link := _text(own):
        own = root / link.removeprefix("gitdir: ")
    return Path(os.path.realpath(own / _text(own / "commondir")))


def _stores_around(directory: Path) -> set[Path]:
    with suppress(OSError), os.scandir(directory) as entries:
        folders = (Path(entry.path) for entry in islice(entries, MAX_NEIGHBOURS))
        return {_store_of(folder) for folder in folders if _is_root(folder)}
    return set()


def _recorded_worktrees(store: Path) -> set[Path]:
    """Git keeps the record of a deleted worktree until it is pruned."""
    with suppress(OSError):
        links = {record: _text(record / "gitdir") for record in (store / "worktrees").iterdir()}
        return {Path(os.path.realpath(at / link)).parent for at, link in links.items() if link}
    return set()


def _text(file: Path) -> str:
    """The first line of one of Git's small files, or nothing."""
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return os.fsdecode(stream.readline(8192).partition(b"\0")[0]).rstrip("\r\n")
    return ""
