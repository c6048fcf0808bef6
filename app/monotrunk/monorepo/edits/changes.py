"""The changes that a commit asks for, checked as far as they can be without a tree."""

import base64
from collections.abc import Iterator
from typing import NamedTuple

from monotrunk.auth.caller import Caller
from monotrunk.git.names import has_checked_content
from monotrunk.git.objects import BLOB, GitObject
from monotrunk.git.tree import FILE_MODE, Entry
from monotrunk.monorepo import paths
from monotrunk.monorepo.errors import bad_request, quoted
from monotrunk.monorepo.lfs import links
from monotrunk.web.refusals import PayloadTooLarge
from monotrunk_models.commit import PathChange, WriteChange

# Each is a tree that the writer has to build.
MAX_DIRECTORIES = 10_000


class Write(NamedTuple):
    path: str
    expected: str | None
    blob: str
    is_executable: bool | None  # None keeps what the file was.


class Relocate(NamedTuple):
    path: str
    expected: str | None
    to: str


class Delete(NamedTuple):
    path: str
    expected: str | None


class Changes(NamedTuple):
    steps: list[Write | Relocate | Delete]
    blobs: dict[str, GitObject]
    named: list[str]  # Every path and destination.
    parents: list[str]  # The directories that hold those, each once.
    has_moves: bool
    read_by_git: list[tuple[str, Entry]]  # By name: written files such as `.gitmodules`.

    def lfs_links(self, writer: Caller) -> Iterator[links.LinkChange]:
        for step in self.steps:
            if isinstance(step, Write):
                yield from links.written(writer, step.path, self.blobs[step.blob].data)
            elif isinstance(step, Relocate):
                yield links.MovedPath(step.path, step.to)


def parse_changes(asked: list[PathChange]) -> Changes:
    """Takes the content out of `asked`, so that a large commit is held only once."""
    steps: list[Write | Relocate | Delete] = []
    blobs, named, read_by_git, has_moves = {}, [], [], False
    for index, change in enumerate(asked):
        path, expected = change["path"], change.get("expected_oid")
        expected = expected and expected.lower()
        named.append(path)
        if change["op"] == "write":
            name = _checked_name(path)
            blob = GitObject.of(BLOB, _take_content(change, f"changes.{index}"))
            blobs[blob.oid] = blob
            steps.append(Write(path, expected, blob.oid, change.get("executable")))
            if has_checked_content(name):
                read_by_git.append((name, Entry(FILE_MODE, blob.oid)))
            continue
        # Whatever its own name, an entry of a directory that can be listed can be taken away.
        paths.refuse(path, paths.extent_fault(paths.split(path)[0]))
        if change["op"] == "delete":
            steps.append(Delete(path, expected))
            continue
        _checked_name(to := change["to"])
        if paths.is_within(to, path):
            raise bad_request(f"cannot move {quoted(path)} onto itself or into its own subtree")
        named.append(to)
        steps.append(Relocate(path, expected, to))
        has_moves = True
    parents = list(dict.fromkeys(paths.split(path)[0] for path in named))
    _limit_directories(parents)
    return Changes(steps, blobs, named, parents, has_moves, read_by_git)


def _checked_name(new_path: str) -> str:
    parent, name = paths.split(new_path)
    paths.new_entry_path(parent, name, is_directory=False)
    return name


def _take_content(change: WriteChange, field: str) -> bytes:
    if ("content" in change) == ("content_base64" in change):
        raise bad_request(f"{field}: a write needs exactly one of content and content_base64")
    if "content" in change:
        return change.pop("content").encode()
    try:
        return base64.b64decode(change.pop("content_base64"), validate=True)
    except ValueError:
        raise bad_request(f"{field}.content_base64: must be padded base64 on one line") from None


def _limit_directories(parents: list[str]) -> None:
    seen = {paths.ROOT}
    for directory in parents:
        while directory not in seen:
            seen.add(directory)
            directory = paths.split(directory)[0]
        if len(seen) > MAX_DIRECTORIES:
            raise PayloadTooLarge(f"the paths run through over {MAX_DIRECTORIES} directories")
