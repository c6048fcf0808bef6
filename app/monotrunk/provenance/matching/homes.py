"""Whether lines stand in the function in which they were written, and not in a copy of it.

An edit's lines have lost their indentation, so its functions are told by what opens a paragraph.
"""

from enum import Enum, auto
from functools import cached_property

from monotrunk.provenance.matching.diffs import FileDiff
from monotrunk.provenance.matching.edits import EditWriting
from monotrunk.provenance.matching.outline import OuterBlock, outline_of
from monotrunk.provenance.matching.pairing import Writing
from monotrunk.provenance.matching.searching import SearchedLines
from monotrunk.transcripts.line_keys import letters


class Home(Enum):
    HERE = auto()  # Or nothing says otherwise.
    UNSURE = auto()  # The function may have been renamed, or the edit only moved it.
    ELSEWHERE = auto()


class Homes:
    def __init__(self, file: FileDiff) -> None:
        self._file = file
        self._texts: dict[range, SearchedLines] = {}

    def of(self, number: int, writing: Writing, position: int) -> Home:
        """For a line of the file, if it is taken for one of an edit."""
        assert isinstance(writing, EditWriting)
        if not self._file.whole:
            return Home.HERE
        block = self._outline[number - 1]
        for opening in writing.openings_up_to(position):
            text = letters(key := writing.edit.lines.known[opening])
            if block.name and (block.name.startswith(text) or text.startswith(block.name)):
                if key in writing.opened_again and self._count(text) == 1:
                    return Home.ELSEWHERE  # It was discarded, since its clone had to write it anew.
                is_old = opening in writing.own_openings and block.head not in self._added
                return _unsure(writing) if is_old else Home.HERE
            if key in writing.removed_later:
                break
            if text not in self._text(block.numbers):
                return Home.ELSEWHERE if self._count(text) else _unsure(writing)
        return Home.HERE

    @cached_property
    def _added(self) -> set[int]:
        return set(self._file.added)

    @cached_property
    def _outline(self) -> list[OuterBlock]:
        return outline_of(self._file.whole, self._file.unindented)

    def _count(self, text: str) -> int:
        return self._text(range(1, len(self._file.whole) + 1)).count(text)

    def _text(self, numbers: range) -> SearchedLines:
        if numbers not in self._texts:
            keys = self._file.whole[numbers.start - 1 : numbers.stop - 1]
            self._texts[numbers] = SearchedLines(keys)
        return self._texts[numbers]


def _unsure(writing: EditWriting) -> Home:
    """What was written after the author time more likely went into a later commit."""
    return Home.ELSEWHERE if writing.edit.is_late else Home.UNSURE
