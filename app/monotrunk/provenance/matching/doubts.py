"""Edits that a commit only resembles, such as abandoned work that somebody then did again."""

from collections import defaultdict
from collections.abc import Container, Hashable, Sequence
from typing import NamedTuple

from monotrunk.provenance.matching.edits import EditWriting
from monotrunk.provenance.matching.pairing import Additions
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
_BEYOND_SUSPICION = _Proof(200, 0.99)
_SIGNS_OF_DISCARDING = 2


def doubted(
    writings: Sequence[EditWriting],
    weights: LineWeights,
    files: Sequence[Additions],
    paths: Container[str],
) -> set[EditWriting]:
    """Most commits come from one clone, so more is asked of a clone that explains far less.

    `paths` are all the names that the commit's files are known to have had.
    """
    beside_unexplained = {writing for lines in files for writing in lines.beside_unexplained()}
    fits = {writing: fit for lines in files for writing, fit in lines.fits().items()}
    totals: dict[tuple[str, bool], float] = defaultdict(float)
    # Of each prompt: its edits that arrived, less those that were lost.
    balances: dict[Hashable, int] = defaultdict(int)
    for writing in writings:
        edit = writing.edit
        totals[edit.clone, edit.is_stale] += weights.of(writing, writing.taken)
        if edit.path in paths and not edit.lines.is_blind:
            is_lost = not writing.replaced.issuperset(writing.telling)
            balances[edit.prompt] += 1 if writing.used else -is_lost
    most = max(totals.values(), default=0)

    def seems_discarded(writing: EditWriting) -> bool:
        """Each sign alone is common in work that was kept."""
        if weights.of(writing, writing.taken) >= _BEYOND_SUSPICION.weight:
            return False
        is_whole = writing.is_blind or _has_arrived(writing, weights, _BEYOND_SUSPICION)
        signs = (
            fits.get(writing, 0) < 0,
            writing in beside_unexplained and not is_whole,
            balances[writing.edit.prompt] < (not writing.edit.lines.is_blind),
            writing.edit.is_passed_over,
        )
        return sum(signs) >= _SIGNS_OF_DISCARDING

    def is_doubtful(writing: EditWriting) -> bool:
        if seems_discarded(writing):
            return True
        total = totals[writing.edit.clone, writing.edit.is_stale]
        if writing.is_unlikely and total < _OUTSIDERS_TAKEN_AS_OWN:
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
