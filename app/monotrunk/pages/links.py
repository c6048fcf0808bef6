"""Every address that a page links to."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from monotrunk.auth.caller import Caller
from monotrunk_models.history import HistoryCommit
from monotrunk_models.provenance import LineSource

LINES_PER_PAGE = 5000

# The server's own routes take these paths, but not with a slash after them.
_TAKEN = re.compile(r".*/(info/refs|info/lfs/.*|git-(upload|receive)-pack)|/metrics")


class Links:
    def __init__(self, root: str, reader: Caller) -> None:
        """`root` leads from the page to the home page, and ends in a slash."""
        self.root = root
        self._reader = reader
        self._commit_pages: dict[str, str | None] = {}  # By directory, up to the id.

    def page(self, name: str, **query: object) -> str:
        return f"{self.root}-/{quote(name)}{query_string(query)}"

    def path(self, path: str, rev: str = "", **query: object) -> str:
        end = "/" if _TAKEN.fullmatch(path) else ""
        return f"{self.root}{quote(path.lstrip('/'))}{end}{query_string(query | {'rev': rev})}"

    def line(self, path: str, number: int, rev: str = "", view: str = "") -> str:
        page = (number - 1) // LINES_PER_PAGE + 1
        return f"{self.path(path, rev, view=view, page=page if page > 1 else None)}#L{number}"

    def commit(self, commit: HistoryCommit) -> str | None:
        """None where the reader sees part of a commit, and may not name it."""
        places = [(commit["scope"], commit["id"])]
        if original := commit["original"]:
            places.append((original["path"], original["id"]))
        for path, oid in places:
            if path not in self._commit_pages:
                start = self.path(path, view="commit") + "&rev="
                self._commit_pages[path] = start if self._reader.may_read(path) else None
            if page := self._commit_pages[path]:
                return page + oid
        return None

    def session(self, capture_id: int, turn: int | None = None) -> str:
        place = f"?turn={turn}#t{turn}" if turn else ""
        return f"{self.root}-/sessions/{capture_id}{place}"

    def prompt(self, source: LineSource) -> str:
        prompt = source["prompt"]
        return self.session(source["capture_id"], prompt["turn"]) if prompt else self.edit(source)

    def edit(self, source: LineSource) -> str:
        return self.session(source["via_capture_id"] or source["capture_id"], source["turn"])


def query_string(query: Mapping[str, object]) -> str:
    given = [f"{quote(k)}={quote(str(v))}" for k, v in query.items() if v not in (None, "")]
    return f"?{'&'.join(given)}" if given else ""
