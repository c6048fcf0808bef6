"""Markdown as HTML that can run nothing and load nothing from another host."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from monotrunk.auth.caller import ANONYMOUS
from monotrunk.pages.links import Links
from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.highlighting import CLASSES, highlight, lines_of

MAX_CHARACTERS = 100_000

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


@lru_cache(64)
def document(text: str, path: str, rev: str, root: str) -> Markup:
    """A file of the monorepo. It may hold harmless HTML, and point to its neighbours."""
    resolve = partial(_in_repository, Links(root, ANONYMOUS), path, rev)
    return _render(text, Allowance(), resolve, is_document=True)


def message(text: str, allowance: Allowance) -> Markup:
    """What a person or an agent said. A tag in it is part of what was said."""
    return _render(text, allowance, lambda *_: None, is_document=False)


def _render(text: str, allowance: Allowance, resolve: _Resolver, *, is_document: bool) -> Markup:
    plain = Markup('<div class="plain">%s</div>')
    if len(text) > MAX_CHARACTERS or allowance.is_spent:
        return plain % text
    parser = _PARSERS[is_document]
    tokens = parser.parse(text)
    _adapt(tokens, names_headings=is_document)

    def fence(code: str, language: str, _: str) -> str:
        return "\n".join(highlight(lines_of(code), language.lower(), allowance))

    options = type(parser.options)({**parser.options, "highlight": fence})  # type: ignore[typeddict-item]
    return Markup(
        nh3.clean(
            parser.renderer.render(tokens, options, {}),
            tags=_TAGS,
            attributes=_ATTRIBUTES,
            allowed_classes={"span": {*CLASSES.values(), "unseen"}},
            attribute_filter=partial(_checked, resolve),
            url_schemes={"http", "https", "mailto"},
            link_rel="nofollow noopener noreferrer",
        )
    )


def _adapt(tokens: list[Token], *, names_headings: bool) -> None:
    seen: Counter[str] = Counter()
    for token, following in pairwise(tokens):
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
    parser.render("*a* [b](c)\n\n> - d")  # It compiles its rules on first use, without a lock.
    return parser


_PARSERS = {kind: _parser(is_document=kind) for kind in (True, False)}
