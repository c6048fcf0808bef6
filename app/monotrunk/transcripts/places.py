"""Turns a path on an agent's machine into a path in the monorepo, without that machine.

The client learns the places from its disk and sends them with each checkpoint, so whoever reads
the stored events later can map them in the same way.
"""

import ntpath
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass

import orjson

from monotrunk.transcripts.lines import Record
from monotrunk.transcripts.reader import as_record, as_text

# A quarter of what a checkpoint may hold.
MAX_PLACES_BYTES = 16 << 10
MAX_PATH_CHARACTERS = 4096
WINDOWS_ROOT = re.compile(r"[A-Za-z]:[\\/]|\\\\|//[^/]")
# Where agents put worktrees inside a clone. Each holds the whole repo, however deep it lies.
NESTED_WORKTREE = re.compile(
    r"/(?:\.(?:claude|codex|copilot|cursor|gemini|opencode)/|\.)worktrees/[^/]+"
)
_GIT_BASH_DRIVE = re.compile(r"/([A-Za-z])(?:/|\Z)")
_NO_PATH = re.compile(r"[\0\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Location:
    repo: str
    path: str = "."
    """Relative to the repo, whose root is `.`."""

    @property
    def monorepo_path(self) -> str:
        return posixpath.normpath(posixpath.join(self.repo, self.path))

    def within(self, repo: str) -> str | None:
        """The path relative to `repo`, which may lie above or below its own."""
        return self.path if repo == self.repo else relative_to(repo, self.monorepo_path)


@dataclass(frozen=True, slots=True)
class Place:
    directory: str
    """As `absolute` spells it."""
    location: Location | None
    """None for a repository that lies inside a clone and is not from this server."""


class Places:
    """A path belongs to the deepest place that holds it."""

    def __init__(self, places: Iterable[Place] = ()) -> None:
        self._places = {_key(place.directory): place for place in places}

    @classmethod
    def rooted_at(cls, repo: str, directory: str) -> "Places":
        """Takes the directory for the repo's root, which will do for a session that sent none."""
        if not (root := absolute(directory, "")):
            return cls()
        roots = [root]
        if (nested := NESTED_WORKTREE.search(root)) and nested.end() == len(root):
            roots.append(root[: nested.start()] or "/")
        return cls(Place(each, Location(repo)) for each in roots)

    @classmethod
    def from_metadata(cls, metadata: object) -> "Places":
        """Any uploader may have written it: check each result against what that one may read."""
        entries = as_record(metadata).get("places")
        places = map(_parsed, entries if isinstance(entries, list) else ())
        return cls(filter(None, places))

    def as_metadata(self) -> Record:
        """Keeps the earliest places, as far as they fit."""
        entries: list[Record] = []
        room = MAX_PLACES_BYTES
        for place in self._places.values():
            entry: Record = {"directory": place.directory, "repo": None}
            if place.location:
                entry |= {"repo": place.location.repo, "path": place.location.path}
            room -= len(orjson.dumps(entry)) + 1
            if room <= 0:
                return {"places": entries, "places_truncated": True}
            entries.append(entry)
        return {"places": entries}

    def __bool__(self) -> bool:
        return bool(self._places)

    def __or__(self, other: "Places") -> "Places":
        return Places([*self._places.values(), *other._places.values()])

    def locate(self, directory: str, path: str) -> Location | None:
        """None if the path is in no clone of the server. `directory` is what it is relative to."""
        full = absolute(directory, path)
        place = self.holding(full) if full else None
        return location_in(place, full) if place and full else None

    def holding(self, path: str) -> Place | None:
        """Takes a result of `absolute`."""
        key = _key(path)
        while not (place := self._places.get(key)) and "/" in key:
            key = key.rpartition("/")[0]
        return place


def absolute(directory: str, path: str) -> str | None:
    """One spelling, with forward slashes. None if it is relative to nothing, or can be no path."""
    if len(directory) + len(path) > 2 * MAX_PATH_CHARACTERS:
        return None
    directory, path = _without_long_prefix(directory), _without_long_prefix(path)
    if WINDOWS_ROOT.match(directory) or (not directory and WINDOWS_ROOT.match(path)):
        if drive := _GIT_BASH_DRIVE.match(path):
            path = f"{drive[1]}:/{path[drive.end() :]}"
        full = ntpath.normpath(ntpath.join(directory, path)).replace("\\", "/")
        is_rooted = bool(WINDOWS_ROOT.match(full))
    else:
        full = posixpath.normpath(posixpath.join(directory, path))
        is_rooted = full.startswith("/")
        full = "/" + full.lstrip("/")
    is_path = len(full) <= MAX_PATH_CHARACTERS and not _NO_PATH.search(full)
    return full if is_rooted and is_path else None


def relative_to(directory: str, path: str) -> str | None:
    """Both are results of `absolute`. None if the path lies outside the directory."""
    if not f"{_key(path)}/".startswith(f"{_key(directory)}/"):
        return None
    depth = directory.rstrip("/").count("/") + 1
    return "/".join(path.split("/")[depth:]) or "."


def location_in(place: Place, path: str) -> Location | None:
    below = relative_to(place.directory, path)
    if below is None or place.location is None:
        return None
    *outer, inner = NESTED_WORKTREE.split(f"/{below}")
    start = "." if outer else place.location.path
    return Location(place.location.repo, posixpath.normpath(f"{start}/{inner}"))


def _key(path: str) -> str:
    """Windows ignores letter case."""
    return (path.lower() if WINDOWS_ROOT.match(path) else path).rstrip("/")


def _without_long_prefix(path: str) -> str:
    if path.startswith("\\\\?\\UNC\\"):
        return "\\" + path.removeprefix("\\\\?\\UNC")
    return path.removeprefix("\\\\?\\")


def _parsed(value: object) -> Place | None:
    entry = as_record(value)
    if not (directory := absolute(as_text(entry.get("directory")), "")):
        return None
    repo, path = as_text(entry.get("repo")), as_text(entry.get("path")) or "."
    is_sound = repo.startswith("/") and not path.startswith("/") and "\0" not in repo + path
    if not is_sound or ".." in f"{repo}/{path}".split("/"):
        return Place(directory, None)
    return Place(directory, Location("/" + posixpath.normpath(repo).strip("/"), path))
