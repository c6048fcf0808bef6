"""What is compared when lines that an edit wrote are matched with lines that a commit adds."""

import re
import zlib
from collections.abc import Iterable, Mapping

MAX_KEY_CHARACTERS = 2000

_FOLDED = str.maketrans({"'": '"', "`": '"', "\0": None, "\ufeff": None})
_FOUR_LETTERS_OR_DIGITS = re.compile(r"(?:[\W_]*+[^\W_]){4}")
_NOT_LETTERS = re.compile(r"\W+")


def line_key(line: str) -> str:
    """Without white space, and with one kind of quote: agents and formatters change both."""
    return "".join(line.split())[:MAX_KEY_CHARACTERS].translate(_FOLDED)


def letters(text: str) -> str:
    """With digits and underscores: what no formatter changes."""
    return _NOT_LETTERS.sub("", text)


def is_telling(key: str) -> bool:
    """Blank lines, brackets and the like say nothing about who wrote them."""
    return _FOUR_LETTERS_OR_DIGITS.match(key) is not None


def triples(known: Mapping[int, str], added: Iterable[int]) -> list[int]:
    """A signed 32-bit hash of each three telling lines in a row, of which one is `added`.

    `known` has a file's keys by line number. The hashes are in order, without repeats.
    """
    new = set(added)
    telling = sorted(number for number, key in known.items() if is_telling(key))
    rows = (
        "\n".join(known[number] for number in row)
        for row in zip(telling, telling[1:], telling[2:], strict=False)
        if not new.isdisjoint(row)
    )
    return list(dict.fromkeys(zlib.crc32(row.encode()) - 2**31 for row in rows))
