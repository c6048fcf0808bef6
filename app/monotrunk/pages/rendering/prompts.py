"""Blame as it is shown: one block for the lines of one commit and one prompt."""

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from monotrunk.pages.links import Links
from monotrunk.pages.rendering import wording
from monotrunk_models.history import BlameRange, HistoryCommit
from monotrunk_models.provenance import LineSource, SourcedBlameRange

HUES = 6

PromptKey = tuple[int, int]


class BlameBlock(NamedTuple):
    start: int
    end: int
    commit: HistoryCommit | None  # None for lines that git had no time for.
    source: LineSource | None


class Authorship(NamedTuple):
    lines: int  # Those that a session wrote.
    prompts: int
    sessions: int


class Palette:
    """Gives prompts their colours in turn, so that neighbours differ."""

    def __init__(self) -> None:
        self._hues: dict[PromptKey, int] = {}

    def __call__(self, source: LineSource | None) -> str:
        if source is None:
            return ""
        return f"hue-{self._hues.setdefault(prompt_key(source), len(self._hues) % HUES)}"


class CommitCaption(NamedTuple):
    """What a block says of its commit."""

    line: Markup
    with_author: Markup


def commit_captions(shown: Iterable[BlameBlock], links: Links) -> dict[str, CommitCaption]:
    """By commit, and made once for each. A template takes several times as long."""
    commits = {block.commit["id"]: block.commit for block in shown if block.commit}
    return {oid: _shown_change(commit, links) for oid, commit in commits.items()}


def _shown_change(commit: HistoryCommit, links: Links) -> CommitCaption:
    author, subject = commit["author"], escape(wording.subject(commit["message"]))
    text, address = f'<span class="id">{commit["id"][:8]}</span> {subject}', links.commit(commit)
    text = f'<a href="{escape(address)}">{text}</a>' if address else f"<span>{text}</span>"
    line = f'<p class="change">{text}{wording.ago(author["time"])}</p>'
    name = f'<p class="facts"><bdi>{escape(wording.brief(author["name"], 80))}</bdi></p>'
    return CommitCaption(Markup(line), Markup(line + name))


def prompt_key(source: LineSource) -> PromptKey:
    return source["capture_id"], source["prompt"]["turn"] if source["prompt"] else 0


def blocks(ranges: Iterable[BlameRange | SourcedBlameRange], lines: range) -> list[BlameBlock]:
    """They cover `lines` exactly."""
    found: list[BlameBlock] = []
    following = lines.start
    for each in ranges:
        start, end = max(each["start"], lines.start), min(each["end"], lines.stop - 1)
        if start > end:
            continue
        if start > following:
            found.append(BlameBlock(following, start - 1, None, None))
        block = BlameBlock(start, end, each["commit"], each.get("source"))  # type: ignore[arg-type]
        if found and _key(found[-1]) == _key(block):
            block = found.pop()._replace(end=end)
        found.append(block)
        following = end + 1
    if following < lines.stop:
        found.append(BlameBlock(following, lines.stop - 1, None, None))
    return found


def authorship(shown: Sequence[BlameBlock]) -> Authorship:
    lines: Counter[PromptKey] = Counter()
    for block in shown:
        if block.source:
            lines[prompt_key(block.source)] += block.end - block.start + 1
    return Authorship(lines.total(), len(lines), len({session for session, _ in lines}))


def _key(block: BlameBlock) -> object:
    return block.commit and block.commit["id"], block.source and prompt_key(block.source)
