"""A blind write gives a whole file without saying what was there. Much of it is seldom new."""

from collections.abc import Iterator, Sequence

from monotrunk.provenance.matching.diffs import DiffBlock, FileDiff
from monotrunk.provenance.matching.pairing import Additions, Stock, Writing
from monotrunk.provenance.matching.rewrapping import pair_rewrapped
from monotrunk.provenance.matching.runs import pair_runs
from monotrunk.provenance.matching.surroundings import Surroundings
from monotrunk.transcripts.keyed_edits import KeyedEdit
from monotrunk.transcripts.line_keys import is_telling


def restated_lines(edits: Sequence[KeyedEdit], committed: list[str]) -> Iterator[set[int]]:
    """For one clone's edits of a file, oldest first: the positions that each only repeated.

    `committed` is the file as it stood before the commit that is being matched.
    """
    seen: list[KeyedEdit] = []
    before = [KeyedEdit(dict(enumerate(committed)), [*range(len(committed))], [])]
    for edit in edits:
        # What the agent had just read says more than these can.
        is_unseen = edit.is_blind and 2 * len(edit.numbers) >= len(edit.known)
        known = [each for each in (seen, before if committed else []) if each and is_unseen]
        yield {position for each in known for position in _found_in(edit, each)}
        if edit.is_blind:
            seen.clear()
        seen.append(edit)


def _found_in(write: KeyedEdit, earlier: Sequence[KeyedEdit]) -> set[int]:
    lines = Additions(FileDiff("", "", [DiffBlock(1, [], 1, [*write.known.values()])]))
    # Times can be equal or unknown. An edit that left no trace in the file may have come later.
    held = {key for key in write.known.values() if is_telling(key)}
    stock = Stock(
        Writing([*each.known.values()], surroundings=Surroundings(each.known, [*each.known]))
        for each in reversed(earlier)
        if not held.isdisjoint(each.keys)
    )
    pair_runs(lines, stock, lambda run: len(run.indexes) + lines.fit(*run) > 1)
    pair_rewrapped(lines, stock, lambda rewrap: lines.fit(*rewrap[:3]) >= 0)
    repeated = {number for index, number in enumerate(write.known) if index in lines.pairs}
    return {position for position, number in enumerate(write.numbers) if number in repeated}
