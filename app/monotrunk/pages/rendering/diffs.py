"""A unified patch as rows, with the prompt above the lines that it wrote."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.highlighting import highlight, language_of
from monotrunk.pages.rendering.lines import lines_of
from monotrunk.pages.rendering.prompts import prompt_key
from monotrunk_models.provenance import LineSource, SourcedRange

_HEADER = re.compile(r"@@ -(\d{1,10})(?:,\d+)? \+(\d{1,10})")

RowKind = Literal["hunk", "same", "added", "removed"]
_KINDS: dict[str, RowKind] = {"+": "added", "-": "removed", " ": "same", "": "same"}


class PatchLine(NamedTuple):
    kind: RowKind
    old: int | None
    new: int | None
    text: str


class DiffRow(NamedTuple):
    line: PatchLine
    html: Markup
    source: LineSource | None
    opens_prompt: bool  # Whether its source is to be shown above it.


def parse_patch(patch: str) -> list[PatchLine]:
    """Agents' hunks may have no line numbers, and no header at all."""
    lines: list[PatchLine] = []
    old = new = None
    is_in_hunk = True
    for text in lines_of(patch):
        if text.startswith("@@"):
            header, is_in_hunk = _HEADER.match(text), True
            old, new = (int(header[1]), int(header[2])) if header else (None, None)
            lines.append(PatchLine("hunk", None, None, text))
        elif text.startswith("diff --git "):
            is_in_hunk = False
        elif is_in_hunk and (kind := _KINDS.get(text[:1])):
            here = None if kind == "added" else old, None if kind == "removed" else new
            lines.append(PatchLine(kind, *here, text[1:]))
            if old is not None and new is not None:
                old, new = old + (kind != "added"), new + (kind != "removed")
        elif is_in_hunk:  # Such as Git's note of a missing final newline.
            lines.append(PatchLine("hunk", None, None, text))
    return lines


def start_of_patch(patch: str, count: int) -> tuple[list[PatchLine], int]:
    """The first lines of one of Git's, and how many follow. Those are not read."""
    hunks = patch[patch.find("\n@@") + 1 :]
    *first, rest = hunks.split("\n", count)
    return parse_patch("".join(f"{line}\n" for line in first)), rest.count("\n")


def rows(
    lines: Sequence[PatchLine],
    path: str,
    allowance: Allowance,
    ranges: Sequence[SourcedRange] = (),
) -> list[DiffRow]:
    language = language_of(path)
    # Each side is coloured by itself, since a string may open twice or close twice in their mix.
    old, new = (
        iter(highlight([each.text for each in lines if each.kind in kinds], name, allowance))
        for kinds, name in (
            (
                ("same", "removed"),
                language if any(each.kind == "removed" for each in lines) else "",
            ),
            (("same", "added"), language),
        )
    )
    sources = _sources(lines, ranges)
    found, shown = [], None
    for line in lines:
        if line.kind == "hunk":
            html, shown = highlight([line.text], "", allowance)[0], None
        else:
            html = next(old if line.kind == "removed" else new)
        if line.kind == "same":
            next(old)
        source = sources.get(line.new or 0) if line.kind == "added" else None
        found.append(DiffRow(line, html, source, bool(source and prompt_key(source) != shown)))
        shown = prompt_key(source) if source else shown
    return _with_prompts_above_removals(found)


def _sources(lines: Sequence[PatchLine], ranges: Sequence[SourcedRange]) -> dict[int, LineSource]:
    numbers = [line.new for line in lines if line.new] or [0]
    return {
        number: each["source"]
        for each in ranges
        if each["source"]
        for number in range(max(each["start"], numbers[0]), min(each["end"], numbers[-1]) + 1)
    }


def _with_prompts_above_removals(found: list[DiffRow]) -> list[DiffRow]:
    """A prompt would otherwise stand between the old lines and those that replace them."""
    first_removed = None
    for number, row in enumerate(found):
        if row.line.kind == "removed":
            first_removed = number if first_removed is None else first_removed
            continue
        if row.opens_prompt and first_removed is not None:
            found[first_removed] = found[first_removed]._replace(
                source=row.source, opens_prompt=True
            )
            found[number] = row._replace(opens_prompt=False)
        first_removed = None
    return found
