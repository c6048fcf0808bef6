"""Markdown as HTML that can run nothing and load nothing from another host."""

import itertools
import posixpath
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import cast
from urllib.parse import unquote, urlsplit

import nh3
from markdown_it import MarkdownIt
from markdown_it.common.html_re import close_tag, open_tag
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import OptionsDict, OptionsType
from markupsafe import Markup

from monotrunk.auth.caller import ANONYMOUS
from monotrunk.pages.links import Links
from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.colouring.program import CLASSES
from monotrunk.pages.rendering.highlighting import highlight
from monotrunk.pages.rendering.lines import lines_of

MAX_CHARACTERS = 100_000

_DOCUMENT_SECONDS = 1
_MAX_HTML_CHARACTERS = 1_000_000
_MAX_TAGS = 5000
_MAX_TAG_CHARACTERS = 1000
_RAW_TAG = re.compile(
    rf"<!--.*?(?:-->|\Z)|(?=</?(?P<name>[\w-]+))(?:{open_tag}|{close_tag})|<", re.DOTALL
)
_ID_PREFIX = "md-"
_HEADINGS = [f"h{level}" for level in range(1, 7)]
_TAGS = {
    *_HEADINGS,
    *("a", "b", "blockquote", "br", "code", "dd", "del", "details", "div", "dl", "dt", "em", "hr"),
    *("i", "img", "ins", "kbd", "li", "ol", "p", "pre", "s", "span", "strong", "sub", "summary"),
    *("sup", "table", "tbody", "td", "th", "thead", "tr", "ul"),
}
_ATTRIBUTES = {
    "a": {"href", "title"},
    "img": {"src", "alt", "title", "width", "height"},
    "ol": {"start"},
    **{tag: {"align"} for tag in ("div", "p", "td", "th")},
    **{tag: {"id", "align"} for tag in _HEADINGS},
}

# From a tag and an address without a host to where it leads, or to None.
_Resolver = Callable[[str, str], str | None]


class _TooCostly(Exception):
    pass


@lru_cache(32)
def document(text: str, path: str, rev: str, root: str) -> Markup:
    """A file of the monorepo. It may hold harmless HTML, and point to its neighbours."""
    resolve = partial(_in_repository, Links(root, ANONYMOUS), path, rev)
    return _render(text, Allowance(_DOCUMENT_SECONDS), resolve, is_document=True)


def message(text: str, allowance: Allowance) -> Markup:
    """What a person or an agent said. A tag in it is part of what was said."""
    return _render(text, allowance, lambda *_: None, is_document=False)


def _render(text: str, allowance: Allowance, resolve: _Resolver, *, is_document: bool) -> Markup:
    parser = _PARSERS[is_document]

    def fence(code: str, language: str, _: str) -> str:
        return "\n".join(highlight(lines_of(code), language.lower(), allowance))

    with suppress(_TooCostly):
        tokens = _parse(parser, text, allowance)
        _adapt(tokens, names_headings=is_document)
        _simplify_tags(tokens)
        options = OptionsDict(cast(OptionsType, parser.options))
        options.highlight = fence
        html = nh3.clean(
            parser.renderer.render(tokens, options, {}),
            tags=_TAGS,
            attributes=_ATTRIBUTES,
            allowed_classes={"span": {*CLASSES.values(), "unseen"}},
            attribute_filter=partial(_checked, resolve),
            url_schemes={"http", "https", "mailto"},
            link_rel="nofollow noopener noreferrer",
        )
        if len(html) <= _MAX_HTML_CHARACTERS:
            return Markup(html)
    return Markup('<div class="plain">%s</div>') % text


def _simplify_tags(tokens: list[Token]) -> None:
    """For the sake of cost alone: it is nh3 that makes them safe.

    An HTML parser opens each unclosed `<b>` or `<a>` again in every later paragraph. It stops at
    three that are alike, so without attributes they cannot multiply.
    """
    count = itertools.count()

    def simple(match: re.Match[str]) -> str:
        if next(count) > _MAX_TAGS:
            raise _TooCostly
        tag, name = match[0], (match["name"] or "").lower()
        if name not in _TAGS:
            return "&lt;" if tag == "<" else ""
        if name in _ATTRIBUTES and len(tag) <= _MAX_TAG_CHARACTERS:
            return tag
        return f"</{name}>" if tag.startswith("</") else f"<{name}>"

    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        if token.type in ("html_block", "html_inline"):
            token.content = _RAW_TAG.sub(simple, token.content)


def _parse(parser: MarkdownIt, text: str, allowance: Allowance) -> list[Token]:
    """A short text can stand for a vast one: by empty table cells, or one link used many times."""
    if len(text) > MAX_CHARACTERS:
        raise _TooCostly
    tokens = parser.parse(text, {"allowance": allowance})
    values = (value for each in tokens for c in each.children or () for value in c.attrs.values())
    if sum(len(str(value)) for value in values) > _MAX_HTML_CHARACTERS:
        raise _TooCostly
    return tokens


def _watch_the_clock(state: StateBlock | StateInline, *_: object) -> bool:
    """A rule that is tried before all others, and matches nothing."""
    if state.env["allowance"].is_spent:
        raise _TooCostly
    return False


def _adapt(tokens: list[Token], *, names_headings: bool) -> None:
    seen: Counter[str] = Counter()
    for token, following in itertools.pairwise(tokens):
        if style := token.attrs.pop("style", None):  # The pages' policy forbids inline styles.
            token.attrs["align"] = str(style).removeprefix("text-align:")
        if names_headings and token.type == "heading_open":
            words = (
                each.content for each in following.children or () if each.type != "html_inline"
            )
            name = re.sub(r"[^\w -]", "", "".join(words).lower()).replace(" ", "-")
            token.attrs["id"] = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def _checked(resolve: _Resolver, tag: str, attribute: str, value: str) -> str | None:
    if attribute == "id":
        return _ID_PREFIX + value
    if attribute not in ("href", "src"):
        return value
    try:
        address = urlsplit(value)
    except ValueError:
        return None
    if address.scheme or address.netloc:
        return value if tag == "a" else None
    return resolve(tag, value)


def _in_repository(links: Links, file: str, rev: str, tag: str, address: str) -> str:
    _, _, path, _, fragment = urlsplit(address)
    if fragment:
        fragment = f"#{'' if re.fullmatch(r'L[0-9L-]+', fragment) else _ID_PREFIX}{fragment}"
    if not path and tag == "a":
        return fragment
    target = posixpath.normpath(posixpath.join(posixpath.dirname(file), unquote(path)))
    view = "raw" if tag == "img" else ""
    return links.path("/" + target.lstrip("/"), rev, view=view) + fragment


def _parser(*, is_document: bool) -> MarkdownIt:
    options = {"html": is_document, "breaks": not is_document}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.block.ruler.before("table", "clock", _watch_the_clock)
    parser.inline.ruler.before("text", "clock", _watch_the_clock)
    # It compiles its rules on first use, without a lock.
    _parse(parser, "*a* [b](c)\n\n> - d", Allowance())
    return parser


_PARSERS = {kind: _parser(is_document=kind) for kind in (True, False)}
