"""A text's lines, numbered as Git numbers them: only a line feed ends one."""

from collections.abc import Sequence
from typing import overload

_STRIDE = 1 << 16


def lines_of(text: str) -> list[str]:
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


class LazyLines(Sequence[str]):
    """Makes only those that are asked for. All of them can take twenty times the text's memory."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._count = text.count("\n") + (text[-1:] not in ("", "\n"))

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        numbers = range(self._count)[index]
        if isinstance(numbers, int):
            return self[numbers : numbers + 1][0]
        start = self._skip(0, numbers.start)
        return lines_of(self._text[start : self._skip(start, len(numbers))])

    def _skip(self, position: int, count: int) -> int:
        """Where the line begins that is `count` lines on."""
        text = self._text
        while (passed := text.count("\n", position, position + _STRIDE)) < count:
            position, count = position + _STRIDE, count - passed
            if position >= len(text):
                return len(text)
        stretch = text[position : position + _STRIDE]
        return position + len(stretch) - len(stretch.split("\n", count)[-1])
