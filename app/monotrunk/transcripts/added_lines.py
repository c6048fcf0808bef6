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
    start = shared_length(before, after)
    before, after = before[start:], after[start:]
    end = shared_length(reversed(before), reversed(after))
    before, after = before[: len(before) - end], after[: len(after) - end]
    origins = line_origins(before, after) if before else {}
    # What is left of a common line, such as `}`, counts as kept only in the stretch where it was.
    claimed, unused, stretch = set(origins.values()), Counter[tuple[int, str]](), -1
    for at, line in enumerate(before):
        if at in claimed:
            stretch = at
        else:
            unused[stretch, line] += 1
    marked: list[str | None] = []
    stretch = -1
    for at, line in enumerate(after):
        if at in origins:
            stretch = origins[at]
            marked.append(None)
        elif unused[stretch, line]:
            unused[stretch, line] -= 1
            marked.append(None)
        else:
            marked.append(line)
    return _runs(marked)


def line_origins(before: list[str], after: list[str]) -> dict[int, int]:
    """Where lines of `after` stood in `before`: by Heckel's method, those that occur once in
    each, and then their equal neighbours."""
    in_before, in_after = Counter(before), Counter(after)
    unique = {line: at for at, line in enumerate(before) if in_before[line] == in_after[line] == 1}
    # A blank line may be the only one on each side by chance.
    origins = {at: unique[line] for at, line in enumerate(after) if line.strip() and line in unique}
    claimed = set(origins.values())
    for step in (1, -1):
        for at in range(len(after))[::step]:
            if at in origins or at - step not in origins:
                continue
            origin = origins[at - step] + step
            if 0 <= origin < len(before) and origin not in claimed and before[origin] == after[at]:
                origins[at] = origin
                claimed.add(origin)
    return origins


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


def with_tabs(added: Runs, sources: Iterable[str]) -> Runs:
    """For a patch that shows each leading tab as two spaces. `sources` hold the true lines."""
    lines = [line for source in sources for line in split_lines(source)]
    true = {}
    for line in lines:
        rest = line.lstrip("\t")
        true["  " * (len(line) - len(rest)) + rest] = line
    # An edit that starts within a line does not hold its indentation. Its neighbours tell.
    is_tabbed = {line[0] for line in lines if line.startswith(("\t", "  "))} == {"\t"}

    def restored(line: str) -> str:
        if line in true or not is_tabbed:
            return true.get(line, line)
        depth = (len(line) - len(line.lstrip(" "))) // 2
        return "\t" * depth + line[2 * depth :]

    return tuple(tuple(map(restored, run)) for run in added)


def with_margin(added: Runs, source: str) -> Runs:
    """For a patch stripped of its common indentation, which a line of `source` may still have."""
    true = {line.lstrip(): line for line in split_lines(source)}
    margins = Counter(
        whole.removesuffix(line)
        for run in added
        for line in run
        if line.strip() and (whole := true.get(line.lstrip(), "")).endswith(line)
    )
    margin = max(margins, key=lambda each: (margins[each], len(each)), default="")
    return tuple(tuple(margin + line if line.strip() else line for line in run) for run in added)


def shared_length(left: Iterable[str], right: Iterable[str]) -> int:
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
