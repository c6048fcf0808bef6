r"""Reads through JSON's escapes, and finds the way back to the undecoded bytes.

Agents put JSON inside JSON strings, so `\n`, `\\n` and `\\\\n` all count as a line feed. An escape
is masked with all of its backslashes or not at all, which keeps every level well formed.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

# Stands for a quotation mark that opens or closes a string of the outermost JSON.
DELIMITER = b"\0"
# Escapes that no encoder needs, behind which any part of a secret can hide.
NEEDLESS_ESCAPE = r"\\/|\\u00(?:2[0-9a-fA-F]|3[0-9aAdD]|[4-7][0-9a-fA-F])"

_AFTER_BACKSLASH = (
    rb"\\*(?:u[dD][89abAB][0-9a-fA-F]{2}\\+u[dD][c-fC-F][0-9a-fA-F]{2}"
    rb"|u[0-9a-fA-F]{4}|[\0/bfnrt])?"
)
_ESCAPE = re.compile(rb"\\" + _AFTER_BACKSLASH)
# Nearly all are a line feed or a quotation mark, and those are cheaper to replace than to match.
_RARE_ESCAPE = re.compile(rb"(\\(?![n\0])" + _AFTER_BACKSLASH + rb")")
_LETTERS = {b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"/": b"/", b"": b"\\"}


def decoded(raw: bytes) -> bytes:
    parts = _RARE_ESCAPE.split(raw.replace(b'"', DELIMITER))
    parts[1::2] = map(_meaning, parts[1::2])
    parts[::2] = [part.replace(b"\\n", b"\n").replace(b"\\\0", b'"') for part in parts[::2]]
    return b"".join(parts)


def raw_spans(raw: bytes, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Takes spans of `decoded(raw)`, in order and apart."""
    escapes = _ESCAPE.finditer(raw.replace(b'"', DELIMITER))
    escape, shift = next(escapes, None), 0

    def locate(position: int, is_end: bool) -> int:
        nonlocal escape, shift
        while escape and escape.start() < position + shift:
            meaning = _meaning(escape[0])
            if position + shift < escape.start() + len(meaning):
                return escape.end() - meaning.endswith(DELIMITER) if is_end else escape.start()
            shift += len(escape[0]) - len(meaning)
            escape = next(escapes, None)
        return position + shift

    for start, end in spans:
        yield locate(start, False), locate(end, True)


@lru_cache(maxsize=1024)
def _meaning(escape: bytes) -> bytes:
    name = escape.lstrip(b"\\")
    is_outermost = (len(escape) - len(name)) % 2
    if name == DELIMITER:
        return b'"' if is_outermost else b"\\" + DELIMITER
    if name.startswith(b"u"):
        units = bytes.fromhex(name.translate(None, b"\\u").decode())
        return units.decode("utf-16-be", "replace").encode().replace(DELIMITER, b"\1")
    return _LETTERS[name]
