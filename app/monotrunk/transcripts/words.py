"""Splits text into the terms that it is searched by, alike in every script and locale."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

MAX_TERM_CHARACTERS = 48

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, in which spaces do not set words apart.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
# Over a word spelled as `U` for a capital, `9` for a digit and `l` for anything else.
_PART = re.compile(r"U+(?!l)|U?l+|9+")


def words(text: str) -> list[str]:
    """Runs of letters and digits, in their own case. A run of an unspaced script stands alone."""
    if text.isascii():
        return _ASCII_WORD.findall(text)
    return _any_word().findall(unicodedata.normalize("NFKC", text))


def folded(text: str) -> str:
    """The same for every letter case. The dot that a Turkish capital I leaves is dropped."""
    return unicodedata.normalize("NFKC", text).casefold().replace("i\u0307", "i")


def whole_term(word: str) -> str:
    return folded(word)[:MAX_TERM_CHARACTERS]


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def parts(word: str) -> list[str]:
    """Of `fixRoundingError`, its three words."""
    shape = "".join("U" if c.isupper() else "9" if c.isdigit() else "l" for c in word)
    return [word[part.start() : part.end()] for part in _PART.finditer(shape)]


def part_terms(word: str) -> list[str]:
    """Of an unspaced run, each pair of characters."""
    if is_unspaced(word):
        return [word[at : at + 2] for at in range(max(len(word) - 1, 1))]
    return [whole_term(part) for part in parts(word)]


def is_edge(text: str, at: int) -> bool:
    """Whether a word, or a part of one, may begin or end before this character."""
    pair = text[max(at - 1, 0) : at + 1]
    if len(pair) < 2 or not pair.isalnum() or any(map(is_unspaced, pair)):
        return True
    return len(parts(text[at - 1 : at + 2])[0]) == 1


def terms(text: str) -> set[str]:
    return {term for word in set(words(text)) for term in _terms_of(word)}


def _terms_of(word: str) -> Iterator[str] | tuple[str, ...]:
    if is_unspaced(word):
        return iter([*word, *part_terms(word)])
    # Anything longer is a hash or encoded data, whose parts would be noise.
    return _of_short_word(word) if len(word) <= 2 * MAX_TERM_CHARACTERS else (whole_term(word),)


@lru_cache(20_000)
def _of_short_word(word: str) -> tuple[str, ...]:
    return (whole_term(word), *part_terms(word))


@cache
def _any_word() -> re.Pattern[str]:
    """`\\w` leaves out combining marks, and so would cut the words of Hindi or Arabic apart."""
    marks = "".join(c for c in map(chr, range(0x300, 0xFE00)) if unicodedata.category(c)[0] == "M")
    letter = f"[^\\W_{_UNSPACED}]"
    return re.compile(f"[{_UNSPACED}]+|{letter}(?:{letter}|[{marks}])*+")
