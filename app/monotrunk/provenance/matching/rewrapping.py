"""Pairs lines that a formatter split, joined or punctuated otherwise than they were written."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from monotrunk.provenance.matching.pairing import MAX_PLACES, Additions, Stock, Writing

# What formatters add and drop, and the marks that begin each line of a wrapped comment.
_FORMATTING = re.compile(r'^(?:#+|//+|\*)|[,;()"\\]')
# A place that goes on alike for longer is the better one.
_HEAD_CHARACTERS = (48, 16, 4)
_MAX_GROUP_LINES = 200


class Rewrap(NamedTuple):
    """The fewest whole lines on each side that say the same."""

    indexes: range
    writing: Writing
    positions: range
    text: str


class _Unwrapped:
    """Lines as one text, whatever their breaks."""

    def __init__(self, keys: Sequence[str]) -> None:
        essences = [_FORMATTING.sub("", key) for key in keys]
        self.text = "".join(essences)
        self.starts = [0, *accumulate(map(len, essences))]

    def head(self, line: int, characters: int) -> str:
        """Empty for a line that has nothing but formatting."""
        start = self.starts[line]
        return self.text[start : start + characters] if self.starts[line + 1] > start else ""


def pair_rewrapped(
    lines: Additions, stock: Stock, accept: Callable[[Rewrap], bool], span: range | None = None
) -> list[Rewrap]:
    if not stock.writings or lines.is_finished(span):
        return []
    span = range(len(lines.keys)) if span is None else span
    ours = _Unwrapped(lines.keys[span.start : span.stop])
    free = [at for at, index in enumerate(span) if index not in lines.pairs]
    flows = [_Unwrapped(writing.keys) for writing in stock.writings]
    places = _places({head for at in free for head in _heads(ours, at)}, stock, flows)

    def rewraps_from(at: int) -> Iterator[Rewrap]:
        beside = lines.writings_beside(span[at], span[at])
        for head in _heads(ours, at):
            for rank, position in sorted(
                places[head], key=lambda place: stock.writings[place[0]] not in beside
            ):
                if ends := _common_end(ours, at, flows[rank], position):
                    text = ours.text[ours.starts[at] : ours.starts[ends[0]]]
                    positions = range(position, ends[1])
                    yield Rewrap(span[at : ends[0]], stock.writings[rank], positions, text)

    paired = []
    for at in free:
        for rewrap in () if span[at] in lines.pairs else rewraps_from(at):
            indexes, writing, positions, _ = rewrap
            is_free = lines.pairs.keys().isdisjoint(indexes) and writing.used.isdisjoint(positions)
            if is_free and accept(rewrap):
                lines.pair(indexes, writing, positions)
                paired.append(rewrap)
                break
    return paired


def _heads(flow: _Unwrapped, line: int) -> list[str]:
    heads = dict.fromkeys(flow.head(line, characters) for characters in _HEAD_CHARACTERS)
    return [head for head in heads if len(head) >= _HEAD_CHARACTERS[-1]]


def _places(
    heads: set[str], stock: Stock, flows: Sequence[_Unwrapped]
) -> dict[str, list[tuple[int, int]]]:
    places: dict[str, list[tuple[int, int]]] = {head: [] for head in heads}
    for rank, (writing, flow) in enumerate(zip(stock.writings, flows, strict=True)):
        for position in range(len(writing.keys)):
            if position not in writing.used and flow.head(position, _HEAD_CHARACTERS[-1]) in places:
                for head in _heads(flow, position):
                    if head in places and len(places[head]) < MAX_PLACES:
                        places[head].append((rank, position))
    return places


def _common_end(
    ours: _Unwrapped, at: int, theirs: _Unwrapped, position: int
) -> tuple[int, int] | None:
    """The lines before which both sides next break at the same point, if all up to it is equal."""
    our_start, their_start = ours.starts[at], theirs.starts[position]
    our_end, their_end = at + 1, position + 1
    for _ in range(_MAX_GROUP_LINES):
        if our_end == len(ours.starts) or their_end == len(theirs.starts):
            break
        we_have = ours.starts[our_end] - our_start
        they_have = theirs.starts[their_end] - their_start
        shared = ours.text[our_start : our_start + min(we_have, they_have)]
        if not theirs.text.startswith(shared, their_start):
            break
        if we_have == they_have:
            return our_end, their_end
        our_end, their_end = our_end + (we_have < they_have), their_end + (they_have < we_have)
    return None
