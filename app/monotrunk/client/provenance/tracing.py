"""Finds the commit and the source of a file's lines, whatever the clone has done to them since."""

import posixpath
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from monotrunk.client.provenance.api import ProvenanceApi
from monotrunk.client.provenance.places import ServerClone
from monotrunk.client.provenance.work_tree import Ancestor
from monotrunk.client.terminal import counted, one_line
from monotrunk.errors import UserError
from monotrunk.transcripts.added_lines import split_lines
from monotrunk.transcripts.patches import kept_lines
from monotrunk_models.history import HistoryCommit
from monotrunk_models.provenance import LineSource, SourcedBlame, SourcedBlameRange

LineState = Literal["attributed", "unattributed", "not_pushed", "not_committed"]
# Git's own test for a binary file.
SNIFFED_BYTES = 8000


@dataclass(slots=True)
class TracedLine:
    number: int
    text: str
    state: LineState = "not_committed"
    commit: HistoryCommit | None = None
    source: LineSource | None = None
    local_commit: str | None = None
    """The commit that has the line, if the server does not."""

    def settle(self, found: SourcedBlameRange | None) -> None:
        self.commit, self.source = (found["commit"], found["source"]) if found else (None, None)
        self.state = "attributed" if self.source else "unattributed"
        self.local_commit = None


@dataclass(slots=True)
class TracedFile:
    path: str
    lines: list[TracedLine]
    clone: ServerClone | None = None
    is_tracked: bool = True
    truncated: bool = False

    def settle(self, blame: SourcedBlame, lines: list[tuple[TracedLine, int]]) -> None:
        """Each line comes with its number in the version that was blamed."""
        self.truncated |= blame["truncated"]
        for line, number in lines:
            line.settle(_range_at(blame, number))


def trace(api: ProvenanceApi, name: str, file: Path | None, only: int | None) -> TracedFile:
    """`file` is the result of `local_file`. With `only`, that line is all that is traced."""
    if file is None:
        return _trace_on_server(api, posixpath.normpath(name), only)
    clone = ServerClone.holding(file.parent, api)
    path = file.relative_to(clone.tree.root).as_posix()
    texts = _lines_of(name, file.read_bytes())
    traced = TracedFile(clone.monorepo_path(path), _chosen(name, texts, only), clone)
    history = clone.tree.first_parents()
    traced.is_tracked = bool(history) and clone.tree.tracks(path)
    if not traced.is_tracked or not traced.lines:
        return traced

    numbers = range(traced.lines[0].number, traced.lines[-1].number + 1)
    ancestors = clone.tree.ancestors(path, numbers, _newest_known(api, clone, history))
    _ask_at_commits(api, clone, traced, ancestors)
    if any(line.state == "not_pushed" for line in traced.lines):
        _look_at_tip(api, clone, traced, texts)
    return traced


def _trace_on_server(api: ProvenanceApi, path: str, only: int | None) -> TracedFile:
    # The same version for both requests. A confined reader may not be able to name it.
    rev = api.last_commit(path)
    if rev and not (blame := api.blame(path, rev)):
        rev, blame = "", api.blame(path, "")
    if rev is None or not blame:
        raise UserError(f"There is no file {one_line(path)}, here or on the server.")
    traced = TracedFile(path, _chosen(path, _lines_of(path, api.content(path, rev)), only))
    traced.settle(blame, [(line, line.number) for line in traced.lines])
    return traced


def _newest_known(api: ProvenanceApi, clone: ServerClone, history: list[str]) -> str | None:
    """Asks the server, since remote-tracking branches may be stale, absent or another host's."""

    def is_known(commit: str) -> bool:
        return api.last_commit(clone.repo, commit) is not None

    start, end = 0, 1
    while end < len(history) and not is_known(history[end - 1]):
        start, end = end, 2 * end
    # Where the loop stopped on a known commit, that one need not be asked about again.
    at = bisect_left(history, True, start, end - 1 if end < len(history) else None, key=is_known)
    return history[at] if at < len(history) else None


def _ask_at_commits(
    api: ProvenanceApi, clone: ServerClone, traced: TracedFile, ancestors: dict[int, Ancestor]
) -> None:
    """Even a commit after the newest known one may be known, if a merge brought it in."""
    versions = defaultdict[tuple[str, str], list[tuple[TracedLine, int]]](list)
    for line in traced.lines:
        if ancestor := ancestors.get(line.number):
            line.state, line.local_commit = "not_pushed", ancestor.commit
            versions[ancestor.commit, ancestor.path].append((line, ancestor.line))
    for (commit, path), lines in versions.items():
        if blame := api.blame(_sendable(clone.monorepo_path(path)), commit):
            traced.settle(blame, lines)


def _look_at_tip(
    api: ProvenanceApi, clone: ServerClone, traced: TracedFile, texts: list[str]
) -> None:
    """A line may have landed in another commit, as when its change list was merged."""
    tip = api.last_commit(clone.repo)
    is_in_history = cache(clone.tree.is_in_history)
    if not tip or is_in_history(tip) or not (blame := api.blame(traced.path, tip)):
        return
    landed = split_lines(api.content(traced.path, tip).decode(errors="replace"))
    places = dict(kept_lines(landed, texts))
    for line in traced.lines:
        if line.state == "not_pushed" and line.number - 1 in places:
            found = _range_at(blame, places[line.number - 1] + 1)
            # Had the line come from a commit of this clone, Git would have followed it there.
            if found and not is_in_history(found["commit"]["id"]):
                line.settle(found)


def _range_at(blame: SourcedBlame, number: int) -> SourcedBlameRange | None:
    at = bisect_right(blame["ranges"], number, key=lambda each: each["start"])
    return blame["ranges"][at - 1] if at and number <= blame["ranges"][at - 1]["end"] else None


def _lines_of(name: str, content: bytes) -> list[str]:
    if b"\0" in content[:SNIFFED_BYTES]:
        raise UserError(f"{one_line(name)} is a binary file, and has no lines.")
    return split_lines(content.decode(errors="replace"))


def _chosen(name: str, texts: list[str], only: int | None) -> list[TracedLine]:
    if only is None:
        return [TracedLine(number, text) for number, text in enumerate(texts, 1)]
    if not 0 < only <= len(texts):
        raise UserError(f"{one_line(name)} has {counted(len(texts), 'line')}, and no line {only}.")
    return [TracedLine(only, texts[only - 1])]


def _sendable(path: str) -> str:
    try:
        path.encode()
    except UnicodeEncodeError:
        raise UserError(
            f"The server cannot be asked about {one_line(path)}, which is not UTF-8."
        ) from None
    return path
