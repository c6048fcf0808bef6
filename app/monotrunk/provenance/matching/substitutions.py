"""Edits within a line, of which an agent recorded only the words before and after."""

from collections.abc import Iterator, Sequence
from itertools import islice

from monotrunk.provenance.matching.edits import EditWriting
from monotrunk.provenance.matching.pairing import Additions

_MAX_SUBSTITUTIONS = 64
_MAX_LINES = 4
_MAX_PLACES = 8


def pair_substituted(lines: Additions, writings: Sequence[EditWriting]) -> None:
    """A line is an edit's if undoing it gives one that the commit removed, or that was written."""
    if lines.is_finished():
        return
    substitutions = list(islice(_substitutions(writings), _MAX_SUBSTITUTIONS))
    if not substitutions:
        return
    earlier = {key for block in lines.file.blocks for key in block.removed}
    earlier.update(key for writing in writings for key in writing.keys)
    for index in (index for index in lines.telling if index not in lines.pairs):
        key = lines.keys[index]
        for writing, position, old, new in substitutions:
            if new in key and new != key and not earlier.isdisjoint(_undone(key, old, new)):
                lines.pair([index], writing, [position])  # One may replace a word everywhere.
                break


def _substitutions(writings: Sequence[EditWriting]) -> Iterator[tuple[EditWriting, int, str, str]]:
    for writing in writings:
        removed = writing.edit.lines.removed
        if len(removed) == len(writing.keys) <= _MAX_LINES:
            for position, (old, new) in enumerate(zip(removed, writing.keys, strict=True)):
                if old and new and old != new and position not in writing.used:
                    yield writing, position, old, new


def _undone(key: str, old: str, new: str) -> Iterator[str]:
    """In all places, or in one."""
    yield key.replace(new, old)
    pieces = key.split(new, _MAX_PLACES)
    for at in range(1, len(pieces)):
        yield new.join(pieces[:at]) + old + new.join(pieces[at:])
