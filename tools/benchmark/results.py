"""Figures, their targets, and the table that shows them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

HEADINGS = ("Work", "monotrunk", "Compared with", "Its figure", "Ratio", "Target")
ALIGNMENTS = ("---", "--:", "---", "--:", "--:", "---")


class CheckFailed(Exception):
    """The work that was timed turns out not to have been done."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise CheckFailed(fault)


@dataclass(frozen=True)
class Result:
    """The ratio is always ours over theirs: a rate wants `at_least`, a cost `at_most`."""

    work: str
    unit: str
    ours: float
    peer: str
    theirs: float
    at_least: float | None = None
    at_most: float | None = None

    def cells(self) -> tuple[str, ...]:
        ratio = self.ours / self.theirs if self.theirs else math.inf
        target = ""
        if self.at_least is not None:
            target = f"≥ {self.at_least:g}x, {'met' if ratio >= self.at_least else 'missed'}"
        elif self.at_most is not None:
            target = f"≤ {self.at_most:g}x, {'met' if ratio <= self.at_most else 'missed'}"
        ours, theirs = (f"{_rounded(value)} {self.unit}" for value in (self.ours, self.theirs))
        return self.work, ours, self.peer, theirs, f"{_rounded(ratio)}x", target


def markdown_table(results: Iterable[Result]) -> str:
    lines = [HEADINGS, ALIGNMENTS, *(result.cells() for result in results)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"
