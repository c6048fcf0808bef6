"""Edits that a commit only resembles, such as abandoned work that somebody then did again."""

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import NamedTuple

from monotrunk.provenance.matching.edits import EditWriting
from monotrunk.provenance.matching.pairing import Writing
from monotrunk.provenance.matching.weights import LineWeights


class _Proof(NamedTuple):
    """Either is enough."""

    weight: int
    share: float  # Of what the edit wrote in one place.


_USUAL, _FROM_ANOTHER_CLONE = _Proof(300, 0.65), _Proof(300, 0.95)
_LEAST_WEIGHT_FROM_ANOTHER_CLONE = 60
_FROM_AN_OUTSIDER = _Proof(1000, 0.95)
_LEAST_WEIGHT_FROM_AN_OUTSIDER = 120
_OUTSIDERS_TAKEN_AS_OWN = 1000
_LEAST_WEIGHT_OF_A_REMAINDER = 60
_WEIGHT_OF_ANY_LINE = 10


def doubted(
    writings: Sequence[EditWriting], weights: LineWeights, beside_unexplained: Container[Writing]
) -> set[EditWriting]:
    """Most commits come from one clone, so more is asked of a clone that explains far less."""
    totals: dict[str, float] = defaultdict(float)
    for writing in writings:
        totals[writing.edit.clone] += weights.of(writing, writing.taken)
    most = max(totals.values(), default=0)

    def is_doubtful(writing: EditWriting) -> bool:
        total = totals[writing.edit.clone]
        if writing.edit.is_outsider and total < _OUTSIDERS_TAKEN_AS_OWN:
            has_arrived = _has_arrived(writing, weights, _FROM_AN_OUTSIDER)
            return total < _LEAST_WEIGHT_FROM_AN_OUTSIDER or not has_arrived
        if total >= most / 2:
            # Nothing stands in place of its missing lines: they were only taken out.
            is_remainder = (
                writing not in beside_unexplained
                and weights.of(writing, writing.taken) >= _LEAST_WEIGHT_OF_A_REMAINDER
            )
            return not (writing.is_blind or is_remainder or _has_arrived(writing, weights, _USUAL))
        if writing.is_blind:
            return total < _FROM_ANOTHER_CLONE.weight
        has_arrived = _has_arrived(writing, weights, _FROM_ANOTHER_CLONE)
        return total < _LEAST_WEIGHT_FROM_ANOTHER_CLONE or not has_arrived

    return {writing for writing in writings if writing.taken and is_doubtful(writing)}


def _has_arrived(writing: EditWriting, weights: LineWeights, proof: _Proof) -> bool:
    """Its other hunks may be in another commit, and later edits may have replaced some lines."""
    taken = writing.taken
    if weights.of(writing, taken) >= proof.weight:
        return True
    touched: set[int] = set()
    start = 0
    for block in writing.edit.lines.blocks:
        positions = range(start, start := start + len(block))
        if not taken.isdisjoint(positions):
            touched.update(positions)
    expected = touched.intersection(writing.telling) - (writing.replaced - taken)
    found, whole = (
        weights.of(writing, each) + _WEIGHT_OF_ANY_LINE * len(each)
        for each in (expected & taken, expected)
    )
    return found >= proof.share * whole
