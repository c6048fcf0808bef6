"""The files that differ between two commits, with their patches, from one git process."""

import os
import stat
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from monotrunk.git.deadlines import TimedOutput, until_deadline
from monotrunk.git.invocation import git
from monotrunk.git.workspace import Workspace

MAX_FILES = 3000
MAX_PATCH_BYTES = 1024 * 1024
MAX_TOTAL_BYTES = 16 * 1024 * 1024

# Every line of a hunk has a mark in front, so no content can pass for these.
_SECTION = b"\ndiff --git "
_HUNK = b"\n@@ "
_BINARY = b"\nBinary files "


@dataclass
class FilePatch:
    path: bytes
    old_path: bytes  # The same, unless the file was renamed.
    status: str  # Git's letter.
    blob: str  # The new one.
    sections: int  # Git shows a change of type as a deletion and an addition.
    additions: int = 0
    deletions: int = 0
    text: bytes | None = None  # None if it is binary, or was left out for its size.


class Patches(NamedTuple):
    files: list[FilePatch]
    is_cut: bool


async def patches(workspace: Workspace, old: str, new: str, paths: Sequence[bytes]) -> Patches:
    """Renames are sought only among `paths`, so nothing outside them is named or shown."""
    # A short id costs a search, and is unambiguous only among this node's objects.
    options = ("-r", "-z", "--find-renames", "--raw", "--patch", "--full-index")
    pathspecs = [os.fsdecode(each) for each in paths]
    compare = git("diff-tree", *options, operands=[old, new], paths=pathspecs)
    done: list[FilePatch] = []
    room, is_cut = MAX_TOTAL_BYTES, False
    async with until_deadline(workspace, compare) as reading:
        files, is_cut = await _listed(reading)
        sections = _sections(reading)
        for file in files:
            text, size, is_binary = b"", 0, False
            for _ in range(file.sections):
                part = await anext(sections, None) or _Section()
                file.additions += part.additions
                file.deletions += part.deletions
                text, size = text + part.text, size + part.size
                is_binary |= part.is_binary
            if size > min(room, MAX_PATCH_BYTES):
                is_cut = True
            elif not is_binary:
                file.text = text
                room -= size
            done.append(file)
    return Patches(done, is_cut or reading.is_late)


async def _listed(reading: TimedOutput) -> tuple[list[FilePatch], bool]:
    """The first files, and whether there are more."""
    files, count = [], 0
    while summary := await reading.field():
        old_mode, new_mode, _, blob, status = summary[1:].decode().split()
        old_path = await reading.field()
        path = await reading.field() if status.startswith("R") else old_path
        if (count := count + 1) <= MAX_FILES:
            sections = 1 if old_mode == new_mode else _kinds(old_mode, new_mode)
            files.append(FilePatch(path, old_path, status[0], blob, sections))
    return files, count > MAX_FILES


def _kinds(*modes: str) -> int:
    return len({stat.S_IFMT(int(mode, 8)) for mode in modes} - {0})


class _Section:
    """One `diff --git`. Counting its lines here spares git a second pass for `--numstat`."""

    def __init__(self) -> None:
        self.additions = self.deletions = 0
        self.size = len(_SECTION)
        self.is_binary = False
        self._pieces: list[bytes] = []
        self._is_in_hunks = False

    @property
    def text(self) -> bytes:
        return b"".join([_SECTION[1:], *self._pieces, b"\n"])

    def add(self, piece: bytes) -> None:
        self.size += len(piece)
        if self.size <= MAX_PATCH_BYTES:
            self._pieces.append(piece)
        if not self._is_in_hunks:
            header, hunk, piece = piece.partition(_HUNK)
            self.is_binary |= _BINARY in header
            self._is_in_hunks = bool(hunk)
        self.additions += piece.count(b"\n+")
        self.deletions += piece.count(b"\n-")


async def _sections(reading: TimedOutput) -> AsyncIterator[_Section]:
    section, held = None, b"\n"
    async for chunk in reading.chunks():
        text = held + chunk
        # A line is recognised by its start, so that is never divided between two pieces.
        start = text.rfind(b"\n", -len(_BINARY))
        text, held = (text, b"") if start < 0 else (text[:start], text[start:])
        rest, *begun = text.split(_SECTION)
        if section:
            section.add(rest)
        for piece in begun:
            if section:
                yield section
            section = _Section()
            section.add(piece)
    if section:
        yield section
