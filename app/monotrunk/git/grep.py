"""Searching the files of a tree, by stock git."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple

from monotrunk.git.invocation import Invocation, git
from monotrunk.git.process import Child
from monotrunk.git.workspace import Workspace

MAX_TEXT_BYTES = 1000
_BYTES_BEFORE_MATCH = 200
_MAX_COUNT = 2**31 - 1
_TREE_PREFIX_BYTES = 41  # The tree's id and a colon.
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
# How Git dies of a pattern: it does not compile, it runs out of steps, or Git has no PCRE2.
_PATTERN_FAULT = re.compile(
    r"fatal: (?:-e option, '.*': |pcre2_\w+ failed with error code -?\d+: |(?=cannot use Perl))(.*)"
)


class Pattern(NamedTuple):
    text: str  # One line.
    is_regex: bool = False
    ignores_case: bool = False
    glob: str = ""  # As in `:(glob)`, from the tree's root.


class FileLine(NamedTuple):
    path: bytes
    line: int


class Hit(NamedTuple):
    position: FileLine
    text: bytes  # The line without its ending, or of a long one the part around the match.
    is_part: bool


class Hits(NamedTuple):
    found: list[Hit]
    is_cut: bool  # It stopped before it had enough, with files still unread.


class BadRegex(Exception):
    """The message is Git's reason, without the pattern."""


async def grep(
    workspace: Workspace, tree: str, pattern: Pattern, after: FileLine, count: int, seconds: float
) -> Hits:
    """The first `count` matching lines of text files, leaving out `after`'s file up to its line."""
    search = _invocation(tree, pattern, min(after.line + count, _MAX_COUNT))
    # The locale is what makes Git take pattern and files as UTF-8.
    needs_utf8 = pattern.is_regex or pattern.ignores_case
    environment = {"GIT_LITERAL_PATHSPECS": "0", "LC_ALL": "C.UTF-8" if needs_utf8 else "C"}
    found: list[Hit] = []
    async with workspace.spawn(search, environment=environment) as child:
        try:
            async with asyncio.timeout(seconds):
                while len(found) < count and (match := await _read_match(child.stdout)):
                    if match.position.path != after.path or match.position.line > after.line:
                        found.append(match)
        except (TimeoutError, asyncio.LimitOverrunError):  # The second: a path too long to hold.
            await child.stop()
            return Hits(found, is_cut=True)
        await (child.stop() if len(found) == count else _finish(child))
    return Hits(found, is_cut=False)


def _invocation(tree: str, pattern: Pattern, most_in_a_file: int) -> Invocation:
    if pattern.is_regex:
        # Not POSIX's kind: the C library takes gigabytes to compile some short ones.
        syntax, text = "--perl-regexp", f"(*ANYCRLF){pattern.text}"
    elif "\\E" in pattern.text:  # Git quotes a fixed string by putting it between \Q and \E.
        syntax, text = "--perl-regexp", re.escape(pattern.text)
    else:
        syntax, text = "--fixed-strings", pattern.text
    return git(
        "grep",
        *("--null", "--line-number", "--column", "-I", f"--max-count={most_in_a_file}"),
        *(["--ignore-case"] if pattern.ignores_case else []),
        syntax,
        f"-e{text}",
        operands=[tree],
        paths=[f":(glob){pattern.glob}"] if pattern.glob else [],
    )


async def _finish(child: Child) -> None:
    # Asked first, since a failure would have the whole cache read again in search of damage.
    if fault := _PATTERN_FAULT.match(child.complaint()):
        raise BadRegex(fault[1])
    await child.finish(accept=(0, 1))


async def _read_match(output: asyncio.StreamReader) -> Hit | None:
    with suppress(asyncio.IncompleteReadError):
        name, line, column = [(await output.readuntil(b"\0"))[:-1] for _ in range(3)]
        position = FileLine(name[_TREE_PREFIX_BYTES:], int(line))
        return Hit(position, *await _read_text(output, int(column) - 1))
    return None


async def _read_text(output: asyncio.StreamReader, match_at: int) -> tuple[bytes, bool]:
    """Holds no more of a line than it may return."""
    start = max(match_at - _BYTES_BEFORE_MATCH, 0)
    head, window, length = b"", b"", 0
    async for piece in _line_pieces(output):
        head += piece[: MAX_TEXT_BYTES + len(b"\r\n") - len(head)]
        window += piece[max(start - length, 0) : max(start + MAX_TEXT_BYTES - length, 0)]
        length += len(piece)
    if len(whole := _without_ending(head)) <= MAX_TEXT_BYTES:
        return whole, False
    return _without_ending(window).lstrip(_CONTINUATION_BYTES), True


async def _line_pieces(output: asyncio.StreamReader) -> AsyncIterator[bytes]:
    piece = b""
    while not piece.endswith(b"\n"):
        try:
            piece = await output.readuntil(b"\n")
        except asyncio.LimitOverrunError as overrun:
            piece = await output.readexactly(overrun.consumed)
        yield piece


def _without_ending(line: bytes) -> bytes:
    return line.removesuffix(b"\n").removesuffix(b"\r")
