"""Answers requests for colours on its standard input, a socket, until that is closed."""

import signal
import time
from contextlib import suppress
from functools import cache, lru_cache
from html import escape
from multiprocessing.connection import Connection

from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

from monotrunk.pages.rendering.colouring.narrowing import narrow

# The nearest of a token's ancestors decides.
CLASSES = {
    Token.Comment: "c",
    Token.Comment.Preproc: "k",
    Token.Keyword: "k",
    Token.Keyword.Constant: "n",
    Token.Keyword.Type: "t",
    Token.Operator.Word: "k",
    Token.String: "s",
    Token.Number: "n",
    Token.Name.Attribute: "n",
    Token.Name.Builtin: "n",
    Token.Name.Class: "t",
    Token.Name.Constant: "n",
    Token.Name.Decorator: "f",
    Token.Name.Exception: "t",
    Token.Name.Function: "f",
    Token.Name.Tag: "t",
    Token.Generic.Deleted: "k",
    Token.Generic.Heading: "f",
    Token.Generic.Inserted: "t",
    Token.Generic.Subheading: "f",
}


class _TimeIsUp(BaseException):
    """No `Exception`, which a lexer might catch."""


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPROF, _interrupt)
    with Connection(0) as server, suppress(EOFError, ConnectionError):
        while True:
            text, language, seconds = server.recv()
            began = time.process_time()
            lexer = _lexer(language)
            runs, is_late = _runs(lexer, text, seconds) if lexer else ([], False)
            html = _html(text, runs)
            # The timer counts in the kernel's ticks, and may be ahead of this clock.
            server.send((html, max(time.process_time() - began, seconds if is_late else 0)))


def _interrupt(*_: object) -> None:
    raise _TimeIsUp


def _runs(lexer: Lexer, text: str, seconds: float) -> tuple[list[tuple[int, str]], bool]:
    """Where each stretch of one class ends, as far as the lexer gets, and if time ran out."""
    runs, end, current, is_late = [], 0, "", False
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            for _, kind, value in lexer.get_tokens_unprocessed(text):
                if not text.startswith(value, end):  # A few lexers drop or repeat text.
                    break
                if (name := _class_of(kind)) != current:
                    runs.append((end, current))
                    current = name
                end += len(value)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (_TimeIsUp, Exception) as stop:  # A lexer's own fault leaves the rest plain too.
        is_late = isinstance(stop, _TimeIsUp)
    return [*runs, (end, current)], is_late


def _html(text: str, runs: list[tuple[int, str]]) -> str:
    pieces, start = [], 0
    for end, name in runs:
        html, start = escape(text[start:end], quote=False), end
        if name:
            tag = f'<span class="{name}">'
            html = tag + html.replace("\n", f"</span>\n{tag}") + "</span>"
        pieces.append(html)
    return "".join(pieces)


@lru_cache(1024)
def _lexer(language: str) -> Lexer | None:
    try:
        lexer = lexers.get_lexer_by_name(language)
    except ClassNotFound:
        return None
    narrow(lexer)
    return lexer


@cache
def _class_of(kind: _TokenType) -> str:
    return CLASSES.get(kind) or (_class_of(kind.parent) if kind.parent is not None else "")


if __name__ == "__main__":
    main()
