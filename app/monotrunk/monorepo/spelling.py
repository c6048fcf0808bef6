"""Names as the API spells them. Git's are bytes, and JSON has only text.

A name that is UTF-8 is spelled as it is. In any other, each bad byte is U+FFFD and two hex digits.
"""

import re

from monotrunk.git.tree import EMPTY_TREE, Tree

_MARK = "\ufffd"
_UNSPELLABLE = re.compile(f"[\udc80-\udcff{_MARK}]")
_ESCAPE = re.compile(_MARK.encode() + rb"([0-9A-F]{2})?")


def spelled_name(name: bytes, directory: Tree = EMPTY_TREE) -> str:
    try:
        return name.decode()
    except UnicodeDecodeError:
        text = _UNSPELLABLE.sub(_escaped, name.decode(errors="surrogateescape"))
    while directory.get(text.encode()):  # A neighbour really has that name.
        text += _MARK
    return text


def spelled_path(path: bytes) -> str:
    return path.decode() if path.isascii() else "/".join(map(spelled_name, path.split(b"/")))


def stored_path(text: str) -> bytes:
    """Undoes `spelled_path`."""
    return b"/".join(map(name_spelled_as, text.split("/")))


def name_spelled_as(text: str) -> bytes:
    """Only a spelling that a listing would give is undone. Another could hide `..`, `/` or NUL."""
    name = unescaped(text)
    return name if spelled_name(name) == text else text.encode()


def stored_name(text: str, directory: Tree) -> bytes:
    """The name of the entry that is listed as `text`, or else of a new one."""
    if _MARK in text and directory.get(name := unescaped(text)):
        return name if spelled_name(name, directory) == text else text.encode()
    return text.encode()


def unescaped(text: str) -> bytes:
    return _ESCAPE.sub(lambda match: bytes.fromhex((match[1] or b"").decode()), text.encode())


def _escaped(match: re.Match[str]) -> str:
    return "".join(f"{_MARK}{byte:02X}" for byte in match[0].encode(errors="surrogateescape"))
