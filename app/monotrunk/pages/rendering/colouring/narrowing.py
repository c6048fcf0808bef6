"""Makes a lexer try only the rules that can begin with the next character.

Pygments tries a state's rules one by one, some seventy for a name in Python. The tokens stay the
same, since a rule is left out only where it certainly cannot match.
"""

import re
from functools import cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from pygments.lexer import Lexer

_Rule = tuple[Any, ...]  # It begins with a pattern's `match`.

_ASCII = frozenset(map(chr, range(128)))
_CATEGORIES = {
    name: frozenset(filter(re.compile(pattern).match, _ASCII))
    for name, pattern in (
        (_parser.CATEGORY_DIGIT, r"\d"),
        (_parser.CATEGORY_SPACE, r"\s"),
        (_parser.CATEGORY_WORD, r"\w"),
    )
}


def narrow(lexer: Lexer) -> None:
    """Changes the lexer's whole class, which no two threads may use afterwards."""
    for rules in getattr(lexer, "_tokens", {}).values():
        if rules and isinstance(getattr(rules[0][0], "__self__", None), re.Pattern):
            _narrow_state(rules)


def _narrow_state(rules: list[_Rule]) -> None:
    every = list(rules)
    by_character: dict[str, list[_Rule]] = {}

    def choose(text: str, position: int, _end: int = 0) -> None:
        """A first rule that never matches, and puts in place those that are tried after it."""
        if (character := text[position : position + 1]) not in _ASCII:
            rules[1:] = every
            return
        if character not in by_character:
            by_character[character] = [
                rule for rule in every if character in _openers(rule[0].__self__)
            ]
        rules[1:] = by_character[character]

    rules[:] = [(choose, None, None)]


@cache
def _openers(pattern: re.Pattern[str]) -> frozenset[str]:
    """At least all the ASCII characters at which it can match, in either case."""
    found, may_be_empty = _of_sequence(_parser.parse(pattern.pattern, pattern.flags))
    return _ASCII if may_be_empty else frozenset(found | {each.swapcase() for each in found})


def _of_sequence(parts: Any) -> tuple[set[str], bool]:
    found: set[str] = set()
    for kind, value in parts:
        match kind:
            case _parser.AT | _parser.ASSERT | _parser.ASSERT_NOT:
                continue
            case _parser.SUBPATTERN:
                choices = [_of_sequence(value[-1])]
            case _parser.BRANCH:
                choices = [_of_sequence(each) for each in value[1]]
            case _parser.MAX_REPEAT | _parser.MIN_REPEAT:
                choices = [_of_sequence(value[2]), (set(), value[0] == 0)]
            case _parser.IN:
                choices = [(_of_member(*each), False) for each in value]
            case _:
                choices = [(_of_member(kind, value), kind != _parser.LITERAL)]
        found.update(*(characters for characters, _ in choices))
        if not any(may_be_empty for _, may_be_empty in choices):
            return found, False
    return found, True


def _of_member(kind: object, value: Any) -> set[str]:
    if kind == _parser.CATEGORY:
        return set(_CATEGORIES.get(value, _ASCII))
    if kind not in (_parser.LITERAL, _parser.RANGE):
        return set(_ASCII)
    first, last = value if kind == _parser.RANGE else (value, value)
    found = set(map(chr, range(first, min(last + 1, 128))))
    # Where case is ignored, some letters beyond ASCII match these.
    return found | set("iks") if last >= 128 else found
