"""Pairs lines that follow each other both in a commit and in a writing, the longest runs first."""

import heapq
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from monotrunk.provenance.matching.pairing import Additions, Stock, Writing

# Comparisons for each line, which a file of few distinct lines would otherwise not stay within.
_STEPS_PER_LINE = 100
_MIN_STEPS = 10_000


class LineRun(NamedTuple):
    """Of telling lines. The others between them do not break it."""

    indexes: list[int]
    writing: Writing
    positions: list[int]


def pair_runs(
    lines: Additions, stock: Stock, accept: Callable[[LineRun], bool], span: range | None = None
) -> list[LineRun]:
    """Among runs of one length, one from a neighbour's writing goes first, and then by rank."""
    if not stock.writings or lines.is_finished(span):
        return []
    waiting: list[tuple[int, bool, int, list[int], list[int]]] = []

    def offer(rank: int, indexes: list[int], positions: list[int]) -> None:
        if accept(LineRun(indexes, stock.writings[rank], positions)):
            is_stranger = stock.writings[rank] not in lines.writings_beside(indexes[0], indexes[-1])
            worth = lines.stretch(indexes, stock.writings[rank], positions)
            heapq.heappush(waiting, (-worth, is_stranger, rank, indexes, positions))

    for found in _longest_runs(lines, stock, lines.telling_in(span)):
        offer(*found)
    paired = []
    while waiting:
        *_, rank, indexes, positions = heapq.heappop(waiting)
        writing = stock.writings[rank]
        free = _free_pieces(lines, LineRun(indexes, writing, positions))
        if free and len(free[0]) == len(indexes):
            for index, position in free[0]:
                lines.pair([index], writing, [position])
            paired.append(LineRun(indexes, writing, positions))
            continue
        for piece in free:
            offer(rank, [index for index, _ in piece], [position for _, position in piece])
    return paired


def _free_pieces(lines: Additions, run: LineRun) -> list[list[tuple[int, int]]]:
    pieces = groupby(
        zip(run.indexes, run.positions, strict=True),
        lambda pair: pair[0] not in lines.pairs and pair[1] not in run.writing.used,
    )
    return [list(piece) for is_free, piece in pieces if is_free]


def _longest_runs(
    lines: Additions, stock: Stock, telling: list[int]
) -> Iterator[tuple[int, list[int], list[int]]]:
    def is_match(at: int, writing: Writing, place: int) -> bool:
        if not (0 <= at < len(telling) and 0 <= place < len(writing.telling)):
            return False
        index, position = telling[at], writing.telling[place]
        is_free = index not in lines.pairs and position not in writing.used
        return is_free and lines.keys[index] == writing.keys[position]

    steps = _MIN_STEPS + _STEPS_PER_LINE * len(telling)
    followed_to: dict[tuple[int, int], int] = {}
    for at, index in enumerate(telling):
        for rank, place in stock.places.get(lines.keys[index], ()):
            writing, shift = stock.writings[rank], place - at
            if at < followed_to.get((rank, shift), 0) or not is_match(at, writing, place):
                continue
            start, end = at, at + 1
            while is_match(start - 1, writing, start - 1 + shift):
                start -= 1
            while is_match(end, writing, end + shift):
                end += 1
            followed_to[rank, shift] = end
            yield rank, telling[start:end], writing.telling[start + shift : end + shift]
            if (steps := steps - (end - start)) < 0:
                return
