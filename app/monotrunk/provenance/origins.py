"""Which commits added the lines that a later one only moved."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from monotrunk.git.blame import blame
from monotrunk.git.workspace import Workspace
from monotrunk.monorepo import paths
from monotrunk.monorepo.spelling import spelled_path, stored_path
from monotrunk.provenance.matching.rules import Matched

_MAX_BLAMED_SPANS = 100

_Value = TypeVar("_Value")


class MovedLines(NamedTuple):
    """From one file of a commit's first parent. The lists run in step.

    A negative number stands for a displaced line, which Git wrongly takes for the old one.
    """

    path: str
    numbers: list[int]
    old_path: str
    old_numbers: list[int]


class LineOrigin(NamedTuple):
    start: int
    lines: int
    commit: str
    path: str
    start_there: int


def moves_of(matched: Matched) -> list[MovedLines]:
    moves: dict[tuple[str, str], MovedLines] = {}
    for sign, files in ((1, matched.moved), (-1, matched.displaced)):
        for path, lines in files.items():
            for number, (old_path, old_number) in lines.items():
                move = moves.setdefault((path, old_path), MovedLines(path, [], old_path, []))
                move.numbers.append(sign * number)
                move.old_numbers.append(old_number)
    return list(moves.values())


async def trace(
    workspace: Workspace, scope: str, commit: str, path: str, numbers: Iterable[int]
) -> list[LineOrigin]:
    """For some lines of a file as it stands in `commit`, in order."""
    wanted = spans(dict.fromkeys(sorted(numbers)))
    only = [(start, end) for start, end, _ in wanted]
    if len(only) > _MAX_BLAMED_SPANS:
        only = [(only[0][0], only[-1][1])]
    hunks = await blame(workspace, commit, stored_path(paths.relative(path, scope)[1:]), only=only)
    return [
        LineOrigin(start, count, oid, paths.join(scope, spelled_path(name)), start_there)
        for start, count, oid, name, start_there in hunks.found
    ]


def follow(
    origins: Sequence[LineOrigin], numbers: Iterable[int], old_numbers: Iterable[int]
) -> Iterator[tuple[int, LineOrigin, int]]:
    """Each line's number, its origin, and its number there."""
    for number, old in zip(numbers, old_numbers, strict=True):
        if at := bisect_right(origins, old, key=lambda origin: origin.start):
            origin = origins[at - 1]
            if old < origin.start + origin.lines:
                yield number, origin, origin.start_there + old - origin.start


def spans(values: Mapping[int, _Value]) -> list[tuple[int, int, _Value]]:
    """Adjacent lines with the same value, from first to last. They must be given in order."""
    joined: list[tuple[int, int, _Value]] = []
    for number, value in values.items():
        follows_on = bool(joined) and joined[-1][1:] == (number - 1, value)
        joined.append((joined.pop()[0] if follows_on else number, number, value))
    return joined
