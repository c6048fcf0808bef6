"""Source text as HTML, line by line."""

import itertools
import re
import threading
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from cachetools import LRUCache
from markupsafe import Markup
from pygments import lexers

from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.colouring.processes import coloured

MAX_LINE_CHARACTERS = 2000

_MAX_MARKS_IN_A_LINE = 20  # Each takes 34 bytes of the page for one of the file.
_MAX_LEXED_CHARACTERS = 400_000
# Controls, and the marks that would make code read in another order than it runs.
_UNSEEN = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_UNSEEN_RUN = re.compile(f"{_UNSEEN.pattern}+")
_CUT = '<span class="unseen">cut here</span>'

_files: LRUCache[tuple[str, str], list[str]] = LRUCache(
    16 << 20, lambda lines: sum(map(len, lines)) + 100 * len(lines) + 200
)
_files_lock = threading.Lock()


@lru_cache(4096)
def language_of(path: str) -> str:
    found = lexers.find_lexer_class_for_filename(_file_name(path))
    return found.aliases[0] if found and found.aliases else ""


def highlight(lines: Sequence[str], language: str, allowance: Allowance) -> list[Markup]:
    return [Markup(each) for each in _html(lines, language, allowance)]


def _html(lines: Sequence[str], language: str, allowance: Allowance) -> list[str]:
    kept = [line[:MAX_LINE_CHARACTERS] for line in lines]
    text = "".join(f"{line}\n" for line in kept)
    html = coloured(text[:_MAX_LEXED_CHARACTERS], language, allowance)
    html += (escape(line, quote=False) for line in kept[len(html) :])
    if _UNSEEN.search(text):
        html = [_with_marks(each) for each in html]
    return [
        each + _CUT if len(line) > MAX_LINE_CHARACTERS else each
        for line, each in zip(lines, html, strict=True)
    ]


def plain(code: str) -> Markup:
    """Part of a line, without colours."""
    return Markup(_with_marks(escape(code, quote=False)))


def numbered(lines: Sequence[str], first: int, path: str, name: str) -> list[str]:
    """A row of HTML for each, remembered under a name that stands for these lines alone."""
    allowance = Allowance()
    shown = [
        f'<div id="L{n}"><a href="#L{n}" tabindex="-1">{n}</a><code>{html}</code></div>'
        for n, html in zip(
            map(str, itertools.count(first)),
            _html(lines, language_of(path), allowance),
            strict=False,
        )
    ]
    if not allowance.was_forfeited and _files.getsizeof(shown) < _files.maxsize / 2:
        with _files_lock:
            _files[name, _file_name(path)] = shown
    return shown


def remembered(path: str, name: str) -> list[str] | None:
    """What `numbered` gave before."""
    with _files_lock:
        return _files.get((name, _file_name(path)))


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


def joined(rows: Sequence[str]) -> Markup:
    """Some of what `numbered` gave."""
    return Markup("".join(rows))


def _with_marks(html: str) -> str:
    marked, count = _UNSEEN.subn(
        lambda match: f'<span class="unseen">U+{ord(match[0]):04X}</span>',
        html,
        _MAX_MARKS_IN_A_LINE,
    )
    return _UNSEEN_RUN.sub("\ufffd", marked) if count == _MAX_MARKS_IN_A_LINE else marked
