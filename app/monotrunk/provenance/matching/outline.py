"""A file's outermost blocks, such as its functions. Indentation tells them, in any language."""

from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from monotrunk.transcripts.line_keys import MAX_KEY_CHARACTERS, letters

_CLOSING = (")", "]", "}")


class OuterBlock(NamedTuple):
    name: str  # The letters of the line that opens it, which a formatter may have broken.
    head: int  # That line's number.
    numbers: range  # With its comments and decorators, and the blank lines after it.


def outline_of(keys: Sequence[str], unindented: Container[int]) -> list[OuterBlock]:
    """The block of each line. Lines are numbered from 1."""
    heads = {
        number
        for number, key in enumerate(keys, 1)
        if number in unindented and not key.startswith((*_CLOSING, "{"))
    }
    starts = sorted({1, len(keys) + 1, *(number for number in heads if number - 1 not in heads)})
    outline: list[OuterBlock] = []
    for start, stop in pairwise(starts):
        first = last = next(n for n in range(start, stop) if n + 1 not in heads or n + 1 == stop)
        if keys[first - 1].endswith("("):
            last = next((n for n in range(first + 1, stop) if n in unindented), first)
        # Names are compared for every line, and a bracket may hold a whole file's data.
        name = letters("".join(keys[first - 1 : last]))[:MAX_KEY_CHARACTERS]
        outline += [OuterBlock(name, first, range(start, stop))] * (stop - start)
    return outline
