"""The template environment, and the files that every page loads."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from monotrunk.monorepo import paths
from monotrunk.pages.rendering import diffs, highlighting, markdown, wording
from monotrunk.pages.rendering.allowance import Allowance
from monotrunk.pages.rendering.conversation import metadata_of
from monotrunk.pages.rendering.prompts import Palette, commit_captions
from monotrunk.transcripts.reader import as_text

_PACKAGE = Path(__file__).parents[1]
_OF_ANY_DICT = frozenset(dir(dict))
_MEDIA_TYPES = {"pages.css": "text/css", "pages.js": "text/javascript", "icon.svg": "image/svg+xml"}


class StaticFile(NamedTuple):
    content: bytes
    media_type: str
    version: str


class _PageEnvironment(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """The same answers, without an exception raised and caught for each key that is read."""
        if type(obj) is dict and attribute in obj and attribute not in _OF_ANY_DICT:
            return obj[attribute]
        return super().getattr(obj, attribute)


@cache
def static_files() -> dict[str, StaticFile]:
    contents = {name: (_PACKAGE / "static" / name).read_bytes() for name in _MEDIA_TYPES}
    return {
        name: StaticFile(content, _MEDIA_TYPES[name], hashlib.sha256(content).hexdigest()[:12])
        for name, content in contents.items()
    }


def render(template: str, context: dict[str, object]) -> bytes:
    for_this_page = {"allowance": Allowance(), "hue": Palette()}
    return environment().get_template(template).render(context | for_this_page).encode()


@cache
def environment() -> jinja2.Environment:
    made = _PageEnvironment(
        loader=jinja2.FileSystemLoader(_PACKAGE / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (
        *(wording.agent_name, wording.ago, wording.body, wording.brief, wording.clock),
        *(wording.compact, wording.counted, wording.day, wording.grouped, wording.subject),
        *(as_text, metadata_of, markdown.message, markdown.document),
        *(highlighting.joined, diffs.parse_patch, diffs.rows),
        *(highlighting.plain, wording.sentence, wording.without_escapes),
        *(paths.lineage, commit_captions),
    )
    made.filters |= {each.__name__: each for each in filters}
    made.globals["static_files"] = static_files()
    return made
