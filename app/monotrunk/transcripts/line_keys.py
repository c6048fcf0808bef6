"""What is compared when lines that an edit wrote are matched with lines that a commit adds."""

import re
import zlib
from collections.abc import Iterable

MAX_KEY_CHARACTERS = 2000

_FOLDED = str.maketrans({"'": '"', "`": '"', "\0": None, "\ufeff": None})
_FOUR_LETTERS_OR_DIGITS = re.compile(r"(?:[\W_]*+[^\W_]){4}")


def line_key(line: str) -> str:
    """Without white space, and with one kind of quote: agents and formatters change both."""
    return "".join(line.split())[:MAX_KEY_CHARACTERS].translate(_FOLDED)


def is_telling(key: str) -> bool:
    """Blank lines, brackets and the like say nothing about who wrote them."""
    return _FOUR_LETTERS_OR_DIGITS.match(key) is not None


def triples(keys: Iterable[str]) -> list[int]:
    """A signed 32-bit hash of each three telling lines in a row, in order and without repeats."""
    telling = list(filter(is_telling, keys))
    rows = zip(telling, telling[1:], telling[2:], strict=False)
    return list(dict.fromkeys(zlib.crc32("\n".join(row).encode()) - 2**31 for row in rows))
