"""Which commit each line of a file comes from, by stock git."""

import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from monotrunk.git.deadlines import until_deadline
from monotrunk.git.invocation import git
from monotrunk.git.workspace import Workspace

_MAX_OUTPUT_BYTES = 16 * 1024 * 1024
_MAX_ANNOUNCED = 1000
_ENTRY = re.compile(rb"([0-9a-f]{40}) (\d+) (\d+) (\d+)\n(?:.*\n)*?filename (.*)\n")


class Hunk(NamedTuple):
    start: int  # From 1.
    lines: int
    commit: str
    path: bytes  # The file's name in that commit.
    start_there: int


class Hunks(NamedTuple):
    found: list[Hunk]  # In the file's order.
    is_cut: bool  # Then some lines, the older ones, are in no hunk.


async def blame(
    workspace: Workspace,
    commit: str,
    path: bytes,
    *,
    as_root: str | None = None,
    follows_renames: bool = True,
    only: Sequence[tuple[int, int]] = (),
    on_commit: Callable[[str], object] | None = None,
) -> Hunks:
    """`as_root` is a commit whose parents are not looked at. `only` has first and last lines.

    `on_commit` hears of each commit as soon as git has found it, and can work while git goes on.
    """
    options = ["--incremental", *([] if follows_renames else ["--no-follow"])]
    options += (f"-L{first},{last}" for first, last in only)
    if as_root:
        (workspace.path / "roots").write_text(f"{as_root}\n")
        options.append("-Sroots")
    command = git("blame", *options, operands=[commit], paths=[os.fsdecode(path)])
    output = bytearray()
    hunks: list[Hunk] = []
    commits: set[str] = set()
    parsed = 0
    async with until_deadline(workspace, command) as reading:
        async for chunk in reading.chunks():
            output += chunk
            while entry := _ENTRY.match(output, parsed):
                parsed = entry.end()
                hunks.append(hunk := _hunk(*map(bytes, entry.groups())))
                if on_commit and hunk.commit not in commits and len(commits) < _MAX_ANNOUNCED:
                    commits.add(hunk.commit)
                    on_commit(hunk.commit)
            if len(output) > _MAX_OUTPUT_BYTES:
                break
    return Hunks(sorted(hunks), reading.is_late or len(output) > _MAX_OUTPUT_BYTES)


def _hunk(oid: bytes, start_there: bytes, start: bytes, lines: bytes, name: bytes) -> Hunk:
    return Hunk(int(start), int(lines), oid.decode(), _unquoted(name), int(start_there))


def _unquoted(name: bytes) -> bytes:
    """Git quotes an unusual name as C would."""
    return name[1:-1].decode("unicode_escape").encode("latin-1") if name[:1] == b'"' else name
