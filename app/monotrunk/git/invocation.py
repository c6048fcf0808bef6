"""What git may be asked to do, and how a request's text is kept from becoming an option."""

import sys
from collections.abc import Sequence
from typing import NamedTuple

CAN_LIMIT_MEMORY = sys.platform == "linux"


class _Rules(NamedTuple):
    seconds: float = 600
    knows_end_of_options: bool = True
    wants_huge_pages: bool = False


# For work through whole packs or histories, or at a client's pace.
_LONG = 12 * 3600

_COMMANDS = {
    "archive": _Rules(3600),
    "blame": _Rules(knows_end_of_options=False, wants_huge_pages=True),
    "cat-file": _Rules(_LONG),
    "commit-graph write": _Rules(_LONG),
    "diff-tree": _Rules(),
    "grep": _Rules(knows_end_of_options=False),
    "index-pack": _Rules(_LONG, knows_end_of_options=False),
    "log": _Rules(wants_huge_pages=True),
    "merge-base": _Rules(),
    "merge-tree": _Rules(),
    "multi-pack-index write": _Rules(_LONG),
    "pack-objects": _Rules(_LONG),
    "rev-list": _Rules(_LONG),
    "upload-pack": _Rules(_LONG),
}


class Invocation(NamedTuple):
    arguments: tuple[str, ...]
    seconds: float  # Then it is killed.
    max_memory: int | None = None  # In bytes. Only where `CAN_LIMIT_MEMORY`.
    # For one that fills megabytes in milliseconds, and would spend a fifth of them on page faults.
    wants_huge_pages: bool = False


def git(
    command: str,
    *options: str,
    operands: Sequence[str] = (),
    paths: Sequence[str] = (),
    seconds: float | None = None,
) -> Invocation:
    """An option's value is joined to it, as in `--max-count=1`. Paths are taken literally."""
    rules = _COMMANDS[command]
    if not all(each.startswith("-") and each != "--" for each in options):
        raise ValueError("an operand was given as an option")
    if any(each.startswith("-") for each in operands):
        raise ValueError("an operand looks like an option")
    end = ["--end-of-options"] if operands and rules.knows_end_of_options else []
    arguments = (*command.split(), *options, *end, *operands, *(["--", *paths] if paths else []))
    return Invocation(arguments, seconds or rules.seconds, wants_huge_pages=rules.wants_huge_pages)
