"""How much a line says about who wrote it."""

from collections import defaultdict
from collections.abc import Iterable

from monotrunk.provenance.matching.edits import CandidateEdit
from monotrunk.provenance.matching.pairing import Writing


class LineWeights:
    """A line's characters, divided among the sessions that wrote it or the files that have it."""

    def __init__(self, edits: Iterable[CandidateEdit]) -> None:
        writers, paths = defaultdict(set), defaultdict(set)
        for edit in edits:
            for key in () if edit.lines.is_blind else edit.lines.keys:
                writers[key].add(edit.session)
            for key in edit.lines.known.values():
                paths[key].add(edit.path)
        self._by_key = {
            key: len(key) / max(len(writers.get(key, ())), len(own)) for key, own in paths.items()
        }

    def of(self, writing: Writing, positions: Iterable[int]) -> float:
        return sum(self._by_key[writing.keys[position]] for position in sorted(positions))
