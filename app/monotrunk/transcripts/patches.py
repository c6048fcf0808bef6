"""The hunks of a unified patch, from the ways in which agents record an edit."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby

from monotrunk.transcripts.added_lines import line_origins, shared_length, split_lines

CONTEXT_LINES = 3
UNPLACED = "@@"


def patch_between(old: str, new: str, whole: bool) -> str:
    """Only if the texts are `whole` files is the place of a hunk known.

    Takes n log n time, so it may show more lines as changed than the shortest patch would.
    """
    marked = list(_marked(split_lines(old), split_lines(new)))
    shown = [False] * len(marked)
    for at, line in enumerate(marked):
        if line[0] != " ":
            start, end = max(0, at - CONTEXT_LINES), min(len(marked), at + CONTEXT_LINES + 1)
            shown[start:end] = [True] * (end - start)
    lines, old_at, new_at = [], 0, 0
    for is_shown, group in groupby(zip(shown, marked, strict=True), key=lambda pair: pair[0]):
        hunk = [line for _, line in group]
        if is_shown:
            lines += [hunk_header(old_at + 1, new_at + 1, hunk) if whole else UNPLACED, *hunk]
        old_count, new_count = _counts(hunk)
        old_at, new_at = old_at + old_count, new_at + new_count
    return joined(lines)


def kept_lines(before: list[str], after: list[str]) -> Iterator[tuple[int, int]]:
    """The places in `after` and in `before`, from 0, of each line that stayed."""
    old_at = new_at = 0
    for new_end, old_end in [*_in_order(line_origins(before, after)), (len(after), len(before))]:
        old, new = before[old_at:old_end], after[new_at:new_end]
        start = shared_length(old, new)
        end = shared_length(reversed(old[start:]), reversed(new[start:]))
        yield from ((new_at + step, old_at + step) for step in range(start))
        yield from ((new_end - step, old_end - step) for step in range(end, 0, -1))
        if new_end < len(after):
            yield new_end, old_end
        old_at, new_at = old_end + 1, new_end + 1


def hunk_header(old_start: int, new_start: int, hunk: list[str]) -> str:
    old, new = _counts(hunk)
    # An empty side is numbered by the line before it.
    old_start, new_start = max(0, old_start - (not old)), max(0, new_start - (not new))
    return f"@@ -{old_start},{old} +{new_start},{new} @@"


def without_headers(patch: str) -> str:
    """From the unified patch of one file."""
    lines = split_lines(patch)
    first = next((at for at, line in enumerate(lines) if line.startswith("@@")), len(lines))
    return joined(lines[first:]).rstrip("\n") + "\n" if lines[first:] else ""


def from_section(body: str, is_new_file: bool) -> str:
    """From one file's part of the `*** Begin Patch` format, which has no line numbers."""
    hunks: list[list[str]] = [[]]
    for line in split_lines(body.rstrip("\n")):
        if line.startswith("@@"):
            hunks.append([])
        elif line[:1] in ("+", "-", " ", ""):
            hunks[-1].append(line or " ")
    return joined(
        line
        for hunk in filter(None, hunks)
        for line in (hunk_header(1, 1, hunk) if is_new_file else UNPLACED, *hunk)
    )


def joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _counts(hunk: list[str]) -> tuple[int, int]:
    signs = "".join(line[:1] or " " for line in hunk)
    return signs.count(" ") + signs.count("-"), signs.count(" ") + signs.count("+")


def _marked(before: list[str], after: list[str]) -> Iterator[str]:
    old_at = new_at = 0
    for new_end, old_end in [*kept_lines(before, after), (len(after), len(before))]:
        yield from (f"-{line}" for line in before[old_at:old_end])
        yield from (f"+{line}" for line in after[new_at:new_end])
        yield from (f" {line}" for line in after[new_end : new_end + 1])
        old_at, new_at = old_end + 1, new_end + 1


def _in_order(origins: dict[int, int]) -> list[tuple[int, int]]:
    """The most pairs of places that rise on both sides: the lines that did not move."""
    ends: list[int] = []  # Of the best chain of each length.
    previous: dict[int, int | None] = {}
    for at in sorted(origins):
        length = bisect_left(ends, origins[at], key=origins.__getitem__)
        previous[at] = ends[length - 1] if length else None
        ends[length : length + 1] = [at]
    chain, last = [], ends[-1] if ends else None
    while last is not None:
        chain.append((last, origins[last]))
        last = previous[last]
    return chain[::-1]
