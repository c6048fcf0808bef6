"""Source text as HTML, line by line."""

import re
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape

from cachetools import LRUCache
from markupsafe import Markup
from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound

from monotrunk.pages.rendering.allowance import Allowance

MAX_LINE_CHARACTERS = 2000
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

_MAX_LEXED_CHARACTERS = 400_000
# Controls, and the marks that would make code read in another order than it runs.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CUT = '<span class="unseen">cut here</span>'

_files: LRUCache[tuple[str, str], list[Markup]] = LRUCache(
    16 << 20, lambda lines: sum(map(len, lines)) + 100 * len(lines) + 200
)
_files_lock = threading.Lock()


def lines_of(text: str) -> list[str]:
    """Numbered as Git numbers them: only a line feed ends one."""
    lines = text.replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


@lru_cache(4096)
def language_of(path: str) -> str:
    found = lexers.find_lexer_class_for_filename(path.rpartition("/")[2])
    return found.aliases[0] if found and found.aliases else ""


def highlight(lines: Sequence[str], language: str, allowance: Allowance) -> list[Markup]:
    kept = [line[:MAX_LINE_CHARACTERS] for line in lines]
    coloured = _coloured(kept, language, allowance)
    shown = []
    for number, line in enumerate(lines):
        html = coloured[number] if number < len(coloured) else escape(kept[number], quote=False)
        html = _UNSEEN.sub(lambda match: f'<span class="unseen">U+{ord(match[0]):04X}</span>', html)
        shown.append(Markup(html + _CUT if len(line) > MAX_LINE_CHARACTERS else html))
    return shown


def highlight_file(
    lines: Sequence[str], language: str, allowance: Allowance, name: str
) -> list[Markup]:
    """The same, remembered under a name that stands for these lines alone."""
    with _files_lock:
        shown = _files.get((name, language))
    if shown is None:
        shown = highlight(lines, language, allowance)
        if _files.getsizeof(shown) < _files.maxsize / 2:
            with _files_lock:
                _files[name, language] = shown
    return shown


def numbered(lines: Sequence[Markup], first: int) -> Markup:
    """Here because a template's loop takes several times as long."""
    return Markup(
        "".join(
            f'<div id="L{n}"><a href="#L{n}" tabindex="-1">{n}</a><code>{line!s}</code></div>'
            for n, line in enumerate(lines, first)
        )
    )


def _coloured(lines: Sequence[str], language: str, allowance: Allowance) -> list[str]:
    """The first lines: as many as there is time for."""
    lexer = None if allowance.is_spent else _lexer(language)
    if lexer is None:
        return []
    text = "".join(f"{line}\n" for line in lines)[:_MAX_LEXED_CHARACTERS]
    pieces, end = [], 0
    for count, (_, kind, value) in enumerate(lexer.get_tokens_unprocessed(text)):
        # A few lexers drop or repeat text, and what is shown must be what is stored.
        if not text.startswith(value, end) or (count % 16 == 0 and allowance.is_spent):
            break
        end += len(value)
        html = escape(value, quote=False)
        if name := _class_of(kind):
            start = f'<span class="{name}">'
            html = start + html.replace("\n", f"</span>\n{start}") + "</span>"
        pieces.append(html)
    return "".join(pieces).split("\n")[:-1]


@lru_cache(1024)
def _lexer(language: str) -> Lexer | None:
    try:
        return lexers.get_lexer_by_name(language) if language else None
    except ClassNotFound:
        return None


@cache
def _class_of(kind: _TokenType) -> str:
    return CLASSES.get(kind) or (_class_of(kind.parent) if kind.parent is not None else "")
