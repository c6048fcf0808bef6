import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monotrunk.pages.rendering import charts, diffs, markdown
from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.highlighting import highlight
from monotrunk.pages.rendering.lines import LazyLines, lines_of


def visible(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", str(markup)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.text("\"'`<>&#/*\\ \ta1{}$\u2028é", max_size=12), max_size=6),
    st.sampled_from(["python", "html", "markdown", "console", "json", "unknown"]),
)
def test_colours_change_no_line(lines, language):
    assert [visible(each) for each in highlight(lines, language, Allowance())] == lines


def test_a_string_keeps_its_colour_over_lines_until_time_is_up():
    lines = ['"""a', "<b>", '"""']
    assert '<span class="s">&lt;b&gt;</span>' in highlight(lines, "python", Allowance())[1]
    assert highlight(lines, "python", Allowance(0))[1] == "&lt;b&gt;"
    assert markdown.message("**<b>**", Allowance(0)) == '<div class="plain">**&lt;b&gt;**</div>'


def test_lines_are_gits_and_what_would_hide_or_reorder_text_is_shown():
    lines = lines_of("a\r\nb\rc\x0c\u202ed\n\n")
    shown = [visible(each) for each in highlight(lines, "", Allowance())]
    assert shown == ["a", "bU+000DcU+000CU+202Ed", ""]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a](../b%20c.md#Use)", 'href="/project/b%20c.md?rev=v1#md-Use"'),
        ("[a](../../../../x)", 'href="/x?rev=v1"'),
        ("![a](p.png)", 'src="/project/app/p.png?view=raw&amp;rev=v1"'),
        ("![a](https://far.invalid/p.png)", '<img alt="a">'),
        ("# A `b`!\n# A b", '<h1 id="md-a-b-1">'),
        ("|a|\n|-:|\n|1|", '<td align="right">'),
    ],
)
def test_a_document_points_to_its_neighbours(text, expected):
    assert expected in markdown.document(text, "/project/app/README.md", "v1", "/")


def test_a_line_of_controls_does_not_swell_the_page():
    (shown,) = highlight(["\x01" * 1000 + "<\u202e"], "", Allowance())
    assert visible(shown) == "U+0001" * 20 + "\ufffd<\ufffd"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["\n", "\r\n", "a", "b" * 70_000, "c\n" * 2]), max_size=8))
def test_lines_made_on_demand_are_the_same(pieces):
    lazy, every = LazyLines("".join(pieces)), lines_of("".join(pieces))
    assert (len(lazy), lazy[:]) == (len(every), every)
    assert all(
        lazy[start : start + 3] == every[start : start + 3] for start in range(len(every) + 1)
    )


def test_a_wrong_clock_does_not_push_real_weeks_off_the_chart():
    names = "input_tokens", "output_tokens", "cached_input_tokens", "lines_written", "lines_landed"
    rows = [dict.fromkeys(names, 1) | {"key": key} for key in ("2026-01-05", "8000-01-03")]
    assert str(charts.by_week(rows)[0].bars[-1].monday) == "2026-01-05"


def test_a_patch_is_numbered_on_both_sides():
    patch = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -7,2 +9,2 @@\n a\n--- b\n+c\n\\ No newline\n"
    assert [tuple(each) for each in diffs.parse_patch(patch)[1:]] == [
        ("same", 7, 9, "a"),
        ("removed", 8, None, "-- b"),
        ("added", None, 10, "c"),
        ("hunk", None, None, "\\ No newline"),
    ]


def test_markdown_that_stands_for_a_vast_page_is_shown_as_text():
    one_link_often = f"[a]: /{'x' * 40_000}\n\n" + "[a] " * 100
    empty_cells = ("|a" * 200 + "\n" + "|-" * 200 + "\n" + "b\n" * 200 + "\n") * 70
    for text in (one_link_often, empty_cells):
        assert markdown.message(text, Allowance(0.05)).startswith('<div class="plain">')


def test_unclosed_tags_do_not_multiply_and_ordinary_ones_work():
    unclosed = "<p>" + "".join(f"<b id={n}>" for n in range(100)) + "<p>x" * 100
    assert markdown.document(unclosed, "/a.md", "", "/").count("<b>") == 100 + 3 * 100
    usual = (
        '<details><summary>a < b</summary><!-- no -->\n\n<img src="p.png" width=9>\n\n</details>'
    )
    assert markdown.document(usual, "/a.md", "", "/").replace("\n", "") == (
        '<details><summary>a &lt; b</summary><img src="/p.png?view=raw" width="9"></details>'
    )
