"""The lines that an edit added, from the ways in which agents record an edit."""

from collections import Counter
from collections.abc import Iterable

Runs = tuple[tuple[str, ...], ...]
"""Runs of consecutive lines, without their line endings."""


def split_lines(text: str) -> list[str]:
    """As Git counts lines: `str.splitlines` would also break at a form feed."""
    lines = text.removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    return [line.removesuffix("\r") for line in lines]


def added_between(old: str, new: str) -> Runs:
    """The lines of `new` less those of `old`. For a new file, `old` is empty.

    Takes linear time, which a true diff does not. A line that only moved is not added.
    """
    before, after = split_lines(old), split_lines(new)
    start = _shared_length(before, after)
    before, after = before[start:], after[start:]
    end = _shared_length(reversed(before), reversed(after))
    unused = Counter(before[: len(before) - end])
    marked: list[str | None] = []
    for line in after[: len(after) - end]:
        marked.append(None if unused[line] > 0 else line)
        unused[line] -= 1
    return _runs(marked)


def added_by_hunks(lines: Iterable[str]) -> Runs:
    """From patch lines without file headers, where `+++x` is the added line `++x`."""
    return _runs(
        line[1:].removesuffix("\r") if line.startswith("+") else None
        for line in lines
        # A removed line, or the note about a last newline, parts nothing in the new file.
        if not line.startswith(("-", "\\"))
    )


def added_by_patch(patch: str) -> Runs:
    """From the unified patch of one file, with or without its headers."""
    lines = split_lines(patch)
    first_hunk = next((at for at, line in enumerate(lines) if line.startswith("@@")), len(lines))
    return added_by_hunks(lines[first_hunk:])


def _shared_length(left: Iterable[str], right: Iterable[str]) -> int:
    length = 0
    for one, other in zip(left, right, strict=False):
        if one != other:
            break
        length += 1
    return length


def _runs(lines: Iterable[str | None]) -> Runs:
    runs: list[list[str]] = [[]]
    for line in lines:
        if line is not None:
            runs[-1].append(line)
        elif runs[-1]:
            runs.append([])
    return tuple(tuple(run) for run in runs if run)
