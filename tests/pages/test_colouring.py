import inspect
import textwrap
from pathlib import Path

import psutil
import pytest
from pygments import lexers
from pygments.lexer import RegexLexer
from pygments.token import Token

from monotrunk.pages.rendering import highlighting
from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.colouring import processes
from monotrunk.pages.rendering.colouring.narrowing import narrow
from monotrunk.pages.rendering.highlighting import highlight, numbered, remembered

PAGES = Path(highlighting.__file__).parents[1]
FILES = "static/pages.js", "static/pages.css", "templates/base.html"
MIXTURE = "".join(
    text[:1500] for text in (inspect.getsource(textwrap), *((PAGES / f).read_text() for f in FILES))
)
KEYWORD = '<span class="k">pass</span>'


def private(kind):
    """Narrowing changes a class, and other tests use Pygments too."""
    return type(kind)(kind.__name__, (kind,), {})()


@pytest.mark.parametrize("language", ["python", "javascript", "css", "ruby", "sql", "go", "yaml"])
def test_narrowing_changes_no_token(language):
    lexer = private(lexers.find_lexer_class_by_name(language))
    before = list(lexer.get_tokens_unprocessed(MIXTURE))
    narrow(lexer)
    assert list(lexer.get_tokens_unprocessed(MIXTURE)) == before


@pytest.mark.parametrize(
    "pattern",
    [
        "(?i)A",
        "(?i:\\u212a)",
        "a?b",
        "(|x)*b",
        "[^a]",
        "\\D",
        "(?=(a))\\1",
        "(?>b)",
        "\\bk",
        "[ -b]",
    ],
)
def test_no_rule_that_could_match_is_left_out(pattern):
    rules = {"root": [(pattern, Token.Keyword)]}
    lexer, text = type(RegexLexer)("Small", (RegexLexer,), {"tokens": rules})(), "a b k \u00e9ab"
    before = list(lexer.get_tokens_unprocessed(text))
    narrow(lexer)
    assert list(lexer.get_tokens_unprocessed(text)) == before
    assert any(kind is Token.Keyword for _, kind, _ in before)


def test_a_pattern_that_would_run_for_hours_is_interrupted():
    lines, allowance = ["// Next", "a", *[" " * 1999] * 200], Allowance(0.2)
    shown = highlight(lines, "c", allowance)
    assert (allowance.is_spent, allowance.was_forfeited) == (True, False)
    assert shown[0] == '<span class="c">// Next</span>'
    assert shown[2:] == lines[2:]


def test_a_process_that_died_costs_one_page_its_colours():
    assert highlight(["pass"], "python", Allowance()) == [KEYWORD]
    psutil.Process(processes._idle[-1].process.pid).kill()
    assert "<code>pass</code>" in numbered(["pass"], 1, "/a.py", "name")[0]
    assert remembered("/a.py", "name") is None
    rows = numbered(["pass"], 1, "/a.py", "name")
    assert f"<code>{KEYWORD}</code>" in rows[0]
    assert (remembered("/a.py", "name"), remembered("/a.c", "name")) == (rows, None)
