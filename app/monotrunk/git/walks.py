"""The commits that changed some paths, newest first, by stock git."""

import os
from collections.abc import AsyncIterator, Callable, Sequence
from typing import NamedTuple

from monotrunk.git.deadlines import TimedOutput, until_deadline
from monotrunk.git.invocation import git
from monotrunk.git.workspace import Workspace

MayFollow = Callable[[bytes], bool]


class Walk(NamedTuple):
    commits: list[str]
    is_late: bool
    has_begun: bool  # False if the commit to begin after was never met.


async def changes(
    workspace: Workspace,
    revisions: Sequence[str],
    paths: Sequence[bytes],
    count: int,
    after: str | None = None,
) -> Walk:
    """As `git rev-list`. Without paths, every commit."""
    limit = [] if after else [f"--max-count={count}"]
    walk = git("rev-list", *limit, operands=revisions, paths=[os.fsdecode(each) for each in paths])
    taken = _Taken(count, after)
    async with until_deadline(workspace, walk) as reading:
        while (oid := await reading.field(b"\n")) and taken.add(oid.decode()):
            pass
    return Walk(taken.commits, reading.is_late, taken.has_begun)


async def file_changes(
    workspace: Workspace,
    tip: str,
    path: bytes,
    may_follow: MayFollow,
    count: int,
    after: str | None = None,
) -> Walk:
    """As `git log --follow`, but ends where the file came from a path that may not be followed."""
    limit = [] if after else [f"--max-count={count}"]
    options = ("--follow", "--name-status", "--format=%H", "-z", *limit)
    walk = git("log", *options, operands=[tip], paths=[os.fsdecode(path)])
    taken = _Taken(count, after)
    async with until_deadline(workspace, walk) as reading:
        async for oid in _followed(reading, may_follow):
            if not taken.add(oid):
                break
    return Walk(taken.commits, reading.is_late, taken.has_begun)


class _Taken:
    def __init__(self, count: int, after: str | None) -> None:
        self.commits: list[str] = []
        self.has_begun = after is None
        self._count = count
        self._after = after

    def add(self, oid: str) -> bool:
        """False once there are enough."""
        if self.has_begun:
            self.commits.append(oid)
        self.has_begun |= oid == self._after
        return len(self.commits) < self._count


async def _followed(reading: TimedOutput, may_follow: MayFollow) -> AsyncIterator[str]:
    while field := (await reading.field()).strip():
        if len(field) == 40:
            yield field.decode()
            continue
        # A status and a path. A rename or a copy has its source there, and then its target.
        if not may_follow(await reading.field()):
            return
        if field.startswith((b"R", b"C")):
            await reading.field()
